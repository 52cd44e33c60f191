// What is conserved when nothing touches.
#include "support/dolls.h"

static void set_spinning(const test_doll *doll, sn_vec3 linear, sn_vec3 angular)
{
    sn_transform pose[DOLL_PARTS];
    sn_velocity velocities[DOLL_PARTS];
    doll_get_pose(doll, pose);
    sn_point center = ragdoll_info(doll->world, doll->id).center;
    for (uint32_t i = 0; i < DOLL_PARTS; i++) {
        sn_vec3 arm = sn_point_sub(body_info(doll->world, doll_part(doll, i)).center, center);
        velocities[i] = (sn_velocity){sn_add(linear, sn_cross(angular, arm)), angular};
    }
    assert_ok(sn_ragdoll_set_pose(doll->world, doll->id, pose, DOLL_PARTS, 0, velocities, NULL));
}

/// The kinetic energy apart from that of the centre of mass, which would hide a change in it.
static double inner_energy(const sn_ragdoll_info *info)
{
    return info->kinetic_energy - 0.5 * info->mass * sn_dot(info->velocity, info->velocity);
}

/// Flies for 10 s and returns the share of the inner energy that is left.
static double check_free_flight(test_doll doll, sn_world *world, sn_vec3 spin)
{
    const sn_vec3 velocity = {1, 0.5f, -0.7f};
    make_empty_space(world);
    doll_add(&doll, world);
    set_spinning(&doll, velocity, spin);
    const sn_ragdoll_info start = ragdoll_info(world, doll.id);
    sn_ragdoll_info now = start;
    for (int frame = 1; frame <= 600; frame++) {
        run_frames(world, 1);
        now = ragdoll_info(world, doll.id);
        sn_point on_line = sn_point_add(start.center, sn_scale(velocity, (float)(frame * FRAME)));
        assert_below(point_distance(now.center, on_line), 0.001);
        assert_below(sn_distance(now.velocity, velocity) / sn_length(velocity), 1e-4);
        assert_below(sn_distance(now.angular_momentum, start.angular_momentum) / sn_length(start.angular_momentum),
                     0.01);
        assert_below(inner_energy(&now) / inner_energy(&start), 1.002);
    }
    assert_ok(sn_ragdoll_destroy(world, doll.id, NULL));
    return inner_energy(&now) / inner_energy(&start);
}

static void a_tumbling_doll_keeps_its_momenta_and_gains_no_energy(void **state)
{
    assert_below(check_free_flight(standing_doll(at(0, 0, 0)), *state, sn_v3(2, 3, 1)), 1.001);
    assert_below(check_free_flight(standing_doll(at(0, 0, 0)), *state, sn_v3(8, -5, 3)), 1.001);
}

static void a_doll_with_free_joints_keeps_its_energy(void **state)
{
    test_doll doll = standing_doll(at(0, 0, 0));
    doll.desc.self_collision = false;
    for (int i = 1; i < DOLL_PARTS; i++) {
        bench_joint *joint = &doll.bodies[i].joint;
        *joint = (bench_joint){joint->type, joint->anchor, joint->axis, 180, -180, 180, 0};
    }
    for (int faster = 1; faster <= 8; faster *= 2)
        assert_between(check_free_flight(doll, *state, sn_scale(sn_v3(1, 2, 0.5f), (float)faster)), 0.95, 1.001);
}

