#include "mannequin/anatomy.h"

#include "mannequin/skeleton.h"

static const float seam = 0.005f;  // From a joint's centre to the end of each shell, m.
static const float bevel = 0.014f; // The blend that rounds a shell's end, m.

// The hip's seam follows the groin, and the shoulder's runs from the collarbone to the armpit of a lowered arm.
static const vec3s into_thigh = {{0.64f, -0.76f, 0.14f}}, into_arm = {{0.8f, 0.6f, 0}};

static vec3s from_bone(vec3s p, int bone)
{
    return glms_vec3_sub(p, bone_origin(bone));
}

static float end_at(float shell, vec3s p, int joint, vec3s outward)
{
    return carve(shell, beyond(p, bone_origin(joint), outward) - seam, bevel);
}

static float ball(vec3s p, int joint, float radius)
{
    return glms_vec3_norm(from_bone(p, joint)) - radius;
}

// The left half stands for both, with no crease down the middle.
static vec3s fold(vec3s p)
{
    return v3(sqrtf(p.x * p.x + 0.00004f), p.y, p.z);
}

float head_shell(vec3s p)
{
    // Height; right, left; back, front.
    static const key face[] = {{1.565f, {-0.036f, 0.036f, 0.005f, 0.094f}}, {1.6f, {-0.055f, 0.055f, -0.035f, 0.101f}},
                               {1.64f, {-0.066f, 0.066f, -0.058f, 0.104f}}, {1.68f, {-0.071f, 0.071f, -0.066f, 0.102f}},
                               {1.72f, {-0.071f, 0.071f, -0.06f, 0.101f}},  {1.76f, {-0.055f, 0.055f, -0.05f, 0.085f}}};
    vec3s q = fold(p);
    float d = loft((curve)CURVE(face), 0.1f, p.y, p.x, p.z);
    d = carve(d, beyond(p, v3(0, 1.567f, 0.085f), v3(0, -1, -0.36f)), 0.035f);
    d = carve(d, 1.745f - p.y, 0.06f);
    d = join(d, ellipsoid(p, v3(0, 1.715f, 0.003f), v3(0.075f, 0.085f, 0.098f)), 0.02f);
    d += 0.0055f * bump(q, v3(0.033f, 1.686f, 0.095f), v3(0.025f, 0.016f, 0.04f));                    // Under the brow.
    d -= 0.0145f * bump(p, v3(0, 1.656f, 0.11f), v3(0.0125f, p.y > 1.656f ? 0.028f : 0.011f, 0.05f)); // Nose.
    return join(d, ellipsoid(q, v3(0.072f, 1.675f, 0.002f), v3(0.007f, 0.025f, 0.014f)), 0.012f);     // Ear.
}

static float trunk(vec3s p)
{
    // Height; right, left; back, front.
    static const key outline[] = {
        {0.84f, {-0.13f, 0.13f, -0.06f, 0.05f}},     {0.9f, {-0.16f, 0.16f, -0.09f, 0.078f}},
        {0.97f, {-0.163f, 0.163f, -0.1f, 0.092f}},   {1.04f, {-0.15f, 0.15f, -0.091f, 0.098f}},
        {1.12f, {-0.135f, 0.135f, -0.08f, 0.1f}},    {1.2f, {-0.143f, 0.143f, -0.093f, 0.108f}},
        {1.29f, {-0.159f, 0.159f, -0.115f, 0.116f}}, {1.37f, {-0.167f, 0.167f, -0.125f, 0.111f}},
        {1.44f, {-0.158f, 0.158f, -0.117f, 0.084f}}, {1.495f, {-0.122f, 0.122f, -0.097f, 0.046f}},
        {1.545f, {-0.062f, 0.062f, -0.078f, 0.015f}}};
    return loft((curve)CURVE(outline), 0.35f, p.y, p.x, p.z);
}

float chest_shell(vec3s p)
{
    vec3s q = fold(p);
    float d = trunk(p);
    d -= 0.011f * bump(q, v3(0.075f, 1.345f, 0.11f), v3(0.062f, p.y > 1.345f ? 0.08f : 0.045f, 0.08f)); // Pectoral.
    d += 0.006f * bump(p, v3(0, 1.3f, -0.11f), v3(0.03f, 0.17f, 0.06f)); // Beside the spine.
    d = join(d, rod(q, v3(0.03f, 1.51f, -0.035f), v3(0.155f, 1.442f, -0.015f), 0.036f, 0.052f), 0.04f); // Trapezius.
    d = carve(d, beyond(p, v3(0, 1.532f, -0.02f), v3(0, 1, 0.45f)), bevel);
    d = carve(d, beyond(q, bone_origin(UPPER_ARM), v3(1, 0.25f, 0)) - 0.01f, 0.025f);
    float arch = 0.05f * glm_smoothstep(-0.02f, 0.1f, p.z) * glm_smoothstep(0.14f, -0.02f, q.x); // Under the ribs.
    return carve(d, p.y - 1.15f - arch, bevel);
}

