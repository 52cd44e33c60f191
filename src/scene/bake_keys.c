// From poses, frame by frame, to a clip.
#include "scene/bake.h"

#include "anim/keys.h"
#include "anim/matrix.h"

#include <string.h>

enum { TARGET_COUNT = 3 };

static const size_t target_widths[TARGET_COUNT] = {3, 4, 3}, target_starts[TARGET_COUNT] = {0, 3, 7};

// A change under this, of a quaternion or as a share of the character's size, is the rounding of floats.
static const float NOISE = 1e-5f;

static float *keys_of(const sn_baker *baker, uint32_t bone, sn_channel_target target)
{
    return baker->keys + (bone * (sizeof(sn_trs) / sizeof(float)) + target_starts[target]) * baker->report.frame_count;
}

static void key_pose(sn_baker *baker, uint32_t frame, sn_trs *pose)
{
    for (uint32_t bone = 0; bone < baker->bone_count; bone++)
        for (sn_channel_target target = 0; target <= SN_CHANNEL_SCALE; target++)
            memcpy(keys_of(baker, bone, target) + frame * target_widths[target], sn_trs_part(&pose[bone], target),
                   target_widths[target] * sizeof(float));
}

void sn_bake_key_clip(sn_baker *baker, uint32_t frame)
{
    key_pose(baker, frame, baker->local);
}

// Gives back the clip's very numbers where the way through model space has only blurred them.
static void drop_noise(const sn_baker *baker, uint32_t bone, sn_trs *moved)
{
    const sn_trs *original = &baker->local[bone];
    int32_t parent = baker->desc.skeleton->parents[bone];
    sn_vec3 shift = sn_sub(moved->translation, original->translation);
    if (parent >= 0)
        shift = sn_matrix_vector(&baker->model[parent], shift);
    float reach = baker->report.source_height + 0.1f * sn_length(sn_matrix_column(&baker->model[bone], 3));
    if (sn_length(shift) < NOISE * reach)
        moved->translation = original->translation;
    sn_quat turn = sn_quat_mul(moved->rotation, sn_quat_conjugate(original->rotation));
    if (!baker->bones[bone].has_body && sn_length(sn_v3(turn.x, turn.y, turn.z)) < NOISE)
        moved->rotation = original->rotation;
    moved->scale = original->scale;
}

void sn_bake_key_model(sn_baker *baker, uint32_t frame, sn_vec3 offset)
{
    float units = 1 / baker->report.metres_per_unit;
    for (uint32_t bone = 0; bone < baker->bone_count; bone++) {
        sn_mat4 *m = &baker->model[bone];
        sn_vec3 place =
            sn_add_scaled(sn_matrix_column(m, 3), offset, baker->bones[bone].part >= 0 ? 1 / baker->scale : 0);
        *m = sn_matrix_from_columns(sn_scale(sn_matrix_column(m, 0), units), sn_scale(sn_matrix_column(m, 1), units),
                                    sn_scale(sn_matrix_column(m, 2), units), sn_scale(place, units));
    }
    memcpy(baker->moved, baker->local, baker->bone_count * sizeof *baker->moved);
    sn_skeleton_decompose(baker->desc.skeleton, baker->model, baker->moved);
    for (uint32_t bone = 0; bone < baker->bone_count; bone++)
        drop_noise(baker, bone, &baker->moved[bone]);
    key_pose(baker, frame, baker->moved);
}

static bool leaves_rest(const sn_baker *baker, uint32_t bone, sn_channel_target target)
{
    const float *rest = sn_trs_part(&baker->desc.skeleton->rest[bone], target), *keys = keys_of(baker, bone, target);
    for (size_t i = 0; i < baker->report.frame_count * target_widths[target]; i++)
        if (keys[i] != rest[i % target_widths[target]])
            return true;
    return false;
}

// The played clip's channels stay even where they are still, so that a player can blend between the two.
static sn_result choose_channels(sn_baker *baker, const float *times, sn_clip_desc *desc, sn_error *error)
{
    const sn_clip *played = baker->desc.clip;
    sn_channel *channels = NULL;
    uint8_t *played_targets = NULL;
    SN_BAKE_NEW(baker, channels, (size_t)baker->bone_count * TARGET_COUNT, error);
    SN_BAKE_NEW(baker, played_targets, baker->bone_count, error);
    for (uint32_t i = 0; played != NULL && i < played->channel_count; i++)
        played_targets[played->channels[i].bone] |= (uint8_t)(1 << played->channels[i].target);
    for (uint32_t bone = 0; bone < baker->bone_count; bone++) {
        sn_align_quaternions(keys_of(baker, bone, SN_CHANNEL_ROTATION), baker->report.frame_count);
        for (sn_channel_target target = 0; target <= SN_CHANNEL_SCALE; target++)
            if ((played_targets[bone] >> target & 1) != 0 ||
                (target == SN_CHANNEL_ROTATION && baker->bones[bone].has_body) || leaves_rest(baker, bone, target))
                channels[desc->channel_count++] = (sn_channel){bone,
                                                               target,
                                                               SN_INTERPOLATION_LINEAR,
                                                               baker->report.frame_count,
                                                               times,
                                                               keys_of(baker, bone, target)};
    }
    desc->channels = channels;
    return SN_OK;
}

sn_result sn_bake_make_clip(sn_baker *baker, sn_clip **clip, sn_error *error)
{
    float *times = NULL;
    SN_BAKE_NEW(baker, times, baker->report.frame_count, error);
    for (uint32_t frame = 0; frame < baker->report.frame_count; frame++)
        times[frame] = (float)(frame / baker->report.fps);
    sn_clip_desc desc = {.size = sizeof desc, .name = baker->desc.name, .allocator = baker->world_desc.allocator};
    SN_TRY(choose_channels(baker, times, &desc, error));
    return sn_clip_create(&desc, clip, error);
}
