// The bones. The rest pose is a T with the palms down, and no bone is rotated in it.
#ifndef SN_MANNEQUIN_SKELETON_H
#define SN_MANNEQUIN_SKELETON_H

#include "common/tool.h"

enum { DIGIT_COUNT = 5 };

/// The middle, then the left side; the right side follows in the same order.
enum {
    HIPS,
    SPINE,
    CHEST,
    UPPER_CHEST,
    NECK,
    HEAD,
    THIGH,
    SHIN,
    FOOT,
    TOES,
    CLAVICLE,
    UPPER_ARM,
    FOREARM,
    HAND,
    THUMB, ///< Each digit has two bones, from the thumb to the little finger.
    LEFT_END = THUMB + 2 * DIGIT_COUNT,
    SIDE_BONES = LEFT_END - THIGH,
    BONE_COUNT = LEFT_END + SIDE_BONES
};

/// A middle or left bone's counterpart on the right.
int bone_mirror(int bone);

/// -1 for the hips.
int bone_parent(int bone);

void bone_name(int bone, char *name, size_t size);

/// Where the bone starts in the rest pose, m.
vec3s bone_origin(int bone);

/// The same, from its parent's origin.
vec3s bone_offset(int bone);

#endif
