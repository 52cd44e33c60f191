#include "support/dolls.h"

static test_doll dropped_doll(sn_world *world)
{
    uint32_t seed = 1;
    test_doll doll = tumbling_doll(at(0, 0, 0), &seed);
    doll_add(&doll, world);
    return doll;
}

static sn_advance_report advance(sn_world *world, double time)
{
    sn_advance_report report = {.size = sizeof report};
    assert_ok(sn_world_advance(world, time, &report, NULL));
    return report;
}

static void a_step_of_no_time_changes_nothing_then_or_later(void **state)
{
    sn_world *world = *state, *twin = new_world();
    dropped_doll(world);
    dropped_doll(twin);
    for (int frame = 0; frame < 60; frame++) {
        assert_ok(sn_world_step(world, 0, NULL));
        assert_int_equal(world_hash(world), world_hash(twin));
        run_frames(world, 1);
        run_frames(twin, 1);
    }
    sn_world_destroy(twin);
}

static void steps_of_a_whole_second_do_not_explode(void **state)
{
    sn_world *world = *state;
    test_doll doll = dropped_doll(world);
    sn_ragdoll_info start = ragdoll_info(world, doll.id);
    for (int second = 1; second <= 6; second++) {
        assert_ok(sn_world_step(world, 1, NULL));
        sn_ragdoll_info now = ragdoll_info(world, doll.id);
        assert_below(now.kinetic_energy, start.kinetic_energy + DOLL_MASS * GRAVITY * (start.center.y - now.center.y));
        doll_errors errors = doll_measure(&doll);
        assert_below(errors.gap, MAX_GAP);
        assert_near(errors.sink, 0, 0.01);
        assert_below(errors.limit, 10);
    }
    assert_near(world_info(world).time, 6, 1e-12);
    assert_below(doll_run(&doll, 1).speed, AT_REST);
}

static void tiny_and_uneven_steps_leave_a_lying_doll_at_rest(void **state)
{
    set_setting(*state, sleep, false);
    test_doll doll = lying_doll(at(0, 0, 0));
    doll_add(&doll, *state);
    run_frames(*state, 180);
    const double steps[] = {1e-9, 1.0 / 30, 1e-4, FRAME, 1e-6, 0.05, 0.001};
    for (int i = 0; i < 28; i++)
        assert_ok(sn_world_step(*state, steps[i % 7], NULL));
    assert_below(doll_run(&doll, 10).speed, AT_REST);
}

static void a_fall_takes_the_same_path_at_any_frame_rate(void **state)
{
    test_doll reference = dropped_doll(*state);
    run_frames(*state, 90);
    const double rates[] = {30, 60, 144, 0}; // The last has uneven frames.
    uint32_t seed = 1;
    for (int i = 0; i < 4; i++) {
        test_doll doll = dropped_doll(new_world());
        double left = 1.5;
        while (left > 1e-12) {
            double frame = fmin(left, rates[i] > 0 ? 1 / rates[i] : random_between(&seed, 0.001f, 0.08f));
            advance(doll.world, frame);
            left -= frame;
        }
        assert_below(doll_distance(&doll, &reference, at(0, 0, 0)), 1e-5);
        sn_world_destroy(doll.world);
    }
}

static void poses_between_steps_neither_stutter_nor_lag(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    test_doll doll = standing_doll(at(0, 0, 0));
    sn_body_desc desc = ball_desc(at(0, 5, 0), 0.1f);
    doll.desc.velocity.x = desc.velocity.linear.x = 3;
    doll_add(&doll, world);
    sn_body_id ball = add_body(world, desc);
    uint32_t steps = 0;
    for (int frame = 1; frame <= 100; frame++) {
        steps += advance(world, 1.0 / 144).steps;
        assert_near(world_info(world).time, frame / 144.0, 1e-9);
        assert_near(body_info(world, ball).center.x, 3 * frame / 144.0, 1e-5);
        doll_measure(&doll);
        assert_near(doll.last[HEAD].center.x, 3 * frame / 144.0, 1e-5);
    }
    assert_int_equal(steps, 42);
}

static void joints_stay_shut_in_poses_between_steps(void **state)
{
    test_doll doll = dropped_doll(*state);
    for (int frame = 0; frame < 200; frame++) {
        advance(*state, 1.0 / 144);
        assert_below(doll_measure(&doll).gap, MAX_GAP);
    }
}

static void a_long_frame_is_capped_and_reported(void **state)
{
    sn_advance_report report = advance(*state, 5);
    assert_near(report.dropped, 4.9, 1e-9);
    assert_int_equal(report.steps, 6);
    assert_near(world_info(*state).time, 0.1, 1e-9);
    report = advance(*state, 0);
    assert_true(report.steps == 0 && report.dropped == 0);
}

