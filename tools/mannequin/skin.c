#include "mannequin/skin.h"

#include "mannequin/anatomy.h"
#include "mannequin/skeleton.h"
#include "mannequin/surface.h"

// A part starts wholly on its own bone, and a painter hands shares on to others.
typedef void painter(vec3s p, float *weights);

static void hand_on(float *weights, int from, int to, float share)
{
    weights[to] += share * weights[from];
    weights[from] *= 1 - share;
}

// Hands on what lies past the start of `bone`, blending over `reach` to either side.
static void bend(float *weights, vec3s p, int bone, vec3s direction, float reach)
{
    hand_on(weights, bone_parent(bone), bone, glm_smoothstep(-reach, reach, -beyond(p, bone_origin(bone), direction)));
}

static void paint_trunk(vec3s p, float *weights)
{
    for (int bone = SPINE; bone <= UPPER_CHEST; bone++)
        bend(weights, p, bone, v3(0, 1, 0), 0.085f);
    float shoulder = glm_smoothstep(0.02f, 0.14f, fabsf(p.x)) * glm_smoothstep(1.28f, 1.4f, p.y);
    hand_on(weights, UPPER_CHEST, p.x > 0 ? CLAVICLE : bone_mirror(CLAVICLE), shoulder);
}

static void paint_neck(vec3s p, float *weights)
{
    bend(weights, p, NECK, v3(0, 1, 0.45f), 0.04f);
    bend(weights, p, HEAD, v3(0, 1, 0.4f), 0.05f);
}

static void paint_hand(vec3s p, float *weights)
{
    int nearest = 0;
    for (int digit = 1; digit < DIGIT_COUNT; digit++)
        if (digit_field(p, digit) < digit_field(p, nearest))
            nearest = digit;
    int bone = THUMB + 2 * nearest;
    bend(weights, p, bone, bone_offset(bone + 1), 0.012f);
    hand_on(weights, bone, HAND, glm_smoothstep(0.001f, 0.008f, digit_field(p, nearest)));
    bend(weights, p, bone + 1, bone_offset(bone + 1), 0.009f);
}

static void paint_foot(vec3s p, float *weights)
{
    bend(weights, p, TOES, v3(0, 0, 1), 0.018f);
}

typedef struct part {
    int material, bone;
    painter *paint;
    surface_desc shape;
} part;

static const part parts[] = {
    {SHELL, HIPS, paint_trunk, {pelvis_shell, {{-0.18f, 0.82f, -0.14f}}, {{0.18f, 1.11f, 0.12f}}, 0.005f, 1600}},
    {SHELL, HIPS, paint_trunk, {chest_shell, {{-0.2f, 1.13f, -0.15f}}, {{0.2f, 1.58f, 0.14f}}, 0.005f, 2800}},
    {SHELL, HEAD, NULL, {head_shell, {{-0.1f, 1.55f, -0.11f}}, {{0.1f, 1.82f, 0.14f}}, 0.003f, 2400}},
    {SHELL, UPPER_ARM, NULL, {upper_arm_shell, {{0.11f, 1.36f, -0.09f}}, {{0.5f, 1.51f, 0.06f}}, 0.005f, 800}},
    {SHELL, FOREARM, NULL, {forearm_shell, {{0.47f, 1.38f, -0.07f}}, {{0.75f, 1.49f, 0.04f}}, 0.004f, 600}},
    {SHELL, HAND, paint_hand, {hand_shell, {{0.73f, 1.37f, -0.08f}}, {{0.95f, 1.47f, 0.08f}}, 0.002f, 1500}},
    {SHELL, THIGH, NULL, {thigh_shell, {{-0.01f, 0.49f, -0.11f}}, {{0.2f, 1.03f, 0.11f}}, 0.006f, 1100}},
    {SHELL, SHIN, NULL, {shin_shell, {{0.02f, 0.07f, -0.09f}}, {{0.16f, 0.52f, 0.07f}}, 0.005f, 900}},
    {SHELL, FOOT, paint_foot, {foot_shell, {{0.02f, -0.01f, -0.08f}}, {{0.16f, 0.11f, 0.23f}}, 0.004f, 900}},
    {CORE, HIPS, paint_trunk, {waist_core, {{-0.18f, 0.98f, -0.13f}}, {{0.18f, 1.26f, 0.13f}}, 0.008f, 1200}},
    {CORE, UPPER_CHEST, paint_neck, {neck_core, {{-0.07f, 1.42f, -0.1f}}, {{0.07f, 1.71f, 0.07f}}, 0.005f, 1200}},
    {CORE, UPPER_ARM, NULL, {shoulder_core, {{0.12f, 1.37f, -0.08f}}, {{0.25f, 1.5f, 0.05f}}, 0.006f, 400}},
    {CORE, FOREARM, NULL, {elbow_core, {{0.43f, 1.39f, -0.06f}}, {{0.53f, 1.48f, 0.03f}}, 0.005f, 300}},
    {CORE, HAND, NULL, {wrist_core, {{0.7f, 1.4f, -0.05f}}, {{0.78f, 1.47f, 0.02f}}, 0.004f, 200}},
    {CORE, THIGH, NULL, {hip_core, {{0, 0.84f, -0.09f}}, {{0.18f, 1.02f, 0.09f}}, 0.008f, 500}},
    {CORE, SHIN, NULL, {knee_core, {{0.03f, 0.445f, -0.06f}}, {{0.15f, 0.565f, 0.06f}}, 0.006f, 400}},
    {CORE, FOOT, NULL, {ankle_core, {{0.05f, 0.04f, -0.04f}}, {{0.13f, 0.12f, 0.04f}}, 0.005f, 240}},
};

