#include "support/dolls.h"

static void check_joints_stay_shut_against_a_post(test_doll doll)
{
    sn_world *world = new_world();
    sn_body_desc post = ball_desc(at(0.1, 0.6, 2), 1);
    post.shape = sn_shape_capsule(sn_v3(0, 0, 0), sn_v3(1, 0, 0), 0.05f);
    post.motion = SN_MOTION_STATIC;
    add_body(world, post);
    doll.desc.velocity = sn_v3(0, 0, 30);
    doll_add(&doll, world);
    assert_below(doll_run(&doll, 6).gap, MAX_GAP);
    assert_below(ragdoll_info(world, doll.id).velocity.z, 29.8); // The shin did catch.
    assert_below(doll_run(&doll, 120).gap, MAX_GAP);
    assert_below(sn_length(ragdoll_info(world, doll.id).velocity), 30);
    sn_world_destroy(world);
}

static void no_joint_opens_when_a_shin_catches_a_post(void **state)
{
    (void)state;
    check_joints_stay_shut_against_a_post(standing_doll(at(0, 0.3, 0)));
}

static void no_joint_opens_between_a_tenth_of_a_gram_and_100_kg(void **state)
{
    (void)state;
    const int light[] = {BELLY, FOOT_L, SHIN_L}, heavy[] = {PELVIS, SHIN_L, THIGH_L};
    for (int i = 0; i < 3; i++) {
        test_doll doll = standing_doll(at(0, 0.3, 0));
        doll.bodies[light[i]].mass = 1e-4;
        doll.bodies[heavy[i]].mass = 100;
        // The weightless shin stops nothing, so in that case the post must catch the thigh.
        doll.desc.transform.position.y = light[i] == SHIN_L ? 0.05 : 0.3;
        check_joints_stay_shut_against_a_post(doll);
    }
}

static sn_quat rotation_at_joint(const test_doll *doll, uint32_t part)
{
    sn_transform pose[DOLL_PARTS];
    doll_get_pose(doll, pose);
    return sn_quat_mul(sn_quat_conjugate(pose[doll->bodies[part].parent].rotation), pose[part].rotation);
}

static void a_joint_outside_its_limit_eases_back_and_stops(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    const struct {
        uint32_t part;
        sn_vec3 degrees;
    } bends[] = {{SHIN_L, {-30, 0, 0}},
                 {SHIN_L, {0, 0, 30}},
                 {HAND_L, {0, 0, 90}},
                 {UPPER_ARM_R, {90, 0, 0}},
                 {BELLY, {60, 0, 0}}};
    for (size_t i = 0; i < sizeof bends / sizeof *bends; i++) {
        test_doll doll = standing_doll(at(0, 0, 0));
        doll_add(&doll, world);
        doll_bend(&doll, bends[i].part, sn_scale(bends[i].degrees, DEGREE));
        assert_near(doll_measure(&doll).limit, 30, 0.01);
        sn_point center = ragdoll_info(world, doll.id).center;
        for (int frame = 0; frame < 60; frame++) {
            sn_quat before = rotation_at_joint(&doll, bends[i].part);
            run_frames(world, 1);
            assert_below(sn_length(turn_between(before, rotation_at_joint(&doll, bends[i].part))) / DEGREE, 3);
            assert_below(point_distance(ragdoll_info(world, doll.id).center, center), 0.001);
        }
        doll_errors after = doll_run(&doll, 10);
        assert_below(after.limit, 0.5);
        assert_below(after.speed, AT_REST);
        assert_ok(sn_ragdoll_destroy(world, doll.id, NULL));
    }
}

static void q_and_minus_q_give_the_same_fall(void **state)
{
    uint32_t seed = 3;
    test_doll doll = tumbling_doll(at(0, 0, 0), &seed), twin = doll;
    twin.desc.transform.rotation = sn_quat_scale(doll.desc.transform.rotation, -1);
    doll_add(&doll, *state);
    doll_add(&twin, new_world());
    for (int round = 0; round < 2; round++) {
        run_frames(doll.world, 45);
        run_frames(twin.world, 45);
        assert_below(doll_distance(&doll, &twin, at(0, 0, 0)), 1e-6);
        sn_transform pose[DOLL_PARTS];
        doll_get_pose(&doll, pose);
        assert_ok(sn_ragdoll_set_pose(doll.world, doll.id, pose, DOLL_PARTS, 0, NULL, NULL));
        for (int i = 0; i < DOLL_PARTS; i += 2)
            pose[i].rotation = sn_quat_scale(pose[i].rotation, -1);
        assert_ok(sn_ragdoll_set_pose(twin.world, twin.id, pose, DOLL_PARTS, 0, NULL, NULL));
    }
    sn_world_destroy(twin.world);
}

