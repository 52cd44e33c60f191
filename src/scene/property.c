// Setting and getting: a value is checked against its row, and then laid into or taken from an object's state.
#include "scene/property_table.h"

#include "base/check.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "math/rotation.h"

#include <stdio.h>
#include <string.h>

typedef struct request {
    sn_scope scope;
    const sn_property *property;
    sn_value value; ///< In radians.
} request;

static uint32_t number_count(const sn_property *property)
{
    switch (property->info.type) {
    case SN_PROPERTY_RANGE:
        return 2;
    case SN_PROPERTY_VECTOR:
        return 3;
    case SN_PROPERTY_ROTATION:
        return 4;
    default:
        return 1;
    }
}

// Text's units for each of C's. A quaternion has none.
static double text_factor(const sn_property *property, const sn_value *value)
{
    return strncmp(property->info.unit, "deg", 3) == 0 && value->count != 4 ? SN_DEGREES_PER_RADIAN : 1;
}

static void multiply(sn_value *value, double factor)
{
    for (uint32_t i = 0; i < value->count; i++)
        value->numbers[i] *= factor;
}

// `factor` takes the value to the units that the table's range is in. Messages keep to the value's own.
static sn_result check_value(const sn_property *property, const sn_value *value, double factor, sn_error *error)
{
    const sn_property_info *info = &property->info;
    if (value->count != number_count(property) && !(info->type == SN_PROPERTY_ROTATION && value->count == 3))
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "%s takes %lu number%s, not %lu", info->name,
                       (unsigned long)number_count(property), number_count(property) > 1 ? "s" : "",
                       (unsigned long)value->count);
    char unit[16] = "";
    if (info->unit[0] != '\0' && factor == 1)
        (void)snprintf(unit, sizeof unit, " %s", info->unit);
    double slack = factor == 1 ? 0 : 1e-7 * info->max; // A float's pi is a little over 180 degrees.
    bool whole = info->type == SN_PROPERTY_SWITCH || info->type == SN_PROPERTY_BITS || info->type == SN_PROPERTY_CHOICE;
    for (uint32_t i = 0; i < value->count; i++) {
        double number = value->numbers[i];
        SN_TRY(sn_check_number(info->name, number, (info->min - (info->min < 0 ? slack : 0)) / factor,
                               (info->max + slack) / factor, unit, error));
        if (whole && number != (uint32_t)number)
            return SN_FAIL(error, SN_ERROR_ARGUMENT, "%s is %g; it must be a whole number", info->name, number);
    }
    if (info->type == SN_PROPERTY_RANGE && value->numbers[0] > value->numbers[1])
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "%s is from %g to %g%s; the lower end must come first", info->name,
                       value->numbers[0], value->numbers[1], unit);
    return SN_OK;
}

static sn_value quaternion_from_angles(const double *angles)
{
    sn_quat x = sn_quat_from_vector(sn_v3((float)angles[0], 0, 0));
    sn_quat y = sn_quat_from_vector(sn_v3(0, (float)angles[1], 0));
    sn_quat z = sn_quat_from_vector(sn_v3(0, 0, (float)angles[2]));
    sn_quat q = sn_quat_mul(z, sn_quat_mul(y, x));
    return (sn_value){{q.x, q.y, q.z, q.w}, 4};
}

// SI for each unit of the stored field.
static double scale_factor(const sn_property *property, const sn_object *object, const sn_object_state *state)
{
    double factor = 1;
    for (int i = 0; (object->kind & SN_OWNER_PART) != 0 && i < property->scale_power; i++)
        factor *= state->ragdoll.scale;
    return factor;
}

typedef union stored_number {
    bool on;
    uint32_t whole; ///< An enumeration's too.
    float single;
    double wide;
} stored_number;

static bool is_whole_number(const sn_property *property)
{
    return property->info.type == SN_PROPERTY_BITS || property->info.type == SN_PROPERTY_CHOICE;
}

static size_t stored_size(const sn_property *property)
{
    if (property->info.type == SN_PROPERTY_SWITCH)
        return sizeof(bool);
    return property->doubles ? sizeof(double) : sizeof(float);
}

static sn_result set_one(void *context, const sn_object *object, sn_error *error)
{
    const request *r = context;
    const sn_property *property = r->property;
    sn_object_state state;
    SN_TRY(sn_object_load(object, &state, error));
    for (uint32_t i = 0; i < r->value.count; i++) {
        double number = r->value.numbers[i] / scale_factor(property, object, &state);
        stored_number stored = {.wide = number};
        if (property->info.type == SN_PROPERTY_SWITCH)
            stored.on = number != 0;
        else if (is_whole_number(property))
            stored.whole = (uint32_t)number;
        else if (!property->doubles)
            stored.single = (float)number;
        memcpy((char *)&state + property->offset + i * stored_size(property), &stored, stored_size(property));
    }
    return property->store(object, &state, error);
}

