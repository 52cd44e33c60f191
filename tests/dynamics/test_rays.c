#include "support/dolls.h"

static sn_ray_desc make_ray(sn_point origin, sn_vec3 direction)
{
    sn_ray_desc ray;
    sn_ray_defaults(&ray, sizeof ray);
    ray.origin = origin;
    ray.direction = direction;
    return ray;
}

static sn_ray_hit cast(sn_world *world, sn_ray_desc ray)
{
    sn_ray_hit hit = {.size = sizeof hit};
    assert_ok(sn_world_cast_ray(world, &ray, &hit, NULL));
    return hit;
}

static void a_ray_hits_the_ground_where_there_is_one(void **state)
{
    set_setting(*state, ground_height, -1);
    sn_ray_desc ray = make_ray(at(0, 3, 0), sn_v3(6, -8, 0));
    sn_ray_hit hit = cast(*state, ray);
    assert_true(hit.hit && hit.body.slot == 0 && hit.body.generation == 0);
    assert_near(hit.distance, 5, 1e-5);
    assert_below(point_distance(hit.point, at(3, -1, 0)), 1e-5);
    assert_near(hit.normal.y, 1, 1e-6);
    set_setting(*state, ground, false);
    assert_false(cast(*state, ray).hit);
}

static void a_ray_finds_the_nearest_body_in_its_length_and_mask_far_from_the_origin(void **state)
{
    sn_world *world = *state;
    sn_body_id box = add_box(world, SN_MOTION_STATIC, at(5006, 1, 0), sn_v3(2, 2, 2));
    sn_body_desc desc = ball_desc(at(5003, 1.3, 0), 0.5f);
    desc.filter.layers = 2;
    sn_body_id ball = add_body(world, desc);
    sn_ray_desc ray = make_ray(at(5000, 1, 0), sn_v3(1, 0, 0));
    sn_ray_hit hit = cast(world, ray);
    assert_memory_equal(&hit.body, &ball, sizeof ball);
    assert_below(point_distance(hit.point, at(5002.6, 1, 0)), 1e-5);
    assert_below(sn_distance(hit.normal, sn_v3(-0.8f, -0.6f, 0)), 1e-4);
    ray.mask = 1;
    hit = cast(world, ray);
    assert_memory_equal(&hit.body, &box, sizeof box);
    assert_near(hit.distance, 5, 1e-5);
    ray.length = 4.9f;
    assert_false(cast(world, ray).hit);
}

static void a_ray_does_not_hit_the_shape_that_it_starts_in(void **state)
{
    add_body(*state, ball_desc(at(0, 2, 0), 0.5f));
    assert_near(cast(*state, make_ray(at(0, 2.2, 0), sn_v3(0, -1, 0))).distance, 2.2, 1e-5);
}

static void a_ray_names_the_part_that_it_hits_and_can_ignore_a_ragdoll(void **state)
{
    test_doll near = standing_doll(at(0, 0, 2)), far = standing_doll(at(0, 0, 5));
    doll_add(&near, *state);
    doll_add(&far, *state);
    sn_ray_desc ray = make_ray(at(-0.6, 1.44, 0), sn_v3(0, 0, 1));
    sn_ray_hit hit = cast(*state, ray);
    assert_memory_equal(&hit.ragdoll, &near.id, sizeof near.id);
    assert_int_equal(hit.part, FOREARM_R);
    assert_near(hit.distance, 1.96, 1e-4);
    ray.ignore = near.id;
    hit = cast(*state, ray);
    assert_memory_equal(&hit.ragdoll, &far.id, sizeof far.id);
}

static void a_ray_sees_bodies_fall_sleep_move_and_go(void **state)
{
    sn_world *world = *state;
    sn_body_id ball = add_body(world, ball_desc(at(0, 3, 0), 0.5f));
    sn_ray_desc down = make_ray(at(0, 10, 0), sn_v3(0, -1, 0)), level = make_ray(at(-5, 0.5, 0), sn_v3(1, 0, 0));
    assert_false(cast(world, level).hit);
    for (int i = 0; i < 20; i++) {
        run_frames(world, 10);
        assert_near(cast(world, down).point.y, body_info(world, ball).center.y + 0.5, 1e-4);
    }
    assert_near(cast(world, level).distance, 4.5, 1e-3);
    assert_ok(sn_body_set_transform(world, ball, &(sn_transform){{20, 0.5, 0}, {0, 0, 0, 1}}, NULL));
    assert_near(cast(world, level).distance, 24.5, 1e-3);
    assert_ok(sn_body_destroy(world, ball, NULL));
    assert_false(cast(world, level).hit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        world_test(a_ray_hits_the_ground_where_there_is_one),
        world_test(a_ray_finds_the_nearest_body_in_its_length_and_mask_far_from_the_origin),
        world_test(a_ray_does_not_hit_the_shape_that_it_starts_in),
        world_test(a_ray_names_the_part_that_it_hits_and_can_ignore_a_ragdoll),
        world_test(a_ray_sees_bodies_fall_sleep_move_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