float pelvis_shell(vec3s p)
{
    vec3s q = fold(p);
    float d = carve(trunk(p), p.y - 0.838f, 0.03f);
    d = join(d, ellipsoid(q, v3(0.06f, 0.945f, -0.045f), v3(0.078f, 0.088f, 0.07f)), 0.025f); // Buttock.
    d = carve(d, 1.05f - 0.15f * p.z + 1.1f * p.x * p.x - p.y, bevel);
    return end_at(d, q, THIGH, into_thigh);
}

float upper_arm_shell(vec3s p)
{
    // From the shoulder; under, top; back, front.
    static const key outline[] = {
        {-0.06f, {-0.01f, 0.03f, -0.025f, 0.025f}},   {-0.03f, {-0.04f, 0.05f, -0.048f, 0.048f}},
        {0.01f, {-0.048f, 0.06f, -0.057f, 0.057f}},   {0.06f, {-0.044f, 0.058f, -0.054f, 0.054f}},
        {0.125f, {-0.041f, 0.044f, -0.051f, 0.049f}}, {0.19f, {-0.04f, 0.041f, -0.046f, 0.05f}},
        {0.26f, {-0.036f, 0.036f, -0.038f, 0.038f}},  {0.3f, {-0.036f, 0.036f, -0.037f, 0.036f}}};
    vec3s q = from_bone(p, UPPER_ARM);
    float d = loft((curve)CURVE(outline), 0, q.x, q.y, q.z);
    return end_at(end_at(d, p, UPPER_ARM, glms_vec3_negate(into_arm)), p, FOREARM, v3(1, 0, 0));
}

float forearm_shell(vec3s p)
{
    // From the elbow; under, top; back, front.
    static const key outline[] = {{0, {-0.036f, 0.036f, -0.037f, 0.036f}},
                                  {0.06f, {-0.039f, 0.041f, -0.041f, 0.044f}},
                                  {0.13f, {-0.031f, 0.033f, -0.036f, 0.037f}},
                                  {0.2f, {-0.022f, 0.023f, -0.029f, 0.029f}},
                                  {0.26f, {-0.021f, 0.021f, -0.027f, 0.027f}}};
    vec3s q = from_bone(p, FOREARM);
    float d = loft((curve)CURVE(outline), 0, q.x, q.y, q.z);
    return end_at(end_at(d, p, FOREARM, v3(-1, 0, 0)), p, HAND, v3(1, 0, 0));
}

float digit_field(vec3s p, int digit)
{
    static const float radii[DIGIT_COUNT] = {0.0115f, 0.0092f, 0.0094f, 0.009f, 0.0082f};
    int bone = THUMB + 2 * digit;
    vec3s base = bone_origin(bone), middle = bone_origin(bone + 1), reach = bone_offset(bone + 1);
    vec3s tip = glms_vec3_add(middle, digit == 0 ? v3(0.038f, -0.013f, 0.012f)
                                                 : v3(0.9f * reach.x, reach.y - 0.011f, 0.6f * reach.z));
    float radius = radii[digit], root = radius * (digit == 0 ? 1.5f : 1.12f);
    return fminf(rod(p, base, middle, root, radius), rod(p, middle, tip, radius, 0.82f * radius));
}

float hand_shell(vec3s p)
{
    // From the wrist; palm, back; little finger's side, thumb's side.
    static const key palm[] = {{0, {-0.02f, 0.02f, -0.026f, 0.026f}},
                               {0.035f, {-0.02f, 0.017f, -0.037f, 0.034f}},
                               {0.07f, {-0.014f, 0.015f, -0.041f, 0.04f}},
                               {0.1f, {-0.01f, 0.012f, -0.039f, 0.04f}}};
    vec3s q = from_bone(p, HAND);
    float d = loft((curve)CURVE(palm), 0.5f, q.x, q.y, q.z);
    d = carve(d, beyond(q, v3(0.103f, 0, 0), v3(1, 0, -0.15f)), bevel);
    float fingers = INFINITY;
    for (int digit = 1; digit < DIGIT_COUNT; digit++)
        fingers = fminf(fingers, digit_field(p, digit));
    d = join(join(d, fingers, 0.008f), digit_field(p, 0), 0.014f);
    return end_at(d, p, HAND, v3(-1, 0, 0));
}