static void a_ragdoll_reports_the_momentum_and_energy_of_its_parts(void **state)
{
    sn_part_desc parts[2];
    for (int i = 0; i < 2; i++) {
        sn_part_defaults(&parts[i], sizeof *parts);
        parts[i].parent = i - 1;
        parts[i].mass = 2;
        parts[i].shape = sn_shape_sphere(sn_v3(i ? 1 : -1, 0, 0), 0.5f);
    }
    sn_ragdoll_desc desc;
    sn_ragdoll_defaults(&desc, sizeof desc);
    desc.parts = parts;
    desc.part_count = 2;
    sn_ragdoll_id id;
    assert_ok(sn_ragdoll_create(*state, &desc, &id, NULL));
    const sn_transform pose[2] = {desc.transform, desc.transform};
    const sn_velocity velocities[2] = {{{1, -3, 0}, {0, 0, 3}}, {{1, 3, 0}, {0, 0, 3}}};
    assert_ok(sn_ragdoll_set_pose(*state, id, pose, 2, 0, velocities, NULL));
    sn_ragdoll_info info = ragdoll_info(*state, id);
    const float inertia = 4 * (1 + 0.4f * 0.25f);
    assert_below(sn_distance(info.velocity, sn_v3(1, 0, 0)), 1e-5);
    assert_below(sn_distance(info.angular_momentum, sn_v3(0, 0, 3 * inertia)), 1e-4);
    assert_near(info.kinetic_energy, 2 + 4.5 * inertia, 1e-4);
}

static void a_box_spun_about_its_middle_axis_flips_and_keeps_its_momentum(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    sn_body_desc desc = box_desc(at(0, 0, 0), sn_v3(0.1f, 0.4f, 0.8f));
    desc.velocity.angular = sn_v3(0.1f, 5, 0);
    sn_body_id box = add_body(world, desc);
    const sn_vec3 inertia = {0.8f / 12, 0.65f / 12, 0.17f / 12}, momentum = sn_mul(inertia, desc.velocity.angular);
    float lowest = 1;
    for (int frame = 0; frame < 600; frame++) {
        run_frames(world, 1);
        sn_body_info info = body_info(world, box);
        sn_quat q = info.transform.rotation;
        sn_vec3 now = sn_rotate(q, sn_mul(inertia, sn_unrotate(q, info.velocity.angular)));
        assert_below(sn_distance(now, momentum) / sn_length(momentum), 0.01);
        assert_between(sn_dot(now, info.velocity.angular) / sn_dot(momentum, desc.velocity.angular), 0.95, 1.01);
        lowest = sn_min(lowest, sn_rotate(q, sn_v3(0, 1, 0)).y);
    }
    assert_below(lowest, -0.9);
}

static void bodies_and_dolls_fall_freely_at_g(void **state)
{
    sn_world *world = *state;
    sn_body_id ball = add_body(world, ball_desc(at(5, 100, 0), 0.1f));
    test_doll doll = standing_doll(at(0, 100, 0)), twin = doll;
    doll_add(&doll, world);
    run_frames(world, 120);
    double fallen = 100 - body_info(world, ball).center.y;
    assert_near(fallen / (2 * GRAVITY), 1, 0.01);
    assert_near(body_info(world, ball).velocity.linear.y, -2 * GRAVITY, 0.001);
    assert_near(ragdoll_info(world, doll.id).velocity.y, -2 * GRAVITY, 0.001);
    doll_add(&twin, world);
    fallen = ragdoll_info(world, twin.id).center.y - ragdoll_info(world, doll.id).center.y;
    assert_near(fallen / (2 * GRAVITY), 1, 0.01);
    assert_below(doll_distance(&doll, &twin, at(0, -fallen, 0)), 1e-4);
}

static void a_pendulum_has_the_textbook_period_and_keeps_its_swing(void **state)
{
    sn_world *world = *state;
    const double angle = 0.2, radius = 0.3;
    sn_body_id bob = add_body(world, ball_desc(at(sin(angle), 3 - cos(angle), 0), (float)radius));
    pin_to_world(world, bob, at(0, 3, 0));
    double before = sin(angle), first = 0, last = 0, late_swing = 0;
    int crossings = 0;
    for (int frame = 1; frame <= 600; frame++) {
        run_frames(world, 1);
        double x = body_info(world, bob).center.x;
        if (before > 0 && x <= 0) {
            last = (frame + x / (before - x)) * FRAME;
            first = crossings++ ? first : last;
        }
        late_swing = frame > 480 ? fmax(late_swing, fabs(x)) : 0;
        before = x;
    }
    double period = 2 * BENCH_PI * sqrt((1 + 0.4 * radius * radius) / GRAVITY) * (1 + angle * angle / 16);
    assert_near((last - first) / (crossings - 1) / period, 1, 0.01);
    assert_between(late_swing * late_swing / (sin(angle) * sin(angle)), 0.95, 1.01);
}

