// Real characters, with their names taken away, are pushed over and must end still with their skin on the ground.
// The first argument, if any, is the number of pushes. docs/rigs.md quotes what this prints.
#include "io/gltf.h"
#include "support/figures.h"

#include <float.h>
#include <sinew/bake.h>

#define CORPUS SOURCE_FOLDER "/../shared/corpus/rigs/"

enum { FPS = 20, SECONDS = 7 };

typedef struct subject {
    const char *label, *path, *clip;
    float height;
    uint32_t part_count;
    bool squat; ///< It may come to sit, and be slow to topple.
} subject;

static subject subjects[] = {
    {"the mannequin", BUILD_FOLDER "/mannequin.glb", "Run", 1.8f, 17, false},
    {"a Rigify man", CORPUS "quaternius-animation-library-rigify.glb", "Walk_Loop", 1.8f, 17, false},
    {"a man who faces +X", CORPUS "cesium-man.glb", "0", 1.5f, 15, false},
    {"an Unreal man with twist bones", CORPUS "mml-unreal-twist-bones.glb", "", 1.8f, 17, false},
    {"a VRM figure who faces -Z", CORPUS "vrm0-cryptovoxels.vrm", "", 1.5f, 17, false},
    {"a cartoon knight", CORPUS "kaykit-knight.glb", "Walking_A", 1.8f, 16, true},
    {"a rigid robot with loose feet", CORPUS "robot-expressive.glb", "Walking", 1.8f, 12, true},
    {"a fox", CORPUS "fox/fox.gltf", "Run", 0.8f, 20, false},
    {"a spider", CORPUS "mesh2motion-spider.glb", "Walk", 0.7f, 0, false},
    {"a cylinder of two bones", CORPUS "rigged-simple.gltf", "0", 1.8f, 2, false},
};

static int push_count = 3;

static void pose_at(const sn_model *model, const sn_clip *clip, double time, sn_mat4 *pose)
{
    g_autofree sn_trs *local = g_new(sn_trs, model->bone_count);
    assert_ok(sn_clip_sample(clip, model->skeleton, time, false, local, model->bone_count, NULL));
    assert_ok(sn_skeleton_local_to_model(model->skeleton, local, pose, model->bone_count, NULL));
}

// What a character holds or wears may go into the ground, or may hold it up, as a helmet does.
static bool is_prop(const sn_model *model, const sn_model_mesh *mesh)
{
    uint32_t rigid_vertices = 0, vertices = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        vertices += model->meshes[i].vertex_count;
        rigid_vertices += model->meshes[i].influence_count == 1 ? model->meshes[i].vertex_count : 0;
    }
    return mesh->influence_count == 1 && rigid_vertices < vertices / 3 * 2;
}

// The skin's lowest y, and the longest side of its bounds.
static float lowest_skin(const sn_model *model, const sn_mat4 *pose, bool with_props, float *size)
{
    sn_vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = sn_neg(low);
    for (const sn_model_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        g_autofree sn_vec3 *positions = g_new(sn_vec3, mesh->vertex_count);
        sn_model_skin(model, mesh, pose, positions);
        for (uint32_t i = !with_props && is_prop(model, mesh) ? mesh->vertex_count : 0; i < mesh->vertex_count; i++) {
            low = sn_min3(low, positions[i]);
            high = sn_max3(high, positions[i]);
        }
    }
    if (size != NULL)
        *size = sn_max(high.x - low.x, sn_max(high.y - low.y, high.z - low.z));
    return low.y;
}

// When a bone last moved at 1 cm/s or more, s.
static float time_of_rest(const sn_model *model, const sn_clip *clip, float metres_per_unit)
{
    g_autofree sn_mat4 *last = g_new(sn_mat4, model->bone_count);
    g_autofree sn_mat4 *pose = g_new(sn_mat4, model->bone_count);
    int frame = SECONDS * FPS;
    for (; frame > 0; frame--) {
        pose_at(model, clip, (double)frame / FPS, last);
        pose_at(model, clip, (double)(frame - 1) / FPS, pose);
        if (largest_shift(last, pose, model->bone_count) * metres_per_unit * FPS >= 0.01f)
            break;
    }
    return (float)frame / FPS;
}