static void any_pose_reads_back_as_it_was_written(void **state)
{
    test_doll doll = standing_doll(at(0, 0, 0));
    doll_add(&doll, *state);
    struct {
        sn_transform transform;
        int mark;
    } written[DOLL_PARTS], read[DOLL_PARTS];
    uint32_t seed = 4;
    for (int i = 0; i < DOLL_PARTS; i++) {
        written[i].transform.position = sn_point_add(at(5000, 10, -5000), random_vector(&seed, 1));
        written[i].transform.rotation = random_rotation(&seed);
        read[i].mark = i;
    }
    assert_ok(sn_ragdoll_set_pose(doll.world, doll.id, &written->transform, DOLL_PARTS, sizeof *written, NULL, NULL));
    assert_ok(sn_ragdoll_get_pose(doll.world, doll.id, &read->transform, DOLL_PARTS, sizeof *read, NULL));
    for (int i = 0; i < DOLL_PARTS; i++) {
        assert_below(point_distance(read[i].transform.position, written[i].transform.position), 1e-5);
        assert_below(sn_length(turn_between(read[i].transform.rotation, written[i].transform.rotation)), 0.01 * DEGREE);
        assert_int_equal(read[i].mark, i);
    }
}

static void a_move_of_a_kilometre_adds_no_velocity(void **state)
{
    uint32_t seed = 5;
    test_doll doll = tumbling_doll(at(0, 20, 0), &seed), twin = doll;
    doll_add(&doll, *state);
    doll_add(&twin, new_world());
    run_frames(doll.world, 10);
    run_frames(twin.world, 10);
    assert_ok(sn_ragdoll_translate(doll.world, doll.id, at(1000, 0, 0), NULL));
    run_frames(doll.world, 10);
    run_frames(twin.world, 10);
    assert_below(doll_distance(&doll, &twin, at(1000, 0, 0)), 1e-5);
    assert_below(sn_distance(ragdoll_info(doll.world, doll.id).velocity, ragdoll_info(twin.world, twin.id).velocity),
                 1e-4);
    sn_world_destroy(twin.world);
}

static void a_fall_five_kilometres_out_is_the_same_as_at_the_origin(void **state)
{
    const sn_point far = {3000, 0, -4000};
    uint32_t seed = 6, same_seed = 6;
    test_doll doll = tumbling_doll(far, &seed), twin = tumbling_doll(at(0, 0, 0), &same_seed);
    doll_add(&doll, *state);
    doll_add(&twin, *state);
    assert_below(doll_run(&doll, 60).gap, MAX_GAP);
    assert_below(doll_distance(&doll, &twin, far), 0.001);
}

static void a_millimetre_a_second_still_moves_things_five_kilometres_out(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    test_doll doll = standing_doll(at(5000, 0, 0));
    sn_body_desc ball = ball_desc(at(5000, 0, 10), 0.1f);
    doll.desc.velocity = ball.velocity.linear = sn_v3(0.001f, 0, 0);
    doll_add(&doll, world);
    sn_body_id id = add_body(world, ball);
    run_frames(world, 120);
    assert_near(body_info(world, id).center.x - 5000, 0.002, 2e-5);
    assert_near(ragdoll_info(world, doll.id).center.x - 5000, 0.002, 2e-5);
}

static void mass_grows_with_the_cube_of_the_scale_about_a_still_centre(void **state)
{
    sn_world *world = *state;
    test_doll doll = standing_doll(at(0, 5, 0));
    doll_add(&doll, world);
    sn_ragdoll_info before = ragdoll_info(world, doll.id);
    float reach = point_distance(body_info(world, doll_part(&doll, HAND_L)).center, before.center);
    assert_near(before.mass, DOLL_MASS, 1e-3);
    assert_ok(sn_ragdoll_set_scale(world, doll.id, 2, NULL));
    sn_ragdoll_info after = ragdoll_info(world, doll.id);
    assert_near(after.mass, 8 * DOLL_MASS, 1e-2);
    assert_below(point_distance(after.center, before.center), 1e-5);
    assert_near(point_distance(body_info(world, doll_part(&doll, HAND_L)).center, after.center), 2 * reach, 1e-5);
}

static void dolls_of_16_mm_and_18_m_fall_and_settle(void **state)
{
    const float scales[] = {0.016f / 1.8f, 10};
    set_setting(*state, sleep, false);
    for (int i = 0; i < 2; i++) {
        test_doll doll = standing_doll(at(0, 0.3 * scales[i], 0));
        doll.desc.scale = scales[i];
        doll.desc.transform.rotation = sn_quat_from_vector(sn_v3(0.5f, 0, 0.2f));
        doll_add(&doll, *state);
        // Times grow with the root of the scale, and so do speeds.
        assert_below(doll_run(&doll, scales[i] > 1 ? 950 : 300).gap, MAX_GAP * scales[i]);
        doll_errors end = doll_run(&doll, 10);
        assert_below(end.speed, AT_REST * sqrtf(scales[i]));
        assert_near(end.sink / scales[i], 0, 0.005);
        assert_below(end.limit, 2);
        assert_below(ragdoll_info(*state, doll.id).center.y / scales[i], 0.5);
        assert_ok(sn_ragdoll_destroy(*state, doll.id, NULL));
    }
}

