#include "character/blend.h"

void sn_pose_to_local(const sn_rig *rig, const sn_mat4 *pose, sn_local_bone *local, sn_frame *frames)
{
    for (uint32_t i = 0; i < rig->info.bone_count; i++) {
        int32_t bone = rig->order[i], carrier = rig->bones[bone].carrier;
        sn_frame frame = frames[bone] = sn_frame_of(&pose[bone]);
        sn_mat4 own = sn_frame_apply(&(sn_frame){sn_quat_conjugate(frame.rotation), {0, 0, 0}}, &pose[bone]);
        const float *m = own.m;
        if (carrier >= 0) {
            sn_quat back = sn_quat_conjugate(frames[carrier].rotation);
            frame = (sn_frame){sn_quat_mul(back, frame.rotation),
                               sn_rotate(back, sn_sub(frame.position, frames[carrier].position))};
        }
        local[bone] = (sn_local_bone){frame, {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}};
    }
}

void sn_pose_from_local(const sn_rig *rig, const sn_local_bone *local, sn_mat4 *pose, sn_frame *frames)
{
    for (uint32_t i = 0; i < rig->info.bone_count; i++) {
        int32_t bone = rig->order[i], carrier = rig->bones[bone].carrier;
        frames[bone] = carrier >= 0 ? sn_frame_mul(&frames[carrier], &local[bone].frame) : local[bone].frame;
        const sn_mat3 *s = &local[bone].stretch;
        sn_mat4 own = {{s->x.x, s->x.y, s->x.z, 0, s->y.x, s->y.y, s->y.z, 0, s->z.x, s->z.y, s->z.z, 0, 0, 0, 0, 1}};
        pose[bone] = sn_frame_apply(&frames[bone], &own);
    }
}

// Two half-way steps, as a slerp takes the short way whatever the signs say.
static sn_quat turn_between(sn_quat a, sn_quat b, float t)
{
    sn_quat sum = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    if (sn_quat_dot(sum, sum) < 1e-6f)
        return a;
    sn_quat middle = sn_quat_normalize(sum);
    return t < 0.5f ? sn_quat_slerp(a, middle, 2 * t) : sn_quat_slerp(middle, b, 2 * t - 1);
}

sn_local_bone sn_local_mix(const sn_local_bone *a, const sn_local_bone *b, float t)
{
    return (sn_local_bone){
        {turn_between(a->frame.rotation, b->frame.rotation, t), sn_lerp(a->frame.position, b->frame.position, t)},
        {sn_lerp(a->stretch.x, b->stretch.x, t), sn_lerp(a->stretch.y, b->stretch.y, t),
         sn_lerp(a->stretch.z, b->stretch.z, t)}};
}
