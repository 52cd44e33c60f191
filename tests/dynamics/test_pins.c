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

static double energy_of(const test_doll *doll, sn_body_id ball)
{
    sn_ragdoll_info whole = ragdoll_info(doll->world, doll->id);
    sn_body_info load = body_info(doll->world, ball);
    sn_velocity v = load.velocity;
    double turning = 0.2 * load.shape.radius * load.shape.radius * sn_dot(v.angular, v.angular);
    return whole.kinetic_energy + whole.mass * GRAVITY * whole.center.y +
           load.mass * (GRAVITY * load.center.y + 0.5 * sn_dot(v.linear, v.linear) + turning);
}

static void a_doll_that_swings_with_a_load_on_its_foot_only_loses_energy(void **state)
{
    (void)state;
    const float masses[] = {0.1f, 20, 200};
    for (int i = 0; i < 3; i++) {
        sn_world *world = new_world();
        test_doll doll = standing_doll(at(0, 3, 0));
        doll_add(&doll, world);
        sn_body_desc desc = ball_desc(at(-0.1, 2.74, -0.03), 0.15f);
        desc.mass = masses[i];
        desc.filter.mask = 0;
        sn_body_id ball = add_body(world, desc);
        pin_to_world(world, doll_part(&doll, HAND_L), at(0.88, 4.44, 0));
        pin_together(world, doll_part(&doll, FOOT_R), ball, at(-0.1, 3.04, -0.03));
        double least = energy_of(&doll, ball), ripple = 0.05 * (DOLL_MASS + masses[i]) * GRAVITY; // A lift of 5 cm.
        for (int frame = 0; frame < 600; frame++) {
            run_frames(world, 1);
            assert_below(energy_of(&doll, ball), least + ripple);
            least = fmin(least, energy_of(&doll, ball));
        }
        sn_world_destroy(world);
    }
}

static void a_pin_with_a_limit_holds_a_lesser_weight_and_lets_a_greater_fall(void **state)
{
    sn_body_id balls[2];
    for (int i = 0; i < 2; i++) {
        sn_pin_desc desc;
        sn_pin_defaults(&desc, sizeof desc);
        desc.point = at(2 * i, 9, 0);
        desc.body = balls[i] = add_body(*state, ball_desc(desc.point, 0.1f));
        desc.max_force = (float)GRAVITY * (i == 0 ? 1.5f : 0.5f);
        sn_pin_id pin;
        assert_ok(sn_pin_create(*state, &desc, &pin, NULL));
    }
    run_frames(*state, 60);
    assert_near(body_info(*state, balls[0]).center.y, 9, 0.001);
    assert_near(body_info(*state, balls[1]).velocity.linear.y / (-0.5 * GRAVITY), 1, 0.05);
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
        cmocka_unit_test(a_doll_that_swings_with_a_load_on_its_foot_only_loses_energy),
        world_test(a_pin_with_a_limit_holds_a_lesser_weight_and_lets_a_greater_fall),
        world_test(pins_in_a_chain_report_the_weight_below_them),
        world_test(a_pin_between_two_bodies_keeps_their_momentum),
        world_test(a_pin_lifts_a_doll_to_its_target_on_time),
        world_test(a_pin_on_a_kinematic_body_is_carried_by_it),
        world_test(a_pin_closes_a_loop_within_one_doll),
        world_test(a_pin_goes_with_either_of_its_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
