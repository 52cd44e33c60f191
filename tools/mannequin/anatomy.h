// The shapes of the middle and the left side, in the rest pose.
#ifndef SN_MANNEQUIN_ANATOMY_H
#define SN_MANNEQUIN_ANATOMY_H

#include "mannequin/field.h"

/// The shells. Each stops just short of its joints.
field head_shell, chest_shell, pelvis_shell, upper_arm_shell, forearm_shell, hand_shell, thigh_shell, shin_shell,
    foot_shell;

/// What shows between them. In the limbs a ball fills its joint at any angle, so a deep bend loses no volume.
field neck_core, waist_core, shoulder_core, elbow_core, wrist_core, hip_core, knee_core, ankle_core;

/// One digit of the left hand; 0 is the thumb.
float digit_field(vec3s p, int digit);

/// The heel is round, and the foot rolls on it: its radius, and how far its centre is behind the ankle, m.
#define HEEL_RADIUS 0.03f
#define HEEL_BEHIND 0.03f

#endif