static void a_kinematic_ragdoll_follows_its_target_and_keeps_that_speed_when_let_go(void **state)
{
    sn_world *world = *state;
    test_doll doll = standing_doll(at(0, 5, 0));
    doll.desc.motion = SN_MOTION_KINEMATIC;
    doll_add(&doll, world);
    sn_point start = ragdoll_info(world, doll.id).center;
    sn_transform target[DOLL_PARTS];
    for (int i = 0; i < DOLL_PARTS; i++)
        target[i] = (sn_transform){{3, 5, 0}, {0, 0, 0, 1}};
    assert_ok(sn_ragdoll_set_target(world, doll.id, target, DOLL_PARTS, 0, 1, NULL));
    run_frames(world, 30);
    assert_below(point_distance(ragdoll_info(world, doll.id).center, sn_point_add(start, sn_v3(1.5f, 0, 0))), 1e-4);
    assert_ok(sn_ragdoll_set_motion(world, doll.id, SN_MOTION_DYNAMIC, NULL));
    run_frames(world, 6);
    sn_velocity velocities[DOLL_PARTS];
    assert_ok(sn_ragdoll_get_velocities(world, doll.id, velocities, DOLL_PARTS, 0, NULL));
    for (int i = 0; i < DOLL_PARTS; i++)
        assert_below(sn_distance(velocities[i].linear, sn_v3(3, -0.981f, 0)), 0.001);
}

static void a_static_ragdoll_stays_where_it_is_put(void **state)
{
    uint32_t seed = 7;
    test_doll doll = tumbling_doll(at(0, 0, 0), &seed);
    doll_add(&doll, *state);
    run_frames(*state, 30);
    assert_ok(sn_ragdoll_set_motion(*state, doll.id, SN_MOTION_STATIC, NULL));
    assert_below(doll_run(&doll, 30).speed, 1e-5);
}

static void a_chain_of_the_most_parts_falls_whole(void **state)
{
    sn_world *world = *state;
    static sn_part_desc parts[SN_MAX_PARTS];
    static sn_transform pose[SN_MAX_PARTS];
    for (int i = 0; i < SN_MAX_PARTS; i++) {
        sn_part_defaults(&parts[i], sizeof *parts);
        parts[i].parent = i - 1;
        parts[i].joint.anchor = sn_v3(0.05f * (float)i, 0, 0);
        parts[i].shape = sn_shape_sphere(sn_add(parts[i].joint.anchor, sn_v3(0.025f, 0, 0)), 0.02f);
    }
    sn_ragdoll_desc desc;
    sn_ragdoll_defaults(&desc, sizeof desc);
    desc.parts = parts;
    desc.part_count = SN_MAX_PARTS;
    desc.transform.position.y = 0.1;
    sn_ragdoll_id id;
    assert_ok(sn_ragdoll_create(world, &desc, &id, NULL));
    run_frames(world, 20);
    assert_ok(sn_ragdoll_get_pose(world, id, pose, SN_MAX_PARTS, 0, NULL));
    for (int i = 1; i < SN_MAX_PARTS; i++) {
        sn_point anchor = sn_transform_point(&pose[i], parts[i].joint.anchor);
        assert_below(point_distance(anchor, sn_transform_point(&pose[i - 1], parts[i].joint.anchor)), MAX_GAP);
        assert_near(anchor.y, 0.02, 0.005);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_joint_opens_when_a_shin_catches_a_post),
        cmocka_unit_test(no_joint_opens_between_a_tenth_of_a_gram_and_100_kg),
        world_test(a_joint_outside_its_limit_eases_back_and_stops),
        world_test(q_and_minus_q_give_the_same_fall),
        world_test(any_pose_reads_back_as_it_was_written),
        world_test(a_move_of_a_kilometre_adds_no_velocity),
        world_test(a_fall_five_kilometres_out_is_the_same_as_at_the_origin),
        world_test(a_millimetre_a_second_still_moves_things_five_kilometres_out),
        world_test(mass_grows_with_the_cube_of_the_scale_about_a_still_centre),
        world_test(dolls_of_16_mm_and_18_m_fall_and_settle),
        world_test(a_kinematic_ragdoll_follows_its_target_and_keeps_that_speed_when_let_go),
        world_test(a_static_ragdoll_stays_where_it_is_put),
        world_test(a_chain_of_the_most_parts_falls_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
