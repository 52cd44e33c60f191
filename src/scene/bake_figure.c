// From a skeleton and its skin, in any units, to a rig in metres and the ground under it.
#include "scene/bake.h"

#include "anim/matrix.h"

#include <float.h>
#include <string.h>

enum { PLAYED_SAMPLES = 48, MOST_SAMPLES_A_CLIP = 24, MOST_EXAMPLE_POSES = 600, GROUND_SAMPLES = 32 };

void sn_bake_to_metres(const sn_baker *baker, const sn_trs *local, sn_mat4 *model)
{
    sn_skeleton_compose(baker->desc.skeleton, local, model);
    for (uint32_t bone = 0; bone < baker->bone_count; bone++)
        for (size_t i = 0; i < 16; i++)
            if (i % 4 != 3)
                model[bone].m[i] *= baker->report.metres_per_unit;
}

static void widen(sn_range *range, float value)
{
    *range = (sn_range){sn_min(range->min, value), sn_max(range->max, value)};
}

// Gives the mesh positions of its own, so that they can be scaled.
static sn_result copy_mesh(sn_baker *baker, const void *given, sn_rig_mesh *mesh, sn_vec3 **positions, sn_error *error)
{
    sn_rig_mesh_defaults(mesh, sizeof *mesh);
    SN_TRY(sn_struct_read("mesh", given, mesh, sizeof *mesh, SN_SIZE_THROUGH(sn_rig_mesh, bone), error));
    size_t stride = mesh->positions.stride;
    SN_TRY(sn_check_stride(&stride, sizeof(sn_vec3), sizeof(float), error));
    if (mesh->positions.count > 0)
        SN_REQUIRE(mesh->positions.items, error);
    SN_BAKE_NEW(baker, *positions, mesh->positions.count, error);
    for (size_t i = 0; i < mesh->positions.count; i++) {
        memcpy(*positions + i, (const char *)mesh->positions.items + i * stride, sizeof(sn_vec3));
        SN_TRY(sn_check_vec3("a vertex", (*positions)[i], SN_MAX_ANIM_VALUE, "", error));
    }
    mesh->positions = (sn_array){*positions, mesh->positions.count, 0};
    return SN_OK;
}

// Files that are wrong about their units are mostly wrong by a power of ten.
static float fitted_scale(float height)
{
    double scale = 1;
    while (height * scale >= 3)
        scale /= 10;
    while (height * scale < 0.3)
        scale *= 10;
    return (float)scale;
}

// `extent` is the skin's, from its lowest point to its highest, and empty if there is none.
static sn_result choose_scale(sn_baker *baker, sn_range extent, sn_error *error)
{
    if (extent.min > extent.max) {
        sn_skeleton_compose(baker->desc.skeleton, baker->desc.skeleton->rest, baker->model);
        for (uint32_t bone = 0; bone < baker->bone_count; bone++)
            widen(&extent, sn_matrix_column(&baker->model[bone], 3).y);
    }
    sn_bake_report *report = &baker->report;
    float height = report->source_height = extent.max - extent.min;
    SN_TRY(sn_check_number("the character's height in its own units", height, 1e-9, SN_MAX_ANIM_VALUE, "", error));
    report->fitted = baker->desc.height == 0 && (height < 0.1f || height > 10);
    if (baker->desc.height > 0)
        report->metres_per_unit = baker->desc.height / height;
    else
        report->metres_per_unit = report->fitted ? fitted_scale(height) : 1;
    return SN_OK;
}

static sn_result scale_skin(sn_baker *baker, sn_rig_desc *rig, sn_error *error)
{
    const sn_bake_desc *desc = &baker->desc;
    sn_rig_mesh *meshes = NULL;
    sn_vec3 **positions = NULL;
    SN_BAKE_NEW(baker, meshes, desc->mesh_count, error);
    SN_BAKE_NEW(baker, positions, desc->mesh_count, error); // NOLINT(bugprone-sizeof-expression): an array of pointers
    sn_range extent = {FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < desc->mesh_count; i++) {
        SN_TRY(copy_mesh(baker, (const char *)desc->meshes + i * desc->meshes->size, &meshes[i], &positions[i], error));
        for (uint32_t vertex = 0; vertex < meshes[i].positions.count; vertex++)
            widen(&extent, positions[i][vertex].y);
    }
    SN_TRY(choose_scale(baker, extent, error));
    for (uint32_t i = 0; i < desc->mesh_count; i++)
        for (uint32_t vertex = 0; vertex < meshes[i].positions.count; vertex++)
            positions[i][vertex] = sn_scale(positions[i][vertex], baker->report.metres_per_unit);
    rig->meshes = meshes;
    rig->mesh_count = desc->mesh_count;
    return SN_OK;
}

static void sample_in_metres(sn_baker *baker, const sn_clip *clip, double time, sn_mat4 *model)
{
    sn_clip_pose(clip, baker->desc.skeleton, time, baker->moved);
    sn_bake_to_metres(baker, baker->moved, model);
}