static sn_bake_desc describe(const subject *s, const sn_model *model, sn_rig_mesh *meshes)
{
    sn_bake_desc desc;
    sn_bake_defaults(&desc, sizeof desc);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const sn_model_mesh *mesh = &model->meshes[i];
        uint32_t count = mesh->vertex_count;
        meshes[i] = (sn_rig_mesh){sizeof *meshes,          mesh->influence_count,     {mesh->positions, count, 0},
                                  {mesh->bones, count, 0}, {mesh->weights, count, 0}, 0};
    }
    desc.meshes = meshes;
    desc.mesh_count = model->mesh_count;
    desc.examples = (const sn_clip *const *)model->clips;
    desc.example_count = model->clip_count;
    uint32_t clip = 0;
    desc.clip = s->clip[0] != '\0' && sn_model_find_clip(model, s->clip, &clip) ? model->clips[clip] : NULL;
    desc.height = s->height;
    desc.seconds = SECONDS;
    desc.fps = FPS;
    return desc;
}

static void it_ends_still_with_its_skin_on_the_ground(void **state)
{
    const subject *s = *state;
    if (s != subjects && !g_file_test(s->path, G_FILE_TEST_EXISTS))
        skip();
    g_autoptr(sn_gltf) gltf = NULL;
    assert_ok(sn_gltf_read(s->path, &gltf, NULL));
    const sn_model *model = sn_gltf_model(gltf);
    sn_skeleton_desc unnamed = {.size = sizeof unnamed};
    sn_skeleton *skeleton = NULL;
    assert_ok(sn_skeleton_get_desc(model->skeleton, &unnamed, NULL));
    unnamed.names = NULL;
    assert_ok(sn_skeleton_create(&unnamed, &skeleton, NULL));
    sn_rig_mesh *meshes = g_new(sn_rig_mesh, model->mesh_count);
    sn_mat4 *pose = g_new(sn_mat4, model->bone_count);
    sn_bake_desc desc = describe(s, model, meshes);
    desc.skeleton = skeleton;

    float size = 0, slowest = 0;
    (void)lowest_skin(model, model->rest_pose, false, &size);
    int late = 0;
    sn_range skin = {FLT_MAX, -FLT_MAX};
    for (int i = 0; i < push_count; i++) {
        float speed = i % 4 == 3 ? 0 : 3;
        desc.push = sn_scale(sn_v3(sinf(2.4f * (float)i), 1.0f / 3, -cosf(2.4f * (float)i)), speed);
        desc.ragdoll_at = 1 - 0.05 * (i % 16);
        sn_clip *fall = NULL;
        sn_bake_report report = {.size = sizeof report};
        assert_ok(sn_bake(&desc, &fall, &report, NULL));
        assert_true(s->part_count == 0 || report.part_count == s->part_count);
        pose_at(model, fall, SECONDS, pose);
        float ground = (float)report.ground_height / report.metres_per_unit;
        skin.min = sn_min(skin.min, (lowest_skin(model, pose, false, NULL) - ground) / size);
        skin.max = sn_max(skin.max, (lowest_skin(model, pose, true, NULL) - ground) / size);
        float taken = time_of_rest(model, fall, report.metres_per_unit) - (float)desc.ragdoll_at;
        slowest = sn_max(slowest, taken);
        late += taken > 5.5f;
        sn_clip_destroy(fall);
    }
    sn_skeleton_destroy(skeleton);
    g_free(meshes);
    g_free(pose);
    print_message("%s: lowest skin %+.1f to %+.1f %%, still within %.1f s\n", s->label, (double)skin.min * 100,
                  (double)skin.max * 100, (double)slowest);
    assert_above(skin.min, -0.02);
    assert_below(skin.max, 0.02);
    assert_in_range(late, 0, s->squat ? (push_count + 15) / 16 : 0);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        push_count = (int)g_ascii_strtoll(argv[1], NULL, 10);
    struct CMUnitTest tests[G_N_ELEMENTS(subjects)];
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++)
        tests[i] =
            (struct CMUnitTest){subjects[i].label, it_ends_still_with_its_skin_on_the_ground, NULL, NULL, &subjects[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