static skin_vertex bind_vertex(const part *owner, vec3s position, vec3s normal)
{
    float weights[BONE_COUNT] = {0};
    weights[owner->bone] = 1;
    if (owner->paint)
        owner->paint(position, weights);

    skin_vertex vertex = {.position = position, .normal = normal};
    int total = 0;
    for (int i = 0; i < INFLUENCES; i++) {
        int heaviest = 0;
        for (int bone = 1; bone < BONE_COUNT; bone++)
            if (weights[bone] > weights[heaviest])
                heaviest = bone;
        vertex.weights[i] = (uint8_t)(255 * weights[heaviest]);
        vertex.bones[i] = (uint8_t)(vertex.weights[i] > 0 ? heaviest : 0);
        total += vertex.weights[i];
        weights[heaviest] = 0;
    }
    vertex.weights[0] = (uint8_t)(vertex.weights[0] + 255 - total);
    return vertex;
}

static skin_vertex mirror_vertex(skin_vertex vertex)
{
    vertex.position.x = -vertex.position.x;
    vertex.normal.x = -vertex.normal.x;
    for (int i = 0; i < INFLUENCES; i++)
        vertex.bones[i] = (uint8_t)bone_mirror(vertex.bones[i]);
    return vertex;
}

static void add_part(skin *to, const part *owner, const surface *s, bool mirrored)
{
    size_t first = to->vertices->len / sizeof(skin_vertex);
    for (size_t i = 0; i < s->vertex_count; i++) {
        skin_vertex vertex = bind_vertex(owner, s->positions[i], s->normals[i]);
        if (mirrored)
            vertex = mirror_vertex(vertex);
        append(to->vertices, &vertex, sizeof vertex);
    }
    for (size_t i = 0; i < s->index_count; i++) {
        // A mirror turns triangles inside out, and reading them backwards turns them again.
        uint16_t index = (uint16_t)(first + s->indices[mirrored ? s->index_count - 1 - i : i]);
        append(to->indices, &index, sizeof index);
    }
}

skin skin_build(int material)
{
    skin result = {g_byte_array_new(), g_byte_array_new()};
    for (const part *p = parts; p < parts + G_N_ELEMENTS(parts); p++) {
        if (p->material != material)
            continue;
        surface s = surface_from_field(&p->shape);
        add_part(&result, p, &s, false);
        if (bone_mirror(p->bone) != p->bone)
            add_part(&result, p, &s, true);
        g_free(s.positions);
        g_free(s.normals);
        g_free(s.indices);
    }
    return result;
}
