#include "doll_file.h"

#include "failure.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FILE_BYTES (4u << 20)
#define MAX_LENGTH 1000.0

typedef struct doll_block {
    bench_doll doll;
    bench_body bodies[BENCH_MAX_BODIES];
    uint32_t file_order[BENCH_MAX_BODIES];
} doll_block;

/// What a message needs to say where a fault is.
typedef struct place {
    const char *body;
    sn_error *error;
} place;

static bool is_within(const json_t *value, double low, double high)
{
    return json_is_number(value) && json_number_value(value) >= low && json_number_value(value) <= high;
}

static bool read_number(place at, const json_t *object, const char *key, double low, double high, double *number)
{
    const json_t *value = json_object_get(object, key);
    *number = json_number_value(value);
    if (is_within(value, low, high))
        return true;
    if (json_is_number(value))
        return bench_fail(at.error, SN_ERROR_FORMAT, "body '%s': %s is %g; it must be from %g to %g", at.body, key,
                          *number, low, high);
    return bench_fail(at.error, SN_ERROR_FORMAT, "body '%s': %s is %s; it must be a number from %g to %g", at.body, key,
                      value ? "not a number" : "missing", low, high);
}

static bool read_numbers(place at, const json_t *object, const char *key, size_t count, double limit, double *numbers)
{
    const json_t *array = json_object_get(object, key);
    bool good = json_array_size(array) == count;
    for (size_t i = 0; i < count; i++) {
        good = good && is_within(json_array_get(array, i), -limit, limit);
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return good || bench_fail(at.error, SN_ERROR_FORMAT, "body '%s': %s must be a list of %zu numbers from %g to %g",
                              at.body, key, count, -limit, limit);
}

static bool read_vector(place at, const json_t *object, const char *key, bench_vec *vector)
{
    double v[3];
    bool good = read_numbers(at, object, key, 3, MAX_LENGTH, v);
    *vector = bench_v(v[0], v[1], v[2]);
    return good;
}

static bool read_range(place at, const json_t *object, const char *key, bench_joint *joint)
{
    double range[2];
    if (!read_numbers(at, object, key, 2, 360, range))
        return false;
    joint->low = range[0];
    joint->high = range[1];
    return (range[0] <= range[1] && range[1] - range[0] <= 360) ||
           bench_fail(at.error, SN_ERROR_FORMAT, "body '%s': %s is [%g, %g]; it must rise, by 360 at most", at.body,
                      key, range[0], range[1]);
}

static bool read_joint(place at, const json_t *object, bench_joint *joint)
{
    const char *type = json_string_value(json_object_get(object, "type"));
    if (!type || (strcmp(type, "ball") != 0 && strcmp(type, "hinge") != 0))
        return bench_fail(at.error, SN_ERROR_FORMAT, "body '%s' needs a joint whose type is \"ball\" or \"hinge\"",
                          at.body);
    joint->type = strcmp(type, "ball") == 0 ? BENCH_BALL : BENCH_HINGE;
    if (!read_vector(at, object, "anchor", &joint->anchor) || !read_vector(at, object, "axis", &joint->axis) ||
        !read_number(at, object, "friction_nm", 0, 1e9, &joint->friction))
        return false;
    double length = bench_length(joint->axis);
    if (length < 1e-9)
        return bench_fail(at.error, SN_ERROR_FORMAT, "body '%s': axis is zero; it must have a direction", at.body);
    joint->axis = bench_scale(joint->axis, 1 / length);
    if (joint->type == BENCH_HINGE)
        return read_range(at, object, "range_deg", joint);
    return read_number(at, object, "swing_deg", 0, 180, &joint->swing) && read_range(at, object, "twist_deg", joint);
}

static const char *name_of(const json_t *body)
{
    return json_string_value(json_object_get(body, "name"));
}

static bool read_body(const json_t *object, int32_t parent, bench_body *body, sn_error *error)
{
    place at = {name_of(object), error};
    (void)snprintf(body->name, sizeof body->name, "%s", at.body);
    body->parent = parent;
    const json_t *capsule = json_object_get(object, "capsule");
    if (!json_is_object(capsule))
        return bench_fail(error, SN_ERROR_FORMAT, "body '%s' needs a capsule, with a, b and radius", at.body);
    return read_vector(at, capsule, "a", &body->a) && read_vector(at, capsule, "b", &body->b) &&
           read_number(at, capsule, "radius", 1e-4, MAX_LENGTH, &body->radius) &&
           read_number(at, object, "mass", 1e-9, 1e9, &body->mass) &&
           (parent < 0 || read_joint(at, json_object_get(object, "joint"), &body->joint));
}

static bool check_names(const json_t *list, sn_error *error)
{
    const size_t longest = sizeof((bench_body *)NULL)->name - 1;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = name_of(json_array_get(list, i));
        if (!name || !*name || strlen(name) > longest)
            return bench_fail(error, SN_ERROR_FORMAT, "body %zu needs a name of 1 to %zu bytes", i + 1, longest);
        for (size_t j = 0; j < i; j++)
            if (strcmp(name, name_of(json_array_get(list, j))) == 0)
                return bench_fail(error, SN_ERROR_FORMAT, "two bodies are named '%s'", name);
    }
    return true;
}

