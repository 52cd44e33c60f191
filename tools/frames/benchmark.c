// Draws what `sinew bench --poses` wrote: for each frame, doll and body, a centre and a rotation from the rest pose.
#include "frames/subject.h"

#include <jansson.h>

#include <string.h>

enum { FRAME_RATE = 60, POSE_BYTES = 7 * sizeof(float) };

typedef struct capsule {
    vec3s half; // From the centre to one end, in the rest pose.
    float radius;
} capsule;

typedef struct recording {
    benchmark_run run;
    capsule *capsules;
    size_t bodies, frame_bytes, frames;
    GMappedFile *poses;
} recording;

// Rings 0 to `sides` / 2 + 1 run from pole to pole; the equator counts twice, once for each end.
static vec3s capsule_normal(mat3s frame, int sides, int ring, int side)
{
    float step = 2 * GLM_PIf / (float)sides;
    float down = step * (float)(ring > sides / 4 ? ring - 1 : ring), around = step * (float)(side % sides);
    return glms_mat3_mulv(frame, v3(sinf(down) * cosf(around), sinf(down) * sinf(around), cosf(down)));
}

static void draw_capsule(GArray *triangles, capsule shape, const char *pose, vec3s colour, int sides)
{
    vec3s centre;
    versors rotation;
    memcpy(&centre, pose, sizeof centre);
    memcpy(&rotation, pose + sizeof centre, sizeof rotation);
    vec3s half = glms_quat_rotatev(rotation, shape.half);
    mat3s frame;
    frame.col[2] = glms_vec3_norm(half) > FLT_EPSILON ? glms_vec3_normalize(half) : v3(0, 1, 0);
    frame.col[0] = perpendicular(frame.col[2]);
    frame.col[1] = glms_vec3_cross(frame.col[2], frame.col[0]);

    static const int corners[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    for (int i = 0; i < 2 * sides * (sides / 2 + 1); i++) {
        triangle t = {.colour = colour};
        for (int k = 0; k < 3; k++) {
            int ring = i / 2 / sides + corners[i % 2][k][0];
            vec3s end = glms_vec3_muladds(half, ring > sides / 4 ? -1.0f : 1.0f, centre);
            t.normals[k] = capsule_normal(frame, sides, ring, i / 2 % sides + corners[i % 2][k][1]);
            t.positions[k] = glms_vec3_muladds(t.normals[k], shape.radius, end);
        }
        g_array_append_val(triangles, t);
    }
}

static void draw(void *state, double time, GArray *triangles)
{
    static const vec3s colours[] = {{{0.8f, 0.3f, 0.1f}},
                                    {{0.1f, 0.35f, 0.6f}},
                                    {{0.8f, 0.6f, 0.15f}},
                                    {{0.15f, 0.45f, 0.25f}},
                                    {{0.45f, 0.2f, 0.5f}}};
    const recording *r = state;
    size_t frame = (size_t)CLAMP(round(time * FRAME_RATE) - 1, 0, (double)r->frames - 1); // Each follows its step.
    const char *pose = g_mapped_file_get_contents(r->poses) + frame * r->frame_bytes;
    int sides = r->run.only < 0 && r->run.dolls > 8 ? 8 : 20;
    for (int doll = 0; doll < r->run.dolls; doll++)
        for (size_t body = 0; body < r->bodies; body++, pose += POSE_BYTES)
            if (r->run.only < 0 || r->run.only == doll)
                draw_capsule(triangles, r->capsules[body], pose, colours[(size_t)doll % G_N_ELEMENTS(colours)], sides);
    if (r->run.sphere)
        draw_capsule(triangles, (capsule){.radius = 0.15f}, pose, v3(0.05f, 0.05f, 0.06f), sides);
}

static void release(void *state)
{
    recording *r = state;
    g_mapped_file_unref(r->poses);
    g_free(r->capsules);
    g_free(r);
}

static void read_doll(recording *r, const char *path)
{
    json_error_t error;
    json_t *root = json_load_file(path, 0, &error), *bodies = json_object_get(root, "bodies");
    r->bodies = json_array_size(bodies);
    if (r->bodies == 0)
        stop(EXIT_BAD_INPUT, "%s: %s", path, root ? "a doll file needs a list of \"bodies\"" : error.text);
    r->capsules = g_new(capsule, r->bodies);
    for (size_t i = 0; i < r->bodies; i++) {
        double a[3], b[3], radius;
        if (json_unpack_ex(json_array_get(bodies, i), &error, 0, "{s{s[FFF] s[FFF] sF}}", "capsule", "a", a, a + 1,
                           a + 2, "b", b, b + 1, b + 2, "radius", &radius) != 0)
            stop(EXIT_BAD_INPUT, "%s: body %zu: %s", path, i, error.text);
        for (int axis = 0; axis < 3; axis++)
            r->capsules[i].half.raw[axis] = (float)(b[axis] - a[axis]) / 2;
        r->capsules[i].radius = (float)radius;
    }
    json_decref(root);
}

subject subject_from_benchmark(const benchmark_run *run)
{
    recording *r = g_new0(recording, 1);
    r->run = *run;
    read_doll(r, run->doll_path);
    GError *error = NULL;
    r->poses = g_mapped_file_new(run->poses_path, FALSE, &error);
    if (!r->poses)
        stop(EXIT_BAD_INPUT, "%s", error->message);
    size_t bytes = g_mapped_file_get_length(r->poses);
    r->frame_bytes = POSE_BYTES * ((size_t)run->dolls * r->bodies + (run->sphere ? 1 : 0));
    r->frames = bytes / r->frame_bytes;
    if (bytes == 0 || bytes % r->frame_bytes != 0)
        stop(EXIT_BAD_INPUT, "%s has %zu bytes, which is not whole frames of %zu; check --dolls and --sphere",
             run->poses_path, bytes, r->frame_bytes);
    return (subject){(double)r->frames / FRAME_RATE, r, draw, release};
}
