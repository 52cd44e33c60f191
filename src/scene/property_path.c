// From a path to the objects that it names.
#include "scene/property_table.h"

#include "base/check.h"
#include "base/memory.h"

#include <string.h>

typedef struct pattern {
    const char *start, *end;
} pattern;

typedef struct search {
    const sn_scope *scope;
    const sn_property *property;
    pattern object, part; ///< The part's start is NULL if the path has none.
    sn_object_visitor *visit;
    void *context;
    bool found_object, found_part, visited;
    const char *example; ///< The name of a ragdoll, then of a part, that the path could have had.
    bool bodiless;       ///< Whether it names a bone that has no body.
} search;

// The last dot, and the first slash before it, that no backslash hides. Either may be NULL.
static void find_marks(const char *path, const char **slash, const char **dot)
{
    *slash = *dot = NULL;
    for (const char *c = path; *c != '\0'; c++) {
        if (*c == '\\' && c[1] != '\0')
            c++;
        else if (*c == '.')
            *dot = c;
        else if (*c == '/' && *slash == NULL)
            *slash = c;
    }
    if (*dot == NULL || (*slash != NULL && *slash > *dot))
        *slash = *dot = NULL;
}

sn_result sn_path_property(const char *path, const sn_property **property, sn_error *error)
{
    SN_REQUIRE(path, error);
    const char *slash = NULL, *dot = NULL;
    find_marks(path, &slash, &dot);
    if (dot == NULL)
        return SN_FAIL(error, SN_ERROR_ARGUMENT,
                       "a path must be OBJECT.PROPERTY or OBJECT/BONE.PROPERTY, as world.gravity is");
    return sn_property_find(dot + 1, property, error);
}

