// From a posture, in the terms of gait analysis, to the rotation of each bone. Angles are in degrees.
#ifndef SN_MANNEQUIN_POSE_H
#define SN_MANNEQUIN_POSE_H

#include "mannequin/skeleton.h"

/// An attitude in the world: leaning forward, turning left and tilting the left side up are positive.
typedef struct attitude {
    float lean, turn, tilt;
} attitude;

typedef struct leg_posture {
    vec3s ankle;   ///< In the world, m.
    float pitch;   ///< Of the foot against the ground; heel up is positive.
    float toe_out; ///< Of the foot from straight ahead.
    float toes;    ///< Bent up from the foot.
} leg_posture;

typedef struct arm_posture {
    float swing;  ///< Forward from hanging.
    float spread; ///< Away from the side.
    float twist;  ///< Inward.
    float elbow;
    float shrug;
    float grip; ///< 0 is the rest pose, 1 a fist.
} arm_posture;

/// Limbs are left, then right. A right limb is given as its mirror image.
typedef struct posture {
    vec3s shift; ///< Of the hips from the rest pose, m.
    attitude pelvis, chest, head;
    leg_posture legs[2];
    arm_posture arms[2];
} posture;

typedef struct pose {
    vec3s hips;
    versors rotations[BONE_COUNT]; ///< Each against its parent.
} pose;

/// The middle of the left (0) or, as its mirror image, the right (1) hip joint. Reads only the shift and the pelvis.
vec3s posture_hip(const posture *p, int side);

/// The bend of a knee whose ankle is `reach` m from the hip, and the way back.
float knee_for_reach(float reach);
float reach_for_knee(float knee);

pose pose_from_posture(const posture *p);

#endif
