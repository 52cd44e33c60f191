#include "mannequin/skeleton.h"

static const struct {
    const char *name;
    int parent;
    vec3s origin;
} bones[LEFT_END] = {
    {"Hips", -1, {{0, 0.98f, 0}}},
    {"Spine", HIPS, {{0, 1.07f, -0.005f}}},
    {"Chest", SPINE, {{0, 1.19f, -0.005f}}},
    {"UpperChest", CHEST, {{0, 1.32f, -0.015f}}},
    {"Neck", UPPER_CHEST, {{0, 1.51f, -0.025f}}},
    {"Head", NECK, {{0, 1.62f, -0.005f}}},
    {"UpperLeg", HIPS, {{0.09f, 0.93f, 0}}},
    {"LowerLeg", THIGH, {{0.09f, 0.505f, 0}}},
    {"Foot", SHIN, {{0.09f, 0.08f, 0}}},
    {"Toes", FOOT, {{0.09f, 0.02f, 0.135f}}},
    {"Shoulder", UPPER_CHEST, {{0.03f, 1.455f, -0.005f}}},
    {"UpperArm", CLAVICLE, {{0.185f, 1.435f, -0.015f}}},
    {"LowerArm", UPPER_ARM, {{0.48f, 1.435f, -0.015f}}},
    {"Hand", FOREARM, {{0.74f, 1.435f, -0.015f}}},
    {"ThumbProximal", HAND, {{0.772f, 1.428f, 0.004f}}},
    {"ThumbDistal", THUMB, {{0.808f, 1.411f, 0.036f}}},
    {"IndexProximal", HAND, {{0.836f, 1.436f, 0.014f}}},
    {"IndexIntermediate", THUMB + 2, {{0.878f, 1.43f, 0.0185f}}},
    {"MiddleProximal", HAND, {{0.84f, 1.438f, -0.0065f}}},
    {"MiddleIntermediate", THUMB + 4, {{0.886f, 1.431f, -0.0055f}}},
    {"RingProximal", HAND, {{0.836f, 1.436f, -0.0265f}}},
    {"RingIntermediate", THUMB + 6, {{0.879f, 1.428f, -0.029f}}},
    {"LittleProximal", HAND, {{0.828f, 1.432f, -0.045f}}},
    {"LittleIntermediate", THUMB + 8, {{0.862f, 1.424f, -0.051f}}},
};

static int left_twin(int bone)
{
    return bone < LEFT_END ? bone : bone - SIDE_BONES;
}

int bone_mirror(int bone)
{
    return bone < THIGH ? bone : bone + SIDE_BONES;
}

int bone_parent(int bone)
{
    int parent = bones[left_twin(bone)].parent;
    return bone < LEFT_END ? parent : bone_mirror(parent);
}

void bone_name(int bone, char *name, size_t size)
{
    const char *side = bone < LEFT_END ? "Left" : "Right";
    snprintf(name, size, "%s%s", bone < THIGH ? "" : side, bones[left_twin(bone)].name);
}

vec3s bone_origin(int bone)
{
    vec3s origin = bones[left_twin(bone)].origin;
    return bone < LEFT_END ? origin : v3(-origin.x, origin.y, origin.z);
}

vec3s bone_offset(int bone)
{
    return bone == HIPS ? bone_origin(HIPS) : glms_vec3_sub(bone_origin(bone), bone_origin(bone_parent(bone)));
}
