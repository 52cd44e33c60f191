// A gait's phase is 0 as the left heel strikes and 0.5 as the right does. A foot on the ground moves back at the
// gait's speed and rolls from heel to ball; the legs follow by inverse kinematics, so nothing slides or sinks.
#include "mannequin/clips.h"

#include "mannequin/anatomy.h"

#define WALK_SECONDS (64 / 60.0f)
#define RUN_SECONDS (42 / 60.0f)

typedef struct wave {
    float mean, amplitude;
    float peak; // The phase of a crest.
} wave;

typedef struct gait {
    float stride;  // Ground covered in one cycle, m.
    float stance;  // The phase of toe-off.
    float landing; // Where the ankle would be at phase 0 with the foot flat, m ahead of the hips.
    float track;   // From the midline to a planted ankle, m.
    float toe_out;
    curve foot;   // Over the whole cycle: pitch, and the share of it by which the toes bend.
    key swing[4]; // In the air: the thigh's angle ahead of plumb, the knee's bend, and the ankle's track.
    wave bob, surge, lean, elbow, arm_swing, arm_twist;
    wave sway, pelvis_turn, pelvis_tilt, chest_turn, chest_tilt;
    float pelvis_lean, spread, grip;
} gait;

static float undulate(wave w, float phase, float cycles)
{
    return w.mean + w.amplitude * cosf(2 * GLM_PIf * cycles * (phase - w.peak));
}

static vec3s planted_ankle(const gait *g, float phase)
{
    float foot[CURVE_WIDTH];
    curve_sample(g->foot, phase, foot);
    float pitch = glm_rad(foot[0]);
    bool on_heel = pitch < 0;
    vec3s pivot = on_heel ? v3(0, HEEL_RADIUS - bone_origin(FOOT).y, -HEEL_BEHIND) : bone_offset(TOES);
    vec3s moved = glms_vec3_sub(pivot, glms_vec3_rotate(pivot, pitch, v3(1, 0, 0)));
    moved.z += on_heel ? HEEL_RADIUS * pitch : 0;
    return glms_vec3_add(v3(g->track, bone_origin(FOOT).y, g->landing - g->stride * phase),
                         glms_vec3_rotate(moved, glm_rad(g->toe_out), v3(0, 1, 0)));
}

static posture stride_trunk(const gait *g, float phase)
{
    posture p = {
        .shift = v3(undulate(g->sway, phase, 1), undulate(g->bob, phase, 2), undulate(g->surge, phase, 2)),
        .pelvis = {g->pelvis_lean, undulate(g->pelvis_turn, phase, 1), undulate(g->pelvis_tilt, phase, 1)},
        .chest = {undulate(g->lean, phase, 2), undulate(g->chest_turn, phase, 1), undulate(g->chest_tilt, phase, 1)}};
    p.head = (attitude){0.4f * p.chest.lean, 0.15f * p.chest.turn, 0.2f * p.chest.tilt}; // The gaze stays steady.
    return p;
}

static vec3s hip_at(const gait *g, float phase)
{
    posture trunk = stride_trunk(g, phase);
    return posture_hip(&trunk, 0);
}

// A planted leg, in the terms of `swing`.
static key planted_key(const gait *g, float phase, float cycle)
{
    vec3s ankle = planted_ankle(g, phase), leg = glms_vec3_sub(ankle, hip_at(g, phase));
    float knee = knee_for_reach(glms_vec3_norm(leg));
    return (key){cycle + phase, {glm_deg(atan2f(leg.z, -leg.y)) + knee / 2, knee, ankle.x}};
}

// Two close keys at each end make the foot leave and meet the ground with no jump in velocity.
static vec3s swinging_ankle(const gait *g, float phase)
{
    const float moment = 0.002f;
    key path[] = {planted_key(g, g->stance - moment, 0),
                  planted_key(g, g->stance, 0),
                  g->swing[0],
                  g->swing[1],
                  g->swing[2],
                  g->swing[3],
                  planted_key(g, 0, 1),
                  planted_key(g, moment, 1)};
    float leg[CURVE_WIDTH];
    curve_sample((curve)CURVE(path), phase, leg);
    vec3s hip = hip_at(g, phase);
    float angle = glm_rad(leg[0] - leg[1] / 2),
          length = sqrtf(glm_pow2(reach_for_knee(leg[1])) - glm_pow2(leg[2] - hip.x));
    return v3(leg[2], hip.y - length * cosf(angle), hip.z + length * sinf(angle));
}

static leg_posture stride_leg(const gait *g, float phase)
{
    float foot[CURVE_WIDTH];
    curve_sample(g->foot, phase, foot);
    return (leg_posture){.ankle = phase <= g->stance ? planted_ankle(g, phase) : swinging_ankle(g, phase),
                         .pitch = foot[0],
                         .toe_out = g->toe_out,
                         .toes = fmaxf(foot[0], 0) * foot[1]};
}

static posture stride(const gait *g, float phase)
{
    posture p = stride_trunk(g, phase);
    for (int side = 0; side < 2; side++) {
        float own = fmodf(phase + 0.5f * (float)side, 1);
        p.legs[side] = stride_leg(g, own);
        p.arms[side] = (arm_posture){.swing = undulate(g->arm_swing, own, 1),
                                     .spread = g->spread,
                                     .twist = undulate(g->arm_twist, own, 1),
                                     .elbow = undulate(g->elbow, own, 1),
                                     .shrug = -3,
                                     .grip = g->grip};
    }
    return p;
}

