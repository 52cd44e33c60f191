// Objects' values, read and stored through the typed calls.
#include "scene/property_table.h"

#include "base/check.h"
#include "math/vector.h"

static bool is_whole(const sn_object *object)
{
    return (object->kind & (SN_OWNER_RAGDOLL | SN_OWNER_CHARACTER)) != 0;
}

static sn_result rig_height(const sn_character *character, float *height, sn_error *error)
{
    sn_character_info info = {.size = sizeof info};
    sn_rig_info rig = {.size = sizeof rig};
    SN_TRY(sn_character_get_info(character, &info, error));
    SN_TRY(sn_rig_get_info(info.rig, &rig, error));
    *height = rig.height;
    return SN_OK;
}

static float furthest(sn_range range)
{
    return sn_max(sn_abs(range.min), sn_abs(range.max));
}

sn_result sn_object_load(const sn_object *object, sn_object_state *state, sn_error *error)
{
    *state = (sn_object_state){.world.size = sizeof state->world,
                               .body.size = sizeof state->body,
                               .ragdoll = {.size = sizeof state->ragdoll, .scale = 1}};
    if (object->kind == SN_OWNER_WORLD)
        return sn_world_get_settings(object->world, &state->world, error);
    if (object->kind != SN_OWNER_BODY)
        SN_TRY(sn_ragdoll_get_info(object->world, object->ragdoll, &state->ragdoll, error));
    if (is_whole(object)) {
        state->mass = state->ragdoll.mass;
        state->body.motion = state->ragdoll.motion;
        if (object->character != NULL)
            SN_TRY(rig_height(object->character, &state->height, error));
        state->height *= state->ragdoll.scale;
        return SN_OK;
    }
    SN_TRY(sn_body_get_info(object->world, object->body, &state->body, error));
    state->mass = state->body.mass;
    state->swing = sn_max(furthest(state->body.joint.swing_y), furthest(state->body.joint.swing_z));
    return SN_OK;
}

sn_result sn_store_world(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_world_set_settings(object->world, &state->world, error);
}

sn_result sn_store_mass(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    if (!is_whole(object))
        return sn_body_set_mass(object->world, object->body, state->mass, error);
    float factor = state->mass / state->ragdoll.mass;
    for (uint32_t part = 0; part < state->ragdoll.part_count; part++) {
        sn_body_id body;
        sn_body_info info = {.size = sizeof info};
        SN_TRY(sn_ragdoll_get_part(object->world, object->ragdoll, part, &body, error));
        SN_TRY(sn_body_get_info(object->world, body, &info, error));
        SN_TRY(sn_body_set_mass(object->world, body, info.mass * factor, error));
        info.joint.friction *= factor;
        if (info.parent >= 0)
            SN_TRY(sn_body_set_joint(object->world, body, &info.joint, error));
    }
    return SN_OK;
}

sn_result sn_store_surface(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_body_set_surface(object->world, object->body, &state->body.surface, error);
}

sn_result sn_store_filter(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_body_set_filter(object->world, object->body, state->body.filter, error);
}

sn_result sn_store_shape(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_body_set_shape(object->world, object->body, &state->body.shape, error);
}

sn_result sn_store_motion(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    if (is_whole(object))
        return sn_ragdoll_set_motion(object->world, object->ragdoll, state->body.motion, error);
    return sn_body_set_motion(object->world, object->body, state->body.motion, error);
}

sn_result sn_store_transform(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_body_set_transform(object->world, object->body, &state->body.transform, error);
}

sn_result sn_store_velocity(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_body_set_velocity(object->world, object->body, &state->body.velocity, error);
}

sn_result sn_store_scale(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_ragdoll_set_scale(object->world, object->ragdoll, state->ragdoll.scale, error);
}

sn_result sn_store_height(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    float unscaled = 0;
    SN_TRY(rig_height(object->character, &unscaled, error));
    return sn_ragdoll_set_scale(object->world, object->ragdoll, state->height / unscaled, error);
}

sn_result sn_store_self_collision(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_ragdoll_set_self_collision(object->world, object->ragdoll, state->ragdoll.self_collision, error);
}

sn_result sn_store_joint(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    return sn_body_set_joint(object->world, object->body, &state->body.joint, error);
}

sn_result sn_store_swing(const sn_object *object, const sn_object_state *state, sn_error *error)
{
    sn_joint joint = state->body.joint;
    joint.swing_y = joint.swing_z = (sn_range){-state->swing, state->swing};
    return sn_body_set_joint(object->world, object->body, &joint, error);
}
