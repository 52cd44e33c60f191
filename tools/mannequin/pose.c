#include "mannequin/pose.h"

static versors about(float x, float y, float z, float degrees)
{
    return glms_quatv(glm_rad(degrees), v3(x, y, z));
}

static versors between(versors parent, versors child)
{
    return glms_quat_mul(glms_quat_conjugate(parent), child);
}

static versors mirrored(versors q)
{
    return glms_quat_init(q.x, -q.y, -q.z, q.w);
}

static versors orient(attitude a)
{
    return glms_quat_mul(about(0, 1, 0, a.turn), glms_quat_mul(about(1, 0, 0, a.lean), about(0, 0, 1, a.tilt)));
}

// Shares the turn from one attitude to the next among the bones `first` to `last`.
static void curl(versors *rotations, int first, int last, attitude from, attitude to)
{
    versors parent = orient(from);
    for (int bone = first; bone <= last; bone++) {
        float t = (float)(bone - first + 1) / (float)(last - first + 1);
        versors world = orient((attitude){glm_lerp(from.lean, to.lean, t), glm_lerp(from.turn, to.turn, t),
                                          glm_lerp(from.tilt, to.tilt, t)});
        rotations[bone] = between(parent, world);
        parent = world;
    }
}

static versors pelvis_for_side(const posture *p, int side)
{
    return side == 0 ? orient(p->pelvis) : mirrored(orient(p->pelvis));
}

vec3s posture_hip(const posture *p, int side)
{
    vec3s shift = v3(side == 0 ? p->shift.x : -p->shift.x, p->shift.y, p->shift.z);
    return glms_vec3_add(glms_vec3_add(bone_origin(HIPS), shift),
                         glms_quat_rotatev(pelvis_for_side(p, side), bone_offset(THIGH)));
}

// The thigh and the shin are equally long, so each leans from the line between hip and ankle by half of the bend.
float reach_for_knee(float knee)
{
    return (bone_origin(THIGH).y - bone_origin(FOOT).y) * cosf(glm_rad(knee) / 2);
}

float knee_for_reach(float reach)
{
    return 2 * glm_deg(acosf(fminf(reach / reach_for_knee(0), 1)));
}

// Two-bone inverse kinematics. The knee is a hinge about x, and points where the foot does.
static void pose_leg(versors *rotations, const posture *p, int side)
{
    const leg_posture *leg = &p->legs[side];
    vec3s up = glms_vec3_sub(posture_hip(p, side), leg->ankle);
    float knee = knee_for_reach(glms_vec3_norm(up));
    versors heading = about(0, 1, 0, leg->toe_out);

    mat3s frame;
    frame.col[1] = glms_vec3_normalize(up);
    vec3s across = glms_quat_rotatev(about(0, 1, 0, leg->toe_out / 2), v3(1, 0, 0));
    frame.col[2] = glms_vec3_normalize(glms_vec3_cross(across, up));
    frame.col[0] = glms_vec3_cross(frame.col[1], frame.col[2]);
    versors upper = glms_quat_mul(glms_mat3_quat(frame), about(1, 0, 0, -knee / 2));

    rotations[THIGH] = between(pelvis_for_side(p, side), upper);
    rotations[SHIN] = about(1, 0, 0, knee);
    rotations[FOOT] =
        between(glms_quat_mul(upper, rotations[SHIN]), glms_quat_mul(heading, about(1, 0, 0, leg->pitch)));
    rotations[TOES] = about(1, 0, 0, -leg->toes);
}

static void pose_arm(versors *rotations, const arm_posture *arm)
{
    // The shoulder follows the arm a little.
    rotations[CLAVICLE] = glms_quat_mul(about(0, 1, 0, -0.15f * arm->swing), about(0, 0, 1, arm->shrug));
    versors hanging = glms_quat_mul(about(0, 0, 1, arm->spread - 90), about(1, 0, 0, arm->twist));
    rotations[UPPER_ARM] = between(rotations[CLAVICLE], glms_quat_mul(about(1, 0, 0, -arm->swing), hanging));
    rotations[FOREARM] = about(0, -1, 0, arm->elbow);
    rotations[HAND] = glms_quat_mul(about(1, 0, 0, 8), about(0, 1, 0, 4 - 0.12f * arm->swing));
    rotations[THUMB] = about(0.5f, 1, 0, 8 + 12 * arm->grip);
    rotations[THUMB + 1] = about(0, 1, -0.5f, 30 * arm->grip);
    for (int digit = 1; digit < DIGIT_COUNT; digit++) {
        rotations[THUMB + 2 * digit] = about(0, 0, -1, glm_lerp(3 * (float)digit, 66, arm->grip));
        rotations[THUMB + 2 * digit + 1] = about(0, 0, -1, 95 * arm->grip);
    }
}

pose pose_from_posture(const posture *p)
{
    pose result = {.hips = glms_vec3_add(bone_origin(HIPS), p->shift)};
    versors *rotations = result.rotations;

    pose_leg(rotations, p, 1);
    pose_arm(rotations, &p->arms[1]);
    for (int bone = THIGH; bone < LEFT_END; bone++)
        rotations[bone_mirror(bone)] = mirrored(rotations[bone]);
    pose_leg(rotations, p, 0);
    pose_arm(rotations, &p->arms[0]);

    rotations[HIPS] = orient(p->pelvis);
    curl(rotations, SPINE, UPPER_CHEST, p->pelvis, p->chest);
    curl(rotations, NECK, HEAD, p->chest, p->head);
    return result;
}