/// The parent's place in the list, or -1 for a root.
static bool find_parent(const json_t *list, const json_t *body, int32_t *index, sn_error *error)
{
    const json_t *parent = json_object_get(body, "parent");
    *index = -1;
    if (!parent || json_is_null(parent))
        return true;
    if (!json_is_string(parent))
        return bench_fail(error, SN_ERROR_FORMAT, "body '%s': parent must be a name, or null", name_of(body));
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(name_of(json_array_get(list, i)), json_string_value(parent)) == 0)
            *index = (int32_t)i;
    return *index >= 0 || bench_fail(error, SN_ERROR_FORMAT, "body '%s': its parent, '%s', is not in the file",
                                     name_of(body), json_string_value(parent));
}

/// Takes bodies in the file's order, but each only after its parent.
static bool read_tree(const json_t *list, const int32_t *parents, doll_block *block, sn_error *error)
{
    size_t count = json_array_size(list);
    bool taken[BENCH_MAX_BODIES] = {false};
    for (uint32_t next = 0; next < count; next++) {
        size_t i = 0;
        while (i < count && (taken[i] || (parents[i] >= 0 && !taken[parents[i]])))
            i++;
        if (i == count)
            return bench_fail(error, SN_ERROR_FORMAT, "the bodies' parents form a loop; they must form a tree");
        const json_t *object = json_array_get(list, i);
        if (parents[i] < 0 && next > 0)
            return bench_fail(error, SN_ERROR_FORMAT, "neither '%s' nor '%s' has a parent; a doll has one root",
                              block->bodies[0].name, name_of(object));
        int32_t parent = parents[i] < 0 ? -1 : (int32_t)block->file_order[parents[i]];
        if (!read_body(object, parent, &block->bodies[next], error))
            return false;
        block->file_order[i] = next;
        taken[i] = true;
    }
    block->doll = (bench_doll){(uint32_t)count, block->bodies, block->file_order};
    return true;
}

static bool read_doll(const json_t *root, doll_block *block, sn_error *error)
{
    const json_t *list = json_object_get(root, "bodies");
    size_t count = json_array_size(list);
    if (count == 0 || count > BENCH_MAX_BODIES)
        return bench_fail(error, SN_ERROR_FORMAT, "\"bodies\" must be a list of 1 to %d bodies", BENCH_MAX_BODIES);
    if (!check_names(list, error))
        return false;
    int32_t parents[BENCH_MAX_BODIES] = {0};
    for (size_t i = 0; i < count; i++)
        if (!find_parent(list, json_array_get(list, i), &parents[i], error))
            return false;
    return read_tree(list, parents, block, error);
}

static json_t *parse(const char *text, size_t size, sn_error *error)
{
    if (size > MAX_FILE_BYTES) {
        bench_fail(error, SN_ERROR_FORMAT, "a doll file may have %u MB at most", MAX_FILE_BYTES >> 20);
        return NULL;
    }
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)) {
        bench_fail(error, SN_ERROR_FORMAT, "the file is UTF-16; save it as UTF-8");
        return NULL;
    }
    size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t fault;
    json_t *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        bench_fail(error, SN_ERROR_FORMAT, "line %d, column %d is not valid JSON: %s", fault.line, fault.column,
                   fault.text);
    return root;
}

bench_doll *bench_doll_parse(const char *text, size_t size, sn_error *error)
{
    json_t *root = parse(text, size, error);
    if (!root)
        return NULL;
    doll_block *block = calloc(1, sizeof *block);
    bool good = block ? read_doll(root, block, error) : bench_fail(error, SN_ERROR_MEMORY, "out of memory");
    json_decref(root);
    if (good && block)
        return &block->doll;
    free(block);
    return NULL;
}