static void a_kinematic_body_reaches_its_target_on_time_and_stops(void **state)
{
    sn_world *world = *state;
    sn_body_id box = add_box(world, SN_MOTION_KINEMATIC, at(0, 0, 0), sn_v3(1, 1, 1));
    const sn_transform target = {{4, -2, 0}, sn_quat_from_vector(sn_v3(0, 2, 0))};
    assert_ok(sn_body_set_target(world, box, &target, 1, NULL));
    run_frames(world, 15);
    sn_body_info info = body_info(world, box);
    assert_below(point_distance(info.center, at(1, -0.5, 0)), 1e-5);
    assert_near(sn_quat_to_vector(info.transform.rotation).y, 0.5, 1e-4);
    assert_below(sn_distance(info.velocity.linear, sn_v3(4, -2, 0)), 1e-4);
    run_frames(world, 60);
    info = body_info(world, box);
    assert_below(point_distance(info.center, target.position), 1e-6);
    assert_below(sn_length(turn_between(info.transform.rotation, target.rotation)), 1e-5);
    assert_true(sn_length(info.velocity.linear) == 0 && sn_length(info.velocity.angular) == 0);
}

static void a_target_whose_time_has_passed_is_reached_in_the_next_step(void **state)
{
    sn_body_id box = add_box(*state, SN_MOTION_KINEMATIC, at(0, 0, 0), sn_v3(1, 1, 1));
    run_frames(*state, 10);
    assert_ok(sn_body_set_target(*state, box, &(sn_transform){{1, 0, 0}, {0, 0, 0, 1}}, 0, NULL));
    run_frames(*state, 1);
    assert_near(body_info(*state, box).center.x, 1, 1e-6);
}

static void assert_pose_is(const test_doll *doll, const sn_transform expected[DOLL_PARTS])
{
    sn_transform pose[DOLL_PARTS];
    doll_get_pose(doll, pose);
    for (int i = 0; i < DOLL_PARTS; i++) {
        assert_below(point_distance(pose[i].position, expected[i].position), 1e-5);
        assert_below(sn_length(turn_between(pose[i].rotation, expected[i].rotation)), 0.01 * DEGREE);
    }
}

static void a_change_of_motion_between_steps_leaves_the_pose_where_it_is(void **state)
{
    sn_world *world = *state;
    test_doll doll = dropped_doll(world);
    const sn_motion motions[] = {SN_MOTION_KINEMATIC, SN_MOTION_DYNAMIC,   SN_MOTION_STATIC,
                                 SN_MOTION_DYNAMIC,   SN_MOTION_KINEMATIC, SN_MOTION_STATIC};
    for (size_t k = 0; k < sizeof motions / sizeof *motions; k++) {
        advance(world, 3.27 * FRAME);
        sn_transform before[DOLL_PARTS];
        doll_get_pose(&doll, before);
        assert_ok(sn_ragdoll_set_motion(world, doll.id, motions[k], NULL));
        assert_pose_is(&doll, before);
    }
}

static void a_pose_written_between_steps_survives_the_release(void **state)
{
    sn_world *world = *state;
    test_doll doll = dropped_doll(world);
    sn_transform pose[DOLL_PARTS];
    doll_get_pose(&doll, pose);
    assert_ok(sn_ragdoll_set_motion(world, doll.id, SN_MOTION_KINEMATIC, NULL));
    advance(world, 1.3 * FRAME);
    sn_velocity velocities[DOLL_PARTS];
    uint32_t seed = 2;
    for (int i = 0; i < DOLL_PARTS; i++) {
        velocities[i].linear = random_vector(&seed, 1);
        velocities[i].angular = random_vector(&seed, 10);
    }
    assert_ok(sn_ragdoll_set_pose(world, doll.id, pose, DOLL_PARTS, 0, velocities, NULL));
    assert_ok(sn_ragdoll_set_motion(world, doll.id, SN_MOTION_DYNAMIC, NULL));
    assert_pose_is(&doll, pose);
    assert_below(doll_run(&doll, 10).gap, MAX_GAP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        world_test(a_step_of_no_time_changes_nothing_then_or_later),
        world_test(steps_of_a_whole_second_do_not_explode),
        world_test(tiny_and_uneven_steps_leave_a_lying_doll_at_rest),
        world_test(a_fall_takes_the_same_path_at_any_frame_rate),
        world_test(poses_between_steps_neither_stutter_nor_lag),
        world_test(joints_stay_shut_in_poses_between_steps),
        world_test(a_change_of_motion_between_steps_leaves_the_pose_where_it_is),
        world_test(a_pose_written_between_steps_survives_the_release),
        world_test(a_long_frame_is_capped_and_reported),
        world_test(a_kinematic_body_reaches_its_target_on_time_and_stops),
        world_test(a_target_whose_time_has_passed_is_reached_in_the_next_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
