#include "support/dolls.h"

static const sn_vec3 table_size = {4, 1, 4};

static test_doll sleeping_doll(sn_world *world, double height)
{
    test_doll doll = lying_doll(at(0, height, 0));
    doll_add(&doll, world);
    run_frames(world, 240);
    assert_true(ragdoll_info(world, doll.id).asleep);
    return doll;
}

static void check_falls_to_the_ground(const test_doll *doll)
{
    run_frames(doll->world, 60);
    assert_below(ragdoll_info(doll->world, doll->id).center.y, 0.3);
}

static void a_sleeping_doll_is_not_simulated_and_does_not_move(void **state)
{
    test_doll doll = sleeping_doll(*state, 0);
    assert_true(doll_run(&doll, 10).speed == 0);
    assert_int_equal(world_info(*state).awake_body_count, 0);
    assert_int_equal(world_info(*state).body_substeps, 0);
}

static void nothing_sleeps_once_sleep_is_switched_off(void **state)
{
    sleeping_doll(*state, 0);
    set_setting(*state, sleep, false);
    run_frames(*state, 120);
    assert_int_equal(world_info(*state).awake_body_count, DOLL_PARTS);
}

static void an_impulse_wakes_the_doll_that_it_hits_and_no_other(void **state)
{
    test_doll other = lying_doll(at(5, 0, 0));
    doll_add(&other, *state);
    test_doll doll = sleeping_doll(*state, 0);
    sn_body_id hand = doll_part(&doll, HAND_L);
    assert_ok(sn_body_apply_impulse(*state, hand, sn_v3(0, 2, 0), body_info(*state, hand).center, NULL));
    assert_above(doll_run(&doll, 2).speed, 0.5);
    assert_true(ragdoll_info(*state, other.id).asleep);
}

static void a_fast_body_wakes_a_sleeper_in_time_to_push_it(void **state)
{
    sn_world *world = *state;
    sn_body_id sleeper = add_body(world, ball_desc(at(0, 0.5, 0), 0.5f));
    run_frames(world, 180);
    assert_true(body_info(world, sleeper).asleep);
    sn_body_desc bullet = ball_desc(at(-2.2, 0.5, 0), 0.1f);
    bullet.velocity.linear.x = 40;
    add_body(world, bullet);
    run_frames(world, 4);
    assert_near(body_info(world, sleeper).velocity.linear.x, 20, 1);
}

static void a_sleeper_falls_when_its_support_is_destroyed(void **state)
{
    sn_body_id table = add_box(*state, SN_MOTION_STATIC, at(0, 0.5, 0), table_size);
    test_doll doll = sleeping_doll(*state, 1);
    assert_ok(sn_body_destroy(*state, table, NULL));
    check_falls_to_the_ground(&doll);
}

static void a_sleeper_falls_when_its_support_is_moved_away(void **state)
{
    sn_body_id table = add_box(*state, SN_MOTION_STATIC, at(0, 0.5, 0), table_size);
    test_doll doll = sleeping_doll(*state, 1);
    assert_ok(sn_body_set_transform(*state, table, &(sn_transform){{20, 0.5, 0}, {0, 0, 0, 1}}, NULL));
    check_falls_to_the_ground(&doll);
}

static void a_sleeper_falls_when_its_support_stops_colliding(void **state)
{
    sn_body_id table = add_box(*state, SN_MOTION_STATIC, at(0, 0.5, 0), table_size);
    test_doll doll = sleeping_doll(*state, 1);
    assert_ok(sn_body_set_filter(*state, table, (sn_filter){1, 0}, NULL));
    check_falls_to_the_ground(&doll);
}

static void a_sleeper_falls_when_the_body_under_it_is_destroyed(void **state)
{
    sn_body_desc crate = box_desc(at(0, 0.5, 0), table_size);
    crate.mass = 100;
    sn_body_id id = add_body(*state, crate);
    test_doll doll = sleeping_doll(*state, 1);
    assert_ok(sn_body_destroy(*state, id, NULL));
    check_falls_to_the_ground(&doll);
}

static void a_sleeper_falls_when_the_ground_is_lowered(void **state)
{
    set_setting(*state, ground_height, 1);
    test_doll doll = sleeping_doll(*state, 1);
    set_setting(*state, ground_height, 0);
    check_falls_to_the_ground(&doll);
}

static void a_sleeper_wakes_when_gravity_turns(void **state)
{
    test_doll doll = sleeping_doll(*state, 0);
    set_setting(*state, gravity, sn_v3(0, 10, 0));
    run_frames(*state, 30);
    assert_near(ragdoll_info(*state, doll.id).velocity.y, 5, 0.1);
}

static void a_sleeper_falls_when_its_pin_is_destroyed(void **state)
{
    sn_world *world = *state;
    sn_body_id ball = add_body(world, ball_desc(at(0, 2, 0), 0.1f));
    sn_pin_id pin = pin_to_world(world, ball, at(0, 3, 0));
    run_frames(world, 180);
    assert_true(body_info(world, ball).asleep);
    assert_ok(sn_pin_destroy(world, pin, NULL));
    run_frames(world, 60);
    assert_near(body_info(world, ball).center.y, 0.1, 0.002);
}

static void a_kinematic_body_pushes_a_sleeper_along(void **state)
{
    sn_body_id blade = add_box(*state, SN_MOTION_KINEMATIC, at(-2, 0.4, 0), sn_v3(0.2f, 1, 6));
    test_doll doll = sleeping_doll(*state, 0);
    assert_ok(sn_body_set_velocity(*state, blade, &(sn_velocity){{2, 0, 0}, {0, 0, 0}}, NULL));
    run_frames(*state, 120);
    assert_above(ragdoll_info(*state, doll.id).center.x, 2.1);
}

static void a_slow_pendulum_does_not_sleep_at_the_top_of_its_swing(void **state)
{
    sn_world *world = *state;
    sn_body_id bob = add_body(world, ball_desc(at(0.2, 1, 0), 0.1f));
    pin_to_world(world, bob, at(0, 11, 0));
    run_frames(world, 600);
    assert_false(body_info(world, bob).asleep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        world_test(a_sleeping_doll_is_not_simulated_and_does_not_move),
        world_test(nothing_sleeps_once_sleep_is_switched_off),
        world_test(an_impulse_wakes_the_doll_that_it_hits_and_no_other),
        world_test(a_fast_body_wakes_a_sleeper_in_time_to_push_it),
        world_test(a_sleeper_falls_when_its_support_is_destroyed),
        world_test(a_sleeper_falls_when_its_support_is_moved_away),
        world_test(a_sleeper_falls_when_its_support_stops_colliding),
        world_test(a_sleeper_falls_when_the_body_under_it_is_destroyed),
        world_test(a_sleeper_falls_when_the_ground_is_lowered),
        world_test(a_sleeper_wakes_when_gravity_turns),
        world_test(a_sleeper_falls_when_its_pin_is_destroyed),
        world_test(a_kinematic_body_pushes_a_sleeper_along),
        world_test(a_slow_pendulum_does_not_sleep_at_the_top_of_its_swing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
