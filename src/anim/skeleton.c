#include "anim/skeleton.h"

#include "anim/matrix.h"
#include "base/check.h"
#include "base/float_mode.h"
#include "base/memory.h"

#define DESC_FIRST_SIZE SN_SIZE_THROUGH(sn_skeleton_desc, allocator)

void sn_skeleton_defaults(sn_skeleton_desc *desc, size_t size)
{
    sn_struct_defaults(desc, size, &(sn_skeleton_desc){0}, sizeof *desc);
}

sn_result sn_check_trs(const sn_trs *trs, sn_error *error)
{
    SN_TRY(sn_check_vec3("translation", trs->translation, SN_MAX_ANIM_VALUE, "", error));
    SN_TRY(sn_check_vec3("scale", trs->scale, SN_MAX_ANIM_VALUE, "", error));
    return sn_check_quat("it", trs->rotation, error);
}

static sn_result check_pose(const char *name, const sn_trs *pose, uint32_t count, sn_error *error)
{
    if (pose == NULL)
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "%s is NULL", name);
    for (uint32_t bone = 0; bone < count; bone++) {
        if (sn_check_trs(&pose[bone], error) != SN_OK) {
            sn_error_prefix(error, "%s[%lu]", name, (unsigned long)bone);
            return SN_ERROR_ARGUMENT;
        }
    }
    return SN_OK;
}

static sn_result check_desc(const sn_skeleton_desc *desc, sn_error *error)
{
    SN_TRY(sn_check_allocator(&desc->allocator, error));
    SN_TRY(sn_check_number("bone_count", desc->bone_count, 1, SN_MAX_BONES, "", error));
    SN_REQUIRE(desc->parents, error);
    for (uint32_t bone = 0; bone < desc->bone_count; bone++)
        if (desc->parents[bone] < -1 || desc->parents[bone] >= (int32_t)desc->bone_count)
            return SN_FAIL(error, SN_ERROR_ARGUMENT, "parents[%lu] is %ld; it must be from -1 to %lu",
                           (unsigned long)bone, (long)desc->parents[bone], (unsigned long)desc->bone_count - 1);
    return check_pose("rest", desc->rest, desc->bone_count, error);
}

// Climbs from each bone to one that is already placed, then places that chain from the top down.
static sn_result order_bones(sn_skeleton *skeleton, bool *placed, sn_error *error)
{
    uint32_t count = 0;
    for (uint32_t start = 0; start < skeleton->bone_count; start++) {
        uint32_t length = 0;
        for (int32_t bone = (int32_t)start; bone >= 0 && !placed[bone]; bone = skeleton->parents[bone])
            if (++length > skeleton->bone_count)
                return SN_FAIL(error, SN_ERROR_ARGUMENT, "bone %ld is its own ancestor", (long)bone);
        count += length;
        int32_t bone = (int32_t)start;
        for (uint32_t i = 1; i <= length; i++, bone = skeleton->parents[bone]) {
            skeleton->order[count - i] = (uint32_t)bone;
            placed[bone] = true;
        }
    }
    return SN_OK;
}

static sn_result fill(sn_skeleton *skeleton, const sn_skeleton_desc *desc, sn_error *error)
{
    const sn_allocator *allocator = &skeleton->allocator;
    skeleton->parents = sn_allocate(allocator, desc->bone_count, sizeof *skeleton->parents);
    skeleton->order = sn_allocate(allocator, desc->bone_count, sizeof *skeleton->order);
    skeleton->rest = sn_allocate(allocator, desc->bone_count, sizeof *skeleton->rest);
    skeleton->names = sn_allocate(allocator, desc->bone_count, sizeof *skeleton->names);
    if (skeleton->parents == NULL || skeleton->order == NULL || skeleton->rest == NULL || skeleton->names == NULL)
        return SN_FAIL_MEMORY(error);
    skeleton->bone_count = desc->bone_count;
    for (uint32_t bone = 0; bone < desc->bone_count; bone++) {
        skeleton->parents[bone] = desc->parents[bone];
        skeleton->rest[bone] = desc->rest[bone];
        skeleton->rest[bone].rotation = sn_quat_normalize(desc->rest[bone].rotation);
        skeleton->names[bone] = sn_copy_text(allocator, desc->names != NULL ? desc->names[bone] : NULL);
        if (skeleton->names[bone] == NULL)
            return SN_FAIL_MEMORY(error);
    }
    bool *placed = sn_allocate(allocator, desc->bone_count, sizeof *placed);
    if (placed == NULL)
        return SN_FAIL_MEMORY(error);
    sn_result result = order_bones(skeleton, placed, error);
    sn_release(allocator, placed);
    return result;
}

