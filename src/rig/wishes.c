// Lays the caller's entries over a joint that the builder worked out.
#include "base/check.h"
#include "rig/figure.h"

static const void *entry(const sn_array *array, int32_t bone)
{
    return (uint32_t)bone < array->count ? sn_array_at(array, (size_t)bone) : NULL;
}

static bool read_axis(const sn_array *array, int32_t bone, sn_vec3 *axis)
{
    const sn_vec3 *given = entry(array, bone);
    if (given == NULL || !isfinite(given->x) || !isfinite(given->y) || !isfinite(given->z))
        return false;
    float largest = sn_max(sn_abs(given->x), sn_max(sn_abs(given->y), sn_abs(given->z)));
    if (largest == 0)
        return false;
    *axis = sn_normalize_or(sn_v3(given->x / largest, given->y / largest, given->z / largest), *axis);
    return true;
}

static sn_result read_range(const char *name, const sn_array *array, int32_t bone, float bound, sn_range *range,
                            sn_error *error)
{
    const sn_range *given = entry(array, bone);
    if (given == NULL)
        return SN_OK;
    sn_range read = {isfinite(given->min) ? given->min : range->min, isfinite(given->max) ? given->max : range->max};
    // An end that was left to us gives way to the one that was given.
    if (!isfinite(given->min))
        read.min = sn_min(read.min, read.max);
    if (!isfinite(given->max))
        read.max = sn_max(read.max, read.min);
    if (read.min < -bound || read.max > bound || read.min > read.max || read.max - read.min > 2 * SN_PI)
        return SN_FAIL(error, SN_ERROR_ARGUMENT,
                       "%s[%ld] is %g to %g rad; it must rise by at most 2 pi, and lie within %g to %g", name,
                       (long)bone, (double)read.min, (double)read.max, (double)-bound, (double)bound);
    *range = read;
    return SN_OK;
}

// Axes and ranges mean other things for another type, so they start afresh.
static void change_type(const sn_figure *figure, int32_t bone, int32_t parent, sn_joint_type type, sn_joint *joint)
{
    const sn_range usual = {-SN_PI / 4, SN_PI / 4};
    sn_vec3 end = sn_figure_part_end(figure, bone);
    sn_vec3 along = sn_normalize_or(sn_sub(end, joint->anchor), sn_v3(0, 1, 0));
    sn_vec3 across = sn_across(sn_add_scaled(sn_figure_bend(figure, parent, bone, end), figure->left, 0.06f), along);
    joint->type = type;
    joint->axis = type == SN_JOINT_HINGE ? across : along;
    joint->swing_axis = type == SN_JOINT_HINGE ? along : across;
    joint->swing_y = joint->swing_z = joint->twist = usual;
}

sn_result sn_figure_apply_wishes(const sn_figure *figure, int32_t bone, int32_t parent, sn_joint *joint,
                                 sn_error *error)
{
    const sn_rig_desc *desc = &figure->desc;
    const int32_t *type = entry(&desc->joint_types, bone);
    if (type != NULL && *type >= 0 && *type != (int32_t)joint->type) {
        SN_TRY(sn_check_number("its entry in joint_types", *type, SN_JOINT_BALL, SN_JOINT_FIXED, "", error));
        change_type(figure, bone, parent, (sn_joint_type)*type, joint);
    }
    sn_vec3 chosen = joint->axis;
    // Our hinge's range is one-sided, and must stay on that side if the caller's axis points the other way.
    if (read_axis(&desc->joint_axes, bone, &joint->axis) && sn_dot(chosen, joint->axis) < 0)
        joint->twist = (sn_range){-joint->twist.max, -joint->twist.min};
    (void)read_axis(&desc->joint_swing_axes, bone, &joint->swing_axis);
    joint->swing_axis = sn_across(joint->swing_axis, joint->axis);
    SN_TRY(read_range("joint_swings_y", &desc->joint_swings_y, bone, SN_PI, &joint->swing_y, error));
    SN_TRY(read_range("joint_swings_z", &desc->joint_swings_z, bone, SN_PI, &joint->swing_z, error));
    return read_range("joint_twists", &desc->joint_twists, bone, 2 * SN_PI, &joint->twist, error);
}