// The examples are taken in turn, each at a time that the golden ratio spreads evenly over it for any number of turns.
static sn_result sample_examples(sn_baker *baker, sn_rig_desc *rig, sn_error *error)
{
    const sn_bake_desc *desc = &baker->desc;
    size_t played = desc->clip != NULL ? PLAYED_SAMPLES : 0;
    size_t others = desc->example_count < MOST_EXAMPLE_POSES / MOST_SAMPLES_A_CLIP
                        ? (size_t)desc->example_count * MOST_SAMPLES_A_CLIP
                        : MOST_EXAMPLE_POSES;
    size_t affordable = SN_MAX_BAKE_KEYS / 8 / baker->bone_count;
    size_t count = played + others < affordable ? played + others : affordable;
    sn_mat4 *poses = NULL;
    SN_BAKE_NEW(baker, poses, count * baker->bone_count, error);
    for (size_t i = 0; i < count; i++) {
        const sn_clip *clip = i < played ? desc->clip : desc->examples[(i - played) % desc->example_count];
        size_t turn = i < played ? i : (i - played) / desc->example_count + 1;
        double phase = sn_loop_time((double)turn * 0.6180339887498949, 1);
        sample_in_metres(baker, clip, phase * clip->duration, poses + i * baker->bone_count);
    }
    rig->example_poses = (sn_array){poses, (uint32_t)count * baker->bone_count, 0};
    return SN_OK;
}

static float lowest_bone(sn_baker *baker, const sn_clip *clip, double time)
{
    sample_in_metres(baker, clip, time, baker->model);
    float lowest = FLT_MAX;
    for (uint32_t bone = 0; bone < baker->bone_count; bone++)
        if (baker->bones[bone].has_body)
            lowest = sn_min(lowest, sn_matrix_column(&baker->model[bone], 3).y);
    return lowest;
}

// The rest pose gives the lowest point, as feet that dip in a stride should not move the ground. But a clip may play
// at quite another level than the rest pose, and then the lowest point goes with it.
static float find_ground(sn_baker *baker, const sn_rig_info *rig)
{
    const sn_clip *clip = baker->desc.clip;
    float shift = 0;
    if (clip != NULL) {
        double played = baker->desc.ragdoll_at < clip->duration ? baker->desc.ragdoll_at : clip->duration;
        float lowest = FLT_MAX;
        for (int i = 0; i <= GROUND_SAMPLES; i++)
            lowest = sn_min(lowest, lowest_bone(baker, clip, played * i / GROUND_SAMPLES));
        shift = lowest - lowest_bone(baker, NULL, 0);
    }
    return sn_min(rig->lowest + (sn_abs(shift) > 0.15f * rig->height ? shift : 0), 0);
}

static sn_result read_rig(sn_baker *baker, sn_error *error)
{
    SN_BAKE_NEW(baker, baker->bones, baker->bone_count, error);
    for (uint32_t bone = 0; bone < baker->bone_count; bone++) {
        baker->bones[bone].size = sizeof *baker->bones;
        SN_TRY(sn_rig_get_bone(baker->rig, bone, &baker->bones[bone], error));
    }
    sn_rig_info info = {.size = sizeof info};
    SN_TRY(sn_rig_get_info(baker->rig, &info, error));
    baker->report.part_count = info.part_count;
    baker->report.ground_height = find_ground(baker, &info);
    return SN_OK;
}

static bool is_flat(const sn_mat4 *matrix)
{
    float shortest = FLT_MAX, longest = 0;
    sn_vec3 axes[3];
    for (size_t i = 0; i < 3; i++) {
        float length = sn_length(sn_matrix_column(matrix, i));
        shortest = sn_min(shortest, length);
        longest = sn_max(longest, length);
        axes[i] = sn_normalize_or(sn_matrix_column(matrix, i), sn_v3(0, 0, 0));
    }
    return shortest <= 1e-6f * longest || sn_abs(sn_dot(axes[0], sn_cross(axes[1], axes[2]))) < 1e-6f;
}

// No keys can move a bone out of its parent's plane. A few flat bones are let be: that is how files hide things.
static sn_result check_not_flat(sn_baker *baker, sn_error *error)
{
    const sn_skeleton *skeleton = baker->desc.skeleton;
    sn_skeleton_compose(skeleton, skeleton->rest, baker->model);
    uint32_t flat = 0, cause = 0;
    for (uint32_t bone = 0; bone < baker->bone_count; bone++) {
        if (!is_flat(&baker->model[bone]))
            continue;
        flat++;
        if (skeleton->parents[bone] < 0 || !is_flat(&baker->model[skeleton->parents[bone]]))
            cause = bone;
    }
    if (flat <= baker->bone_count / 2)
        return SN_OK;
    return SN_FAIL(error, SN_ERROR_ARGUMENT, "the skeleton is flat: #%lu \"%.80s\" is scaled to zero along an axis",
                   (unsigned long)cause, skeleton->names[cause]);
}

sn_result sn_bake_make_rig(sn_baker *baker, sn_error *error)
{
    const sn_skeleton *skeleton = baker->desc.skeleton;
    sn_rig_desc desc;
    sn_rig_defaults(&desc, sizeof desc);
    SN_TRY(check_not_flat(baker, error));
    SN_TRY(scale_skin(baker, &desc, error));
    SN_TRY(sample_examples(baker, &desc, error));
    sn_bake_to_metres(baker, skeleton->rest, baker->model);
    desc.parents = (sn_array){skeleton->parents, baker->bone_count, 0};
    desc.names = (sn_array){(const void *)skeleton->names, baker->bone_count, 0};
    desc.rest_pose = (sn_array){baker->model, baker->bone_count, 0};
    desc.allocator = baker->world_desc.allocator;
    SN_TRY(sn_rig_create(&desc, &baker->rig, error));
    return read_rig(baker, error);
}