static void an_impulse_gives_a_body_its_momentum_and_spin(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    sn_body_desc desc = ball_desc(at(10, 0, 0), 0.5f);
    desc.mass = 2;
    sn_body_id ball = add_body(world, desc);
    assert_ok(sn_body_apply_impulse(world, ball, sn_v3(0, 0, 4), at(10, 0.25, 0), NULL));
    assert_ok(sn_body_apply_angular_impulse(world, ball, sn_v3(0, 0.4f, 0), NULL));
    run_frames(world, 1);
    assert_below(sn_distance(body_info(world, ball).velocity.linear, sn_v3(0, 0, 2)), 1e-4);
    assert_below(sn_distance(body_info(world, ball).velocity.angular, sn_v3(5, 2, 0)), 1e-3);
}

static void an_impulse_on_a_hand_becomes_the_momentum_of_the_doll(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    test_doll doll = standing_doll(at(0, 0, 0));
    doll_add(&doll, world);
    const sn_vec3 impulse = {0, 3, 4};
    const sn_point point = {0.85, 1.44, 0};
    sn_vec3 moment = sn_cross(sn_point_sub(point, ragdoll_info(world, doll.id).center), impulse);
    assert_ok(sn_body_apply_impulse(world, doll_part(&doll, HAND_L), impulse, point, NULL));
    assert_below(doll_run(&doll, 30).gap, MAX_GAP);
    sn_ragdoll_info info = ragdoll_info(world, doll.id);
    assert_below(sn_distance(sn_scale(info.velocity, info.mass), impulse), 0.005);
    assert_below(sn_distance(info.angular_momentum, moment) / sn_length(moment), 0.01);
    assert_ok(sn_ragdoll_add_velocity(world, doll.id, sn_v3(2, 0, 0), NULL));
    run_frames(world, 1);
    assert_near(ragdoll_info(world, doll.id).velocity.x, 2, 0.001);
}

static void a_blast_pushes_outward_and_fades_to_its_radius(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    sn_body_id near = add_body(world, ball_desc(at(1.5, 0, 0), 0.5f));
    sn_body_id far = add_body(world, ball_desc(at(0, 0, -3.5), 0.5f));
    sn_body_id beyond = add_body(world, ball_desc(at(0, 4.6, 0), 0.5f));
    sn_body_id anchored = add_box(world, SN_MOTION_KINEMATIC, at(-2, 0, 0), sn_v3(1, 1, 1));
    assert_ok(sn_world_apply_radial_impulse(world, at(0, 0, 0), 4, 8, NULL));
    run_frames(world, 1);
    const float full = 8 * SN_PI * 0.25f;
    assert_below(sn_distance(body_info(world, near).velocity.linear, sn_v3(0.75f * full, 0, 0)), 0.01);
    assert_below(sn_distance(body_info(world, far).velocity.linear, sn_v3(0, 0, -0.25f * full)), 0.01);
    assert_true(sn_length(body_info(world, beyond).velocity.linear) == 0);
    assert_true(sn_length(body_info(world, anchored).velocity.linear) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        world_test(a_tumbling_doll_keeps_its_momenta_and_gains_no_energy),
        world_test(a_doll_with_free_joints_keeps_its_energy),
        world_test(a_ragdoll_reports_the_momentum_and_energy_of_its_parts),
        world_test(a_box_spun_about_its_middle_axis_flips_and_keeps_its_momentum),
        world_test(bodies_and_dolls_fall_freely_at_g),
        world_test(a_pendulum_has_the_textbook_period_and_keeps_its_swing),
        world_test(an_impulse_gives_a_body_its_momentum_and_spin),
        world_test(an_impulse_on_a_hand_becomes_the_momentum_of_the_doll),
        world_test(a_blast_pushes_outward_and_fades_to_its_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
