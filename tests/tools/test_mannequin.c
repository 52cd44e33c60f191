// Holds the file that the build made against what a user of it may expect.
#include "support/testing.h"

#include "io/gltf.h"
#include "math/rotation.h"

#include <jansson.h>

#include <string.h>

static const char path[] = BUILD_FOLDER "/mannequin.glb";
static const struct {
    const char *name;
    double speed; // m/s
} clips[] = {{"Idle", 0}, {"Walk", 1.25}, {"Run", 3.5}};

enum { IDLE, WALK, RUN, MAX_BONES = 64, SAMPLES = 75 }; // Samples of a loop; most fall between keys.

static int read_mannequin(void **state)
{
    sn_gltf *file = NULL;
    sn_result result = sn_gltf_read(path, &file, NULL);
    *state = file;
    return result == SN_OK && sn_gltf_model(file)->bone_count <= MAX_BONES ? 0 : -1;
}

static int free_mannequin(void **state)
{
    sn_gltf_destroy(*state);
    return 0;
}

static sn_clip_desc describe(const sn_model *model, size_t clip)
{
    sn_clip_desc desc = {.size = sizeof desc};
    assert_ok(sn_clip_get_desc(model->clips[clip], &desc, NULL));
    assert_string_equal(desc.name, clips[clip].name);
    return desc;
}

static void sample(const sn_model *model, size_t clip, int index, sn_trs *local)
{
    double time = (double)describe(model, clip).duration * index / SAMPLES;
    assert_ok(sn_clip_sample(model->clips[clip], model->skeleton, time, true, local, model->bone_count, NULL));
}

// The first mesh is the shell, which has the soles.
static sn_vec3 *posed_shell(const sn_model *model, size_t clip, int index)
{
    sn_trs local[MAX_BONES];
    sn_mat4 pose[MAX_BONES];
    sample(model, clip, index, local);
    assert_ok(sn_skeleton_local_to_model(model->skeleton, local, pose, model->bone_count, NULL));
    sn_vec3 *positions = g_new(sn_vec3, model->meshes->vertex_count);
    sn_model_skin(model, model->meshes, pose, positions);
    return positions;
}

static sn_range heights(const sn_vec3 *positions, uint32_t count)
{
    sn_range range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++)
        range = (sn_range){sn_min(range.min, positions[i].y), sn_max(range.max, positions[i].y)};
    return range;
}

static void it_stands_180_cm_tall_on_the_ground(void **state)
{
    const sn_model_mesh *shell = sn_gltf_model(*state)->meshes;
    sn_range range = heights(shell->positions, shell->vertex_count);
    assert_near(range.min, 0, 0.0005);
    assert_near(range.max, 1.8, 0.002);
}

static size_t integer(const json_t *object, const char *name)
{
    return (size_t)json_integer_value(json_object_get(object, name));
}

// Read from the bytes, because the importer would mend them.
static void stored_weights_sum_to_one(void **state)
{
    char *bytes;
    assert_true(g_file_get_contents(path, &bytes, NULL, NULL));
    uint32_t json_bytes;
    memcpy(&json_bytes, bytes + 12, sizeof json_bytes);
    json_t *root = json_loadb(bytes + 20, json_bytes, 0, NULL);
    json_t *primitives = json_object_get(json_array_get(json_object_get(root, "meshes"), 0), "primitives");
    assert_int_equal(json_array_size(primitives), 2);
    for (size_t p = 0; p < 2; p++) {
        size_t index = integer(json_object_get(json_array_get(primitives, p), "attributes"), "WEIGHTS_0");
        json_t *accessor = json_array_get(json_object_get(root, "accessors"), index);
        json_t *view = json_array_get(json_object_get(root, "bufferViews"), integer(accessor, "bufferView"));
        const uint8_t *w =
            (uint8_t *)bytes + 28 + json_bytes + integer(view, "byteOffset") + integer(accessor, "byteOffset");
        for (uint32_t i = 0; i < sn_gltf_model(*state)->meshes[p].vertex_count; i++, w += integer(view, "byteStride"))
            assert_int_equal(w[0] + w[1] + w[2] + w[3], 255);
    }
    json_decref(root);
    g_free(bytes);
}

static void every_edge_joins_two_triangles_that_face_outward(void **state)
{
    const sn_model *model = sn_gltf_model(*state);
    for (const sn_model_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        size_t count = 3 * (size_t)mesh->triangle_count;
        gint64 *edges = g_new(gint64, count);
        GHashTable *seen = g_hash_table_new(g_int64_hash, g_int64_equal);
        double volume = 0;
        for (size_t i = 0; i < count; i++) {
            const uint32_t *t = mesh->triangles + i / 3 * 3;
            const sn_vec3 *p = mesh->positions;
            edges[i] = (gint64)t[i % 3] * mesh->vertex_count + t[(i + 1) % 3];
            assert_true(g_hash_table_add(seen, &edges[i]));
            volume += sn_dot(p[t[0]], sn_cross(p[t[1]], p[t[2]])) / 18;
        }
        for (size_t i = 0; i < count; i++) {
            gint64 reverse = edges[i] % mesh->vertex_count * mesh->vertex_count + edges[i] / mesh->vertex_count;
            assert_true(g_hash_table_contains(seen, &reverse));
        }
        assert_between(volume, 0.01, 0.08); // A person is about 0.075 m3.
        g_hash_table_unref(seen);
        g_free(edges);
    }
}