static sn_result get_first(void *context, const sn_object *object, sn_error *error)
{
    request *r = context;
    const sn_property *property = r->property;
    if (r->value.count != 0)
        return SN_OK;
    sn_object_state state;
    SN_TRY(sn_object_load(object, &state, error));
    r->value.count = number_count(property);
    for (uint32_t i = 0; i < r->value.count; i++) {
        stored_number stored = {.wide = 0};
        memcpy(&stored, (const char *)&state + property->offset + i * stored_size(property), stored_size(property));
        if (property->info.type == SN_PROPERTY_SWITCH)
            r->value.numbers[i] = stored.on;
        else if (is_whole_number(property))
            r->value.numbers[i] = stored.whole;
        else
            r->value.numbers[i] = property->doubles ? stored.wide : stored.single;
    }
    multiply(&r->value, scale_factor(property, object, &state));
    return SN_OK;
}

static sn_result begin(const sn_scope *scope, const char *path, request *r, sn_error *error)
{
    *r = (request){0};
    SN_TRY(sn_struct_read("scope", scope, &r->scope, sizeof r->scope, SN_SIZE_THROUGH(sn_scope, allocator), error));
    SN_TRY(sn_check_allocator(&r->scope.allocator, error));
    SN_REQUIRE(scope->world, error);
    if (scope->character_count > 0)
        SN_REQUIRE(scope->characters, error);
    return sn_path_property(path, &r->property, error);
}

static sn_result apply(request *r, const char *path, sn_error *error)
{
    if (r->property->info.type == SN_PROPERTY_ROTATION && r->value.count == 3)
        r->value = quaternion_from_angles(r->value.numbers);
    return sn_path_visit(&r->scope, path, r->property, set_one, r, error);
}

static sn_result set_numbers(const sn_scope *scope, const char *path, const double *numbers, uint32_t count,
                             sn_error *error)
{
    request r;
    SN_TRY(begin(scope, path, &r, error));
    SN_REQUIRE(numbers, error);
    SN_TRY(sn_check_number("count", count, 1, SN_MAX_PROPERTY_NUMBERS, "", error));
    r.value.count = count;
    memcpy(r.value.numbers, numbers, count * sizeof *numbers);
    SN_TRY(check_value(r.property, &r.value, text_factor(r.property, &r.value), error));
    return apply(&r, path, error);
}

sn_result sn_property_set(const sn_scope *scope, const char *path, const double *numbers, uint32_t count,
                          sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(set_numbers(scope, path, numbers, count, error));
}

static sn_result set_text(const sn_scope *scope, const char *path, const char *text, sn_error *error)
{
    request r;
    SN_TRY(begin(scope, path, &r, error));
    SN_TRY(sn_value_parse(r.property, text, &r.value, error));
    SN_TRY(check_value(r.property, &r.value, 1, error));
    multiply(&r.value, 1 / text_factor(r.property, &r.value));
    return apply(&r, path, error);
}

sn_result sn_property_set_text(const sn_scope *scope, const char *path, const char *text, sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(set_text(scope, path, text, error));
}

static sn_result get_numbers(const sn_scope *scope, const char *path, double *numbers, uint32_t capacity,
                             uint32_t *count, sn_error *error)
{
    request r;
    SN_TRY(begin(scope, path, &r, error));
    SN_REQUIRE(numbers, error);
    SN_REQUIRE(count, error);
    SN_TRY(sn_check_number("capacity", capacity, number_count(r.property), UINT32_MAX, "", error));
    SN_TRY(sn_path_visit(&r.scope, path, r.property, get_first, &r, error));
    memcpy(numbers, r.value.numbers, r.value.count * sizeof *numbers);
    *count = r.value.count;
    return SN_OK;
}

sn_result sn_property_get(const sn_scope *scope, const char *path, double *numbers, uint32_t capacity, uint32_t *count,
                          sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(get_numbers(scope, path, numbers, capacity, count, error));
}

static sn_result get_text(const sn_scope *scope, const char *path, char *text, size_t capacity, sn_error *error)
{
    request r;
    SN_TRY(begin(scope, path, &r, error));
    SN_TRY(sn_path_visit(&r.scope, path, r.property, get_first, &r, error));
    return sn_value_format(r.property, &r.value, text_factor(r.property, &r.value), text, capacity, error);
}

sn_result sn_property_get_text(const sn_scope *scope, const char *path, char *text, size_t capacity, sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(get_text(scope, path, text, capacity, error));
}
