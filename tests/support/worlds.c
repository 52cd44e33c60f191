#include "support/worlds.h"

int world_setup(void **state)
{
    *state = new_world();
    return 0;
}

int world_teardown(void **state)
{
    sn_world_destroy(*state);
    return 0;
}

sn_world *new_world(void)
{
    sn_world *world = NULL;
    assert_ok(sn_world_create(NULL, &world, NULL));
    return world;
}

void make_empty_space(sn_world *world)
{
    set_setting(world, gravity, sn_v3(0, 0, 0));
    set_setting(world, ground, false);
    set_setting(world, sleep, false);
}

void run_frames(sn_world *world, int count)
{
    for (int i = 0; i < count; i++)
        assert_ok(sn_world_step(world, FRAME, NULL));
}

sn_world_settings world_settings(const sn_world *world)
{
    sn_world_settings settings = {.size = sizeof settings};
    assert_ok(sn_world_get_settings(world, &settings, NULL));
    return settings;
}

sn_world_info world_info(const sn_world *world)
{
    sn_world_info info = {.size = sizeof info};
    assert_ok(sn_world_get_info(world, &info, NULL));
    return info;
}

uint64_t world_hash(const sn_world *world)
{
    uint64_t hash = 0;
    assert_ok(sn_world_hash(world, &hash, NULL));
    return hash;
}

sn_body_info body_info(const sn_world *world, sn_body_id id)
{
    sn_body_info info = {.size = sizeof info};
    assert_ok(sn_body_get_info(world, id, &info, NULL));
    return info;
}

sn_ragdoll_info ragdoll_info(const sn_world *world, sn_ragdoll_id id)
{
    sn_ragdoll_info info = {.size = sizeof info};
    assert_ok(sn_ragdoll_get_info(world, id, &info, NULL));
    return info;
}

sn_pin_info pin_info(const sn_world *world, sn_pin_id id)
{
    sn_pin_info info = {.size = sizeof info};
    assert_ok(sn_pin_get_info(world, id, &info, NULL));
    return info;
}

sn_body_desc ball_desc(sn_point position, float radius)
{
    sn_body_desc desc;
    sn_body_defaults(&desc, sizeof desc);
    desc.shape = sn_shape_sphere(sn_v3(0, 0, 0), radius);
    desc.transform.position = position;
    return desc;
}

sn_body_desc box_desc(sn_point position, sn_vec3 size)
{
    sn_body_desc desc = ball_desc(position, 1);
    desc.shape = sn_shape_box(sn_v3(0, 0, 0), size);
    return desc;
}

sn_body_id add_body(sn_world *world, sn_body_desc desc)
{
    sn_body_id id = {0, 0};
    assert_ok(sn_body_create(world, &desc, &id, NULL));
    return id;
}

sn_body_id add_box(sn_world *world, sn_motion motion, sn_point position, sn_vec3 size)
{
    sn_body_desc desc = box_desc(position, size);
    desc.motion = motion;
    return add_body(world, desc);
}

sn_pin_id pin_together(sn_world *world, sn_body_id a, sn_body_id b, sn_point point)
{
    sn_pin_desc desc;
    sn_pin_defaults(&desc, sizeof desc);
    desc.body = a;
    desc.other = b;
    desc.point = point;
    sn_pin_id id = {0, 0};
    assert_ok(sn_pin_create(world, &desc, &id, NULL));
    return id;
}

sn_pin_id pin_to_world(sn_world *world, sn_body_id id, sn_point point)
{
    return pin_together(world, id, (sn_body_id){0, 0}, point);
}