float thigh_shell(vec3s p)
{
    // From the hip; inside, outside; back, front.
    static const key outline[] = {
        {-0.09f, {-0.04f, 0.05f, -0.045f, 0.045f}},  {-0.03f, {-0.07f, 0.077f, -0.08f, 0.076f}},
        {0.04f, {-0.081f, 0.088f, -0.088f, 0.087f}}, {0.13f, {-0.079f, 0.084f, -0.08f, 0.091f}},
        {0.24f, {-0.066f, 0.072f, -0.067f, 0.08f}},  {0.35f, {-0.056f, 0.053f, -0.052f, 0.06f}},
        {0.425f, {-0.051f, 0.05f, -0.05f, 0.054f}}};
    vec3s q = from_bone(p, THIGH);
    float d = loft((curve)CURVE(outline), 0, -q.y, q.x, q.z);
    return end_at(end_at(d, p, THIGH, glms_vec3_negate(into_thigh)), p, SHIN, v3(0, -1, 0));
}

float shin_shell(vec3s p)
{
    // From the knee; inside, outside; back, front.
    static const key outline[] = {
        {0, {-0.051f, 0.05f, -0.05f, 0.053f}},       {0.05f, {-0.05f, 0.052f, -0.06f, 0.047f}},
        {0.13f, {-0.055f, 0.057f, -0.073f, 0.043f}}, {0.21f, {-0.048f, 0.051f, -0.065f, 0.037f}},
        {0.3f, {-0.034f, 0.037f, -0.046f, 0.032f}},  {0.37f, {-0.028f, 0.029f, -0.034f, 0.031f}},
        {0.425f, {-0.033f, 0.033f, -0.035f, 0.034f}}};
    vec3s q = from_bone(p, SHIN);
    float d = loft((curve)CURVE(outline), 0, -q.y, q.x, q.z);
    return end_at(end_at(d, p, SHIN, v3(0, 1, 0)), p, FOOT, v3(0, -1, 0));
}

float foot_shell(vec3s p)
{
    // Ahead of the ankle; inside, outside; below the sole, top.
    static const key outline[] = {
        {-0.02f, {-0.031f, 0.033f, -0.012f, 0.085f}}, {0.03f, {-0.034f, 0.038f, -0.016f, 0.088f}},
        {0.08f, {-0.04f, 0.044f, -0.018f, 0.064f}},   {0.135f, {-0.048f, 0.048f, -0.014f, 0.042f}},
        {0.18f, {-0.046f, 0.038f, -0.008f, 0.03f}},   {0.21f, {-0.038f, 0.015f, -0.002f, 0.025f}}};
    vec3s q = v3(p.x - bone_origin(FOOT).x, p.y, p.z);
    float d = loft((curve)CURVE(outline), 0.3f, q.z, q.x, q.y);
    d = carve(carve(d, 0.207f - q.z, 0.03f), q.z + 0.025f, 0.04f);
    d = join(d, rod(q, v3(0, HEEL_RADIUS, -HEEL_BEHIND), v3(0, 0.075f, -0.004f), HEEL_RADIUS, 0.032f), 0.015f);
    d = carve(d, ellipsoid(q, v3(-0.045f, -0.005f, 0.05f), v3(0.035f, 0.02f, 0.055f)), 0.02f); // Arch.
    return end_at(carve(d, q.y, 0.008f), p, FOOT, v3(0, 1, -0.2f));
}

float waist_core(vec3s p)
{
    return carve(trunk(p) + 0.006f, 0.115f - fabsf(p.y - 1.12f), 0.03f);
}

float neck_core(vec3s p)
{
    // The waist also keeps rings of vertices along the neck, which a straight rod would lose and needs to bend.
    float waist = 0.011f * bump(p, v3(0, 1.57f, 0), v3(1, 0.05f, 1));
    return rod(p, v3(0, 1.495f, -0.024f), v3(0, 1.64f, 0.002f), 0.058f, 0.056f) + waist;
}

float shoulder_core(vec3s p)
{
    return ball(p, UPPER_ARM, 0.052f);
}

float elbow_core(vec3s p)
{
    return ball(p, FOREARM, 0.034f);
}

float wrist_core(vec3s p)
{
    return ellipsoid(p, bone_origin(HAND), v3(0.022f, 0.019f, 0.0245f));
}

float hip_core(vec3s p)
{
    return ball(p, THIGH, 0.079f);
}

float knee_core(vec3s p)
{
    return ball(p, SHIN, 0.049f);
}

float ankle_core(vec3s p)
{
    return ball(p, FOOT, 0.0315f);
}