static sn_result create(const sn_skeleton_desc *given, sn_skeleton **skeleton, sn_error *error)
{
    SN_REQUIRE(skeleton, error);
    *skeleton = NULL;
    sn_skeleton_desc desc = {0};
    SN_TRY(sn_struct_read("desc", given, &desc, sizeof desc, DESC_FIRST_SIZE, error));
    SN_TRY(check_desc(&desc, error));
    sn_skeleton *made = sn_allocate(&desc.allocator, 1, sizeof *made);
    if (made == NULL)
        return SN_FAIL_MEMORY(error);
    made->allocator = desc.allocator;
    sn_result result = fill(made, &desc, error);
    if (result == SN_OK)
        *skeleton = made;
    else
        sn_skeleton_destroy(made);
    return result;
}

sn_result sn_skeleton_create(const sn_skeleton_desc *desc, sn_skeleton **skeleton, sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(create(desc, skeleton, error));
}

void sn_skeleton_destroy(sn_skeleton *skeleton)
{
    if (skeleton == NULL)
        return;
    sn_allocator allocator = skeleton->allocator;
    for (uint32_t bone = 0; bone < skeleton->bone_count; bone++)
        sn_release(&allocator, skeleton->names[bone]);
    sn_release(&allocator, (void *)skeleton->names);
    sn_release(&allocator, skeleton->rest);
    sn_release(&allocator, skeleton->order);
    sn_release(&allocator, skeleton->parents);
    sn_release(&allocator, skeleton);
}

sn_result sn_skeleton_get_desc(const sn_skeleton *skeleton, sn_skeleton_desc *desc, sn_error *error)
{
    SN_REQUIRE(skeleton, error);
    sn_skeleton_desc ours = {.bone_count = skeleton->bone_count,
                             .parents = skeleton->parents,
                             .rest = skeleton->rest,
                             .names = (const char *const *)skeleton->names,
                             .allocator = skeleton->allocator};
    return sn_struct_write("desc", desc, &ours, sizeof ours, DESC_FIRST_SIZE, error);
}

sn_result sn_check_bone_count(const sn_skeleton *skeleton, uint32_t count, sn_error *error)
{
    SN_REQUIRE(skeleton, error);
    if (count != skeleton->bone_count)
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "count is %lu; it must be %lu, the skeleton's number of bones",
                       (unsigned long)count, (unsigned long)skeleton->bone_count);
    return SN_OK;
}

void sn_skeleton_compose(const sn_skeleton *skeleton, const sn_trs *local, sn_mat4 *model)
{
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        uint32_t bone = skeleton->order[i];
        int32_t parent = skeleton->parents[bone];
        sn_mat4 own = sn_matrix_from_trs(&local[bone]);
        model[bone] = parent >= 0 ? sn_matrix_mul(&model[parent], &own) : own;
    }
}

void sn_skeleton_decompose(const sn_skeleton *skeleton, const sn_mat4 *model, sn_trs *local)
{
    for (uint32_t bone = 0; bone < skeleton->bone_count; bone++) {
        int32_t parent = skeleton->parents[bone];
        sn_mat4 own = model[bone];
        if (parent < 0 || sn_matrix_divide(&model[parent], &model[bone], &own))
            local[bone] = sn_matrix_to_trs(&own, &local[bone]);
    }
}

static sn_result check_conversion(const sn_skeleton *skeleton, const sn_trs *local, const sn_mat4 *model,
                                  uint32_t count, sn_error *error)
{
    SN_TRY(sn_check_bone_count(skeleton, count, error));
    SN_REQUIRE(model, error);
    return check_pose("local", local, count, error);
}

static sn_result local_to_model(const sn_skeleton *skeleton, const sn_trs *local, sn_mat4 *model, uint32_t count,
                                sn_error *error)
{
    SN_TRY(check_conversion(skeleton, local, model, count, error));
    sn_skeleton_compose(skeleton, local, model);
    return SN_OK;
}

sn_result sn_skeleton_local_to_model(const sn_skeleton *skeleton, const sn_trs *local, sn_mat4 *model, uint32_t count,
                                     sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(local_to_model(skeleton, local, model, count, error));
}

static sn_result model_to_local(const sn_skeleton *skeleton, const sn_mat4 *model, sn_trs *local, uint32_t count,
                                sn_error *error)
{
    SN_TRY(check_conversion(skeleton, local, model, count, error));
    for (uint32_t bone = 0; bone < count; bone++) {
        for (size_t column = 0; column < 4; column++) {
            if (sn_check_vec3("a column", sn_matrix_column(&model[bone], column), SN_MAX_ANIM_VALUE, "", error) !=
                SN_OK) {
                sn_error_prefix(error, "model[%lu]", (unsigned long)bone);
                return SN_ERROR_ARGUMENT;
            }
        }
    }
    sn_skeleton_decompose(skeleton, model, local);
    return SN_OK;
}

sn_result sn_skeleton_model_to_local(const sn_skeleton *skeleton, const sn_mat4 *model, sn_trs *local, uint32_t count,
                                     sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(model_to_local(skeleton, model, local, count, error));
}