static posture walk(float phase)
{
    static const key foot[] = {{0, {-22, 1}},       {0.05f, {-8, 1}},     {0.11f, {0, 1}},     {0.29f, {0, 1}},
                               {0.35f, {0.8f, 1}},  {0.43f, {5, 1}},      {0.5f, {16.5f, 1}},  {0.58f, {52, 1}},
                               {0.62f, {70, 0.8f}}, {0.67f, {69, 0.45f}}, {0.75f, {42, 0.1f}}, {0.86f, {3, 0}},
                               {0.96f, {-21, 0}},   {1, {-22, 0}}};
    static const gait g = {
        .stride = 1.25f * WALK_SECONDS,
        .stance = 0.58f,
        .landing = 0.293f,
        .track = 0.068f,
        .toe_out = 6,
        .foot = CURVE(foot),
        .swing = {{0.67f, {2, 56, 0.074f}},
                  {0.74f, {17, 64, 0.083f}},
                  {0.85f, {28, 42, 0.084f}},
                  {0.94f, {25.5f, 12, 0.074f}}},
        .bob = {-0.0245f, 0.013f, 0.26f},
        .surge = {0, 0.008f, 0.16f},
        .lean = {2.5f, 0.7f, 0.1f},
        .elbow = {24, 12, 0.56f},
        .arm_swing = {-4, 17, 0.51f},
        .arm_twist = {10, 4, 0.5f},
        .sway = {0, 0.02f, 0.29f},
        .pelvis_turn = {0, 5, 0.52f},
        .pelvis_tilt = {0, 3.65f, 0.16f},
        .chest_turn = {0, 4, 0.01f},
        .chest_tilt = {0, 1.2f, 0.68f},
        .pelvis_lean = 2,
        .spread = 9,
        .grip = 0.22f,
    };
    return stride(&g, phase);
}

static posture run(float phase)
{
    static const key foot[] = {{0, {-11, 1}},    {0.05f, {0, 1}},      {0.14f, {0, 1}},      {0.22f, {14, 1}},
                               {0.29f, {45, 1}}, {0.34f, {72, 0.75f}}, {0.42f, {92, 0.15f}}, {0.55f, {110, 0}},
                               {0.7f, {72, 0}},  {0.84f, {16, 0}},     {0.94f, {-13, 0}},    {1, {-11, 0}}};
    static const gait g = {
        .stride = 3.5f * RUN_SECONDS,
        .stance = 0.29f,
        .landing = 0.215f,
        .track = 0.052f,
        .toe_out = 5,
        .foot = CURVE(foot),
        .swing = {{0.43f, {-22, 47, 0.065f}},
                  {0.63f, {15, 108, 0.085f}},
                  {0.8f, {46, 78, 0.086f}},
                  {0.93f, {33, 24, 0.064f}}},
        .bob = {-0.044f, 0.032f, 0.41f},
        .surge = {0, 0.006f, 0.06f},
        .lean = {9, 1.5f, 0.18f},
        .elbow = {97, 14, 0.45f},
        .arm_swing = {-15, 33, 0.41f},
        .arm_twist = {18, 9, 0.42f},
        .sway = {0, 0.01f, 0.18f},
        .pelvis_turn = {0, 6, 0.38f},
        .pelvis_tilt = {0, 3.5f, 0.12f},
        .chest_turn = {0, 11, 0.91f},
        .chest_tilt = {0, 2, 0.65f},
        .pelvis_lean = 8,
        .spread = 14,
        .grip = 0.8f,
    };
    return stride(&g, phase);
}

// One slow shift of weight, and two breaths.
static posture idle(float phase)
{
    float weight = undulate((wave){0, 1, 0.25f}, phase, 1), breath = undulate((wave){0, 1, 0.2f}, phase, 2);
    float glance = undulate((wave){0, 1, 0.4f}, phase, 1);
    posture p = {.shift = v3(0.018f * weight, -0.0055f, 0.012f + 0.003f * glance),
                 .pelvis = {1, 1.5f * glance, 1.3f * weight},
                 .chest = {0.5f - 0.8f * breath, 2 * glance, -0.9f * weight},
                 .head = {1 + 0.4f * breath, 6 * glance, 0}};
    for (int side = 0; side < 2; side++) {
        p.legs[side] = (leg_posture){.ankle = v3(0.115f, bone_origin(FOOT).y, 0), .toe_out = 9};
        p.arms[side] = (arm_posture){.swing = -3 + 0.8f * breath,
                                     .spread = 8.5f + (side == 0 ? weight : -weight),
                                     .twist = 14,
                                     .elbow = 15 + 1.5f * breath,
                                     .shrug = -3.5f + 0.9f * breath,
                                     .grip = 0.2f};
    }
    return p;
}

const clip clips[CLIP_COUNT] = {
    {"Idle", 6, 180, idle}, {"Walk", WALK_SECONDS, 64, walk}, {"Run", RUN_SECONDS, 42, run}};
