#include "support/dolls.h"

static float pin_gap(const sn_world *world, sn_pin_id pin)
{
    sn_pin_info info = pin_info(world, pin);
    return point_distance(info.point, info.other_point);
}

static void pins_in_a_chain_report_the_weight_below_them(void **state)
{
    sn_world *world = *state;
    sn_body_desc weight = ball_desc(at(0, 1, 0), 0.1f);
    weight.mass = 20;
    sn_body_id upper = add_body(world, ball_desc(at(0, 2, 0), 0.1f)), lower = add_body(world, weight);
    sn_pin_id top = pin_to_world(world, upper, at(0, 2.5, 0)),
              middle = pin_together(world, lower, upper, at(0, 1.5, 0));
    run_frames(world, 120);
    assert_near(pin_info(world, top).force.y / (21 * GRAVITY), 1, 0.01);
    assert_near(pin_info(world, middle).force.y / (20 * GRAVITY), 1, 0.01);
    assert_near(body_info(world, lower).center.y, 1, 0.001);
}

static void a_pin_between_two_bodies_keeps_their_momentum(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    sn_body_desc moving = ball_desc(at(1, 0, 0), 0.3f);
    moving.velocity.linear.z = 4;
    sn_body_id a = add_body(world, moving), b = add_body(world, ball_desc(at(0, 0, 0), 0.3f));
    sn_pin_id pin = pin_together(world, a, b, at(0.5, 0, 0));
    for (int frame = 0; frame < 180; frame++) {
        run_frames(world, 1);
        assert_below(pin_gap(world, pin), 0.001);
    }
    sn_vec3 momentum = sn_add(body_info(world, a).velocity.linear, body_info(world, b).velocity.linear);
    assert_below(sn_distance(momentum, sn_v3(0, 0, 4)), 0.004);
}

static void a_pin_lifts_a_doll_to_its_target_on_time(void **state)
{
    sn_world *world = *state;
    test_doll doll = standing_doll(at(0, 0, 0));
    doll_add(&doll, world);
    sn_pin_id pin = pin_to_world(world, doll_part(&doll, HAND_L), at(0.88, 1.44, 0));
    assert_ok(sn_pin_set_target(world, pin, at(2.88, 3.44, 0), 2, NULL));
    assert_below(doll_run(&doll, 60).gap, MAX_GAP);
    assert_below(point_distance(pin_info(world, pin).point, at(1.88, 2.44, 0)), 0.001);
    assert_below(doll_run(&doll, 90).gap, MAX_GAP);
    assert_below(point_distance(pin_info(world, pin).point, at(2.88, 3.44, 0)), 0.001);
}

static void a_pin_on_a_kinematic_body_is_carried_by_it(void **state)
{
    sn_world *world = *state;
    sn_body_id crane = add_box(world, SN_MOTION_KINEMATIC, at(0, 5, 0), sn_v3(1, 1, 1));
    sn_pin_id pin = pin_together(world, add_body(world, ball_desc(at(0, 3, 0), 0.2f)), crane, at(0, 4, 0));
    assert_ok(sn_body_set_velocity(world, crane, &(sn_velocity){{1, 0, 0}, {0, 0, 0}}, NULL));
    run_frames(world, 120);
    assert_below(point_distance(pin_info(world, pin).point, at(2, 4, 0)), 0.001);
}

static void a_pin_closes_a_loop_within_one_doll(void **state)
{
    uint32_t seed = 1;
    test_doll doll = tumbling_doll(at(0, 0, 0), &seed);
    doll_add(&doll, *state);
    sn_point between = sn_transform_point(&doll.desc.transform, sn_v3(0, 0.08f, 0));
    sn_pin_id pin = pin_together(*state, doll_part(&doll, FOOT_L), doll_part(&doll, FOOT_R), between);
    assert_below(doll_run(&doll, 300).gap, MAX_GAP);
    assert_below(pin_gap(*state, pin), 0.001);
    assert_below(doll_run(&doll, 10).speed, AT_REST);
}

static void a_pin_goes_with_either_of_its_bodies(void **state)
{
    sn_world *world = *state;
    test_doll doll = standing_doll(at(0, 0, 0));
    doll_add(&doll, world);
    sn_body_id held = add_body(world, ball_desc(at(1.1, 1.44, 0), 0.1f));
    sn_body_id other = add_body(world, ball_desc(at(1.5, 1.44, 0), 0.1f));
    sn_pin_id grip = pin_together(world, held, doll_part(&doll, HAND_L), at(0.9, 1.44, 0));
    sn_pin_id link = pin_together(world, other, held, at(1.3, 1.44, 0));
    run_frames(world, 5);
    assert_ok(sn_ragdoll_destroy(world, doll.id, NULL));
    assert_ok(sn_body_destroy(world, other, NULL));
    assert_int_equal(sn_pin_destroy(world, grip, NULL), SN_ERROR_STALE_ID);
    assert_int_equal(sn_pin_destroy(world, link, NULL), SN_ERROR_STALE_ID);
    run_frames(world, 90);
    assert_near(body_info(world, held).center.y, 0.1, 0.002);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        world_test(pins_in_a_chain_report_the_weight_below_them),
        world_test(a_pin_between_two_bodies_keeps_their_momentum),
        world_test(a_pin_lifts_a_doll_to_its_target_on_time),
        world_test(a_pin_on_a_kinematic_body_is_carried_by_it),
        world_test(a_pin_closes_a_loop_within_one_doll),
        world_test(a_pin_goes_with_either_of_its_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