static void clips_end_as_they_start_with_no_jerk(void **state)
{
    for (size_t clip = 0; clip < G_N_ELEMENTS(clips); clip++) {
        sn_clip_desc desc = describe(sn_gltf_model(*state), clip);
        assert_true(desc.channel_count > 0);
        for (const sn_channel *c = desc.channels; c < desc.channels + desc.channel_count; c++) {
            size_t width = c->target == SN_CHANNEL_ROTATION ? 4 : 3, last = width * (c->key_count - 1);
            for (const float *v = c->values; v < c->values + width; v++) {
                assert_near(v[last], v[0], 1e-7);
                float sharpest = 0; // The seam may bend about as much as the curve does elsewhere.
                for (size_t k = width; k < last; k += width)
                    sharpest = sn_max(sharpest, sn_abs(v[k - width] - 2 * v[k] + v[k + width]));
                assert_below(sn_abs(v[last - width] - 2 * v[0] + v[width]), 1.5 * sharpest + 1e-6);
            }
        }
    }
}

static void feet_never_sink_and_only_the_run_leaves_the_ground(void **state)
{
    const sn_model *model = sn_gltf_model(*state);
    for (size_t clip = 0; clip < G_N_ELEMENTS(clips); clip++) {
        int airborne = 0;
        for (int i = 0; i < SAMPLES; i++) {
            sn_vec3 *positions = posed_shell(model, clip, i);
            float lowest = heights(positions, model->meshes->vertex_count).min;
            assert_above(lowest, -0.002);
            airborne += lowest > 0.003f;
            g_free(positions);
        }
        assert_between((double)airborne / SAMPLES, clip == RUN ? 0.3 : 0, clip == RUN ? 0.45 : 0);
    }
}

// Of the 33 mm that the run covers between samples, a little is lost where straight lines join the keys at toe-off.
static void planted_soles_move_back_at_the_speed_of_the_gait(void **state)
{
    const sn_model *model = sn_gltf_model(*state);
    for (size_t clip = 0; clip < G_N_ELEMENTS(clips); clip++) {
        double travel = clips[clip].speed * describe(model, clip).duration / SAMPLES;
        sn_vec3 *before = posed_shell(model, clip, 0);
        int planted = 0;
        for (int i = 1; i <= SAMPLES; i++) {
            sn_vec3 *after = posed_shell(model, clip, i);
            for (uint32_t v = 0; v < model->meshes->vertex_count; v++)
                if (sn_max(before[v].y, after[v].y) < 0.001f) {
                    assert_below(hypot(after[v].x - before[v].x, after[v].z - before[v].z + travel), 0.003);
                    planted++;
                }
            g_free(before);
            before = after;
        }
        assert_above(planted, SAMPLES);
        g_free(before);
    }
}

static void knees_and_elbows_are_hinges_that_fold_the_right_way(void **state)
{
    static const struct {
        const char *name;
        sn_vec3 axis;
    } hinges[] = {{"LeftLowerLeg", {1, 0, 0}},
                  {"RightLowerLeg", {1, 0, 0}},
                  {"LeftLowerArm", {0, -1, 0}},
                  {"RightLowerArm", {0, 1, 0}}};
    const sn_model *model = sn_gltf_model(*state);
    sn_skeleton_desc skeleton = {.size = sizeof skeleton};
    assert_ok(sn_skeleton_get_desc(model->skeleton, &skeleton, NULL));
    for (size_t h = 0; h < G_N_ELEMENTS(hinges); h++) {
        uint32_t bone = 0;
        while (strcmp(skeleton.names[bone], hinges[h].name) != 0)
            assert_true(++bone < model->bone_count);
        for (int i = 0; i < SAMPLES * (RUN + 1); i++) {
            sn_trs local[MAX_BONES];
            sample(model, (size_t)i / SAMPLES, i, local);
            sn_vec3 turn = sn_quat_to_vector(local[bone].rotation);
            assert_below(sn_length(sn_cross(turn, hinges[h].axis)), 1e-6);
            // Above 0 too: a leg locks straight when its foot is out of reach.
            assert_between(sn_dot(turn, hinges[h].axis) * 180 / SN_PI, 1, 130);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stands_180_cm_tall_on_the_ground),
        cmocka_unit_test(stored_weights_sum_to_one),
        cmocka_unit_test(every_edge_joins_two_triangles_that_face_outward),
        cmocka_unit_test(clips_end_as_they_start_with_no_jerk),
        cmocka_unit_test(feet_never_sink_and_only_the_run_leaves_the_ground),
        cmocka_unit_test(planted_soles_move_back_at_the_speed_of_the_gait),
        cmocka_unit_test(knees_and_elbows_are_hinges_that_fold_the_right_way),
    };
    return cmocka_run_group_tests(tests, read_mannequin, free_mannequin);
}