// On a mismatch only the last star need take one more character, so the time is at most the product of the lengths.
static bool matches(pattern wanted, const char *name)
{
    const char *at = wanted.start, *after_star = NULL, *star_end = NULL;
    while (*name != '\0') {
        const char *literal = at < wanted.end && *at == '\\' ? at + 1 : at;
        if (at < wanted.end && *at == '*') {
            after_star = ++at;
            star_end = name;
        } else if (literal < wanted.end && *literal == *name) {
            at = literal + 1;
            name++;
        } else if (after_star != NULL) {
            at = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    while (at < wanted.end && *at == '*')
        at++;
    return at == wanted.end;
}

// The number in "#12", or -1 if the pattern is not of that form.
static int32_t index_in(pattern wanted)
{
    if (wanted.end - wanted.start < 2 || wanted.end - wanted.start > 10 || *wanted.start != '#')
        return -1;
    int32_t index = 0;
    for (const char *c = wanted.start + 1; c < wanted.end; c++) {
        if (*c < '0' || *c > '9')
            return -1;
        index = index * 10 + (*c - '0');
    }
    return index;
}

// `info` is the object's if it is a body or a part.
static sn_result offer(search *s, const sn_object *object, const sn_body_info *info, sn_error *error)
{
    const sn_property *property = s->property;
    if ((property->info.owners & object->kind) == 0 ||
        (property->shapes != 0 && info != NULL && (property->shapes >> info->shape.type & 1) == 0))
        return SN_OK;
    s->visited = true;
    return s->visit(s->context, object, error);
}

// Turns the index of a character's bone into that of its part, or -1, and notes a match with a bone without a body.
static sn_result search_bones(search *s, const sn_character *character, int32_t *index, sn_error *error)
{
    sn_character_info info = {.size = sizeof info};
    sn_rig_info rig = {.size = sizeof rig};
    SN_TRY(sn_character_get_info(character, &info, error));
    SN_TRY(sn_rig_get_info(info.rig, &rig, error));
    int32_t wanted = *index;
    *index = -1;
    for (uint32_t i = 0; i < rig.bone_count; i++) {
        sn_rig_bone_info bone = {.size = sizeof bone};
        SN_TRY(sn_rig_get_bone(info.rig, i, &bone, error));
        if (wanted >= 0 ? (int32_t)i != wanted : !matches(s->part, bone.name))
            continue;
        s->bodiless |= !bone.has_body;
        if (bone.has_body)
            *index = bone.part;
    }
    return SN_OK;
}

static sn_result search_parts(search *s, const sn_object *whole, uint32_t count, sn_error *error)
{
    bool all = s->part.start == NULL;
    int32_t index = all ? -1 : index_in(s->part);
    bool by_index = index >= 0;
    if (!all && whole->character != NULL)
        SN_TRY(search_bones(s, whole->character, &index, error));
    for (uint32_t i = 0; i < count; i++) {
        sn_object part = *whole;
        sn_body_info info = {.size = sizeof info};
        part.kind = i > 0 ? SN_OWNER_PART | SN_OWNER_JOINT : SN_OWNER_PART;
        SN_TRY(sn_ragdoll_get_part(part.world, part.ragdoll, i, &part.body, error));
        SN_TRY(sn_body_get_info(part.world, part.body, &info, error));
        s->example = info.name;
        if (!all && (by_index ? (int32_t)i != index : !matches(s->part, info.name)))
            continue;
        s->found_part = true;
        SN_TRY(offer(s, &part, &info, error));
    }
    return SN_OK;
}

static sn_result find_character(const sn_scope *scope, sn_object *object, sn_error *error)
{
    for (uint32_t i = 0; i < scope->character_count && object->character == NULL; i++) {
        sn_character_info info = {.size = sizeof info};
        SN_TRY(sn_character_get_info(scope->characters[i], &info, error));
        if (info.ragdoll.slot == object->ragdoll.slot && info.ragdoll.generation == object->ragdoll.generation) {
            object->character = scope->characters[i];
            object->kind = SN_OWNER_CHARACTER;
        }
    }
    return SN_OK;
}

static sn_result search_ragdoll(search *s, sn_ragdoll_id id, sn_error *error)
{
    sn_object object = {.world = s->scope->world, .kind = SN_OWNER_RAGDOLL, .ragdoll = id};
    sn_ragdoll_info info = {.size = sizeof info};
    SN_TRY(sn_ragdoll_get_info(object.world, id, &info, error));
    if (!matches(s->object, info.name)) {
        if (!s->found_object)
            s->example = info.name;
        return SN_OK;
    }
    s->found_object = true;
    SN_TRY(find_character(s->scope, &object, error));
    // A whole ragdoll stands for all of its parts, except for mass, which it has in total.
    uint32_t owners = s->property->info.owners;
    bool spreads = (owners & object.kind) != 0 && (owners & (SN_OWNER_PART | SN_OWNER_JOINT)) != 0 &&
                   s->property->store != sn_store_mass;
    if (s->part.start != NULL || spreads)
        return search_parts(s, &object, info.part_count, error);
    return offer(s, &object, NULL, error);
}

static sn_result search_ragdolls(search *s, sn_ragdoll_id *ids, uint32_t count, sn_error *error)
{
    SN_TRY(sn_world_list_ragdolls(s->scope->world, ids, count, &count, error));
    for (uint32_t i = 0; i < count; i++)
        SN_TRY(search_ragdoll(s, ids[i], error));
    return SN_OK;
}

static sn_result search_bodies(search *s, sn_body_id *ids, uint32_t count, sn_error *error)
{
    SN_TRY(sn_world_list_bodies(s->scope->world, ids, count, &count, error));
    for (uint32_t i = 0; i < count; i++) {
        sn_body_info info = {.size = sizeof info};
        SN_TRY(sn_body_get_info(s->scope->world, ids[i], &info, error));
        if (info.ragdoll.slot != 0 || info.ragdoll.generation != 0 || !matches(s->object, info.name))
            continue;
        s->found_object = true;
        SN_TRY(offer(s, &(sn_object){.world = s->scope->world, .kind = SN_OWNER_BODY, .body = ids[i]}, &info, error));
    }
    return SN_OK;
}

static sn_result search_world(search *s, sn_error *error)
{
    const sn_scope *scope = s->scope;
    if (s->part.start == NULL && matches(s->object, "world")) {
        s->found_object = true;
        SN_TRY(offer(s, &(sn_object){.world = scope->world, .kind = SN_OWNER_WORLD}, NULL, error));
        if (s->property->info.owners == SN_OWNER_WORLD)
            return SN_OK;
    }
    sn_world_info info = {.size = sizeof info};
    SN_TRY(sn_world_get_info(scope->world, &info, error));
    sn_body_id *bodies = sn_allocate(&scope->allocator, info.body_count, sizeof *bodies);
    sn_ragdoll_id *ragdolls = sn_allocate(&scope->allocator, info.ragdoll_count, sizeof *ragdolls);
    sn_result result = SN_OK;
    if (bodies == NULL || ragdolls == NULL)
        result = SN_FAIL_MEMORY(error);
    if (result == SN_OK && s->part.start == NULL)
        result = search_bodies(s, bodies, info.body_count, error);
    if (result == SN_OK)
        result = search_ragdolls(s, ragdolls, info.ragdoll_count, error);
    sn_release(&scope->allocator, ragdolls);
    sn_release(&scope->allocator, bodies);
    return result;
}

static sn_result explain_miss(const search *s, sn_error *error)
{
    bool lacks_part = s->found_object && s->part.start != NULL && !s->found_part;
    if (s->found_object && !lacks_part)
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "nothing that the path names has the property \"%s\"",
                       s->property->info.name);
    pattern missed = lacks_part ? s->part : s->object;
    int length = missed.end - missed.start < 80 ? (int)(missed.end - missed.start) : 80;
    const char *fault = lacks_part ? "no part matches" : "no object matches";
    if (lacks_part && s->bodiless)
        fault = "no body belongs to the bone";
    if (s->example == NULL || s->example[0] == '\0')
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "%s \"%.*s\"", fault, length, missed.start);
    return SN_FAIL(error, SN_ERROR_ARGUMENT, "%s \"%.*s\"; one that exists is \"%.80s\"", fault, length, missed.start,
                   s->example);
}

sn_result sn_path_visit(const sn_scope *scope, const char *path, const sn_property *property, sn_object_visitor *visit,
                        void *context, sn_error *error)
{
    const char *slash = NULL, *dot = NULL;
    find_marks(path, &slash, &dot);
    search s = {.scope = scope, .property = property, .object = {path, dot}, .visit = visit, .context = context};
    if (slash != NULL) {
        s.object.end = slash;
        s.part = (pattern){slash + 1, dot};
    }
    SN_TRY(search_world(&s, error));
    return s.visited ? SN_OK : explain_miss(&s, error);
}
