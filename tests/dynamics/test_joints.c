// One joint at a time, between a heavy base that stands on the ground and a ball on a level arm along +X.
#include "support/worlds.h"

#define ARM 0.5f
#define RADIUS 0.1f
#define TORQUE 50.0f
#define MASS (TORQUE / ((float)GRAVITY * ARM))
#define INERTIA (MASS * (ARM * ARM + 0.4f * RADIUS * RADIUS))

typedef struct lever {
    sn_world *world;
    sn_body_id base, arm;
} lever;

static const sn_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static sn_range degrees(float low, float high)
{
    return (sn_range){low * DEGREE, high * DEGREE};
}

static sn_joint make_joint(sn_joint_type type, sn_vec3 axis, float swing, float twist)
{
    sn_range cone = degrees(-swing, swing);
    return (sn_joint){.type = type, .axis = axis, .swing_y = cone, .swing_z = cone, .twist = degrees(-twist, twist)};
}

/// With a `link_mass`, the joint holds a small part to which the arm is fixed, as a wrist holds a laden hand.
static lever make_lever(sn_joint joint, float link_mass)
{
    sn_part_desc parts[3];
    uint32_t count = link_mass > 0 ? 3 : 2;
    for (uint32_t i = 0; i < count; i++) {
        sn_part_defaults(&parts[i], sizeof *parts);
        parts[i].parent = (int32_t)i - 1;
        parts[i].joint = i == 1 ? joint : make_joint(SN_JOINT_FIXED, x_axis, 0, 0);
        parts[i].joint.anchor = sn_v3(0, 2, 0);
        parts[i].shape = sn_shape_sphere(sn_v3(0, 2, 0), 0.04f);
        parts[i].mass = link_mass;
    }
    parts[0].shape = sn_shape_box(sn_v3(0, 0.5f, 0), sn_v3(4, 1, 4));
    parts[0].mass = 10000;
    parts[count - 1].shape = sn_shape_sphere(sn_v3(ARM, 2, 0), RADIUS);
    parts[count - 1].mass = MASS;
    sn_ragdoll_desc desc;
    sn_ragdoll_defaults(&desc, sizeof desc);
    desc.parts = parts;
    desc.part_count = count;
    lever made = {.world = new_world()};
    set_setting(made.world, sleep, false);
    sn_ragdoll_id id;
    assert_ok(sn_ragdoll_create(made.world, &desc, &id, NULL));
    assert_ok(sn_ragdoll_get_part(made.world, id, 0, &made.base, NULL));
    assert_ok(sn_ragdoll_get_part(made.world, id, count - 1, &made.arm, NULL));
    return made;
}

static sn_quat joint_rotation(lever l)
{
    return sn_quat_mul(sn_quat_conjugate(body_info(l.world, l.base).transform.rotation),
                       body_info(l.world, l.arm).transform.rotation);
}

/// How far the arm's weight has turned it about Z after 2 s, degrees.
static float sag(sn_joint joint, float link_mass)
{
    lever l = make_lever(joint, link_mass);
    run_frames(l.world, 120);
    float angle = sn_abs(sn_quat_to_vector(joint_rotation(l)).z) / DEGREE;
    sn_world_destroy(l.world);
    return angle;
}

/// The arm's spin 0.1 s after it is let go, rad/s.
static float early_spin(sn_joint joint)
{
    lever l = make_lever(joint, 0);
    run_frames(l.world, 6);
    float spin = sn_length(body_info(l.world, l.arm).velocity.angular);
    sn_world_destroy(l.world);
    return spin;
}

/// Sends the arm about Z at 3 degrees a frame, without gravity, and returns the most that it turned in 4 s.
static float farthest_turn(sn_joint joint)
{
    lever l = make_lever(joint, 0);
    make_empty_space(l.world);
    assert_ok(sn_body_apply_angular_impulse(l.world, l.arm, sn_v3(0, 0, INERTIA * SN_PI), NULL));
    float turned = 0, farthest = 0;
    for (int frame = 0; frame < 240; frame++) {
        sn_quat before = joint_rotation(l);
        run_frames(l.world, 1);
        sn_vec3 step = turn_between(before, joint_rotation(l));
        assert_below(sn_length(step) / DEGREE, 3.1);
        turned += step.z / DEGREE;
        farthest = sn_max(farthest, turned);
    }
    sn_world_destroy(l.world);
    return farthest;
}

// The twist is tried within a narrow cone, as the arm would get down through a wide one.
static void check_each_limit_holds(float link_mass)
{
    assert_between(sag(make_joint(SN_JOINT_BALL, x_axis, 5, 45), link_mass), 4.9, 7);
    assert_between(sag(make_joint(SN_JOINT_BALL, z_axis, 2, 5), link_mass), 4.9, 7);
    assert_between(sag(make_joint(SN_JOINT_HINGE, z_axis, 0, 5), link_mass), 4.9, 7);
    assert_below(sag(make_joint(SN_JOINT_HINGE, y_axis, 45, 5), link_mass), 2);
}

static void fifty_newton_metres_pass_no_limit_by_two_degrees(void **state)
{
    (void)state;
    check_each_limit_holds(0);
}

static void limits_hold_as_well_where_a_light_part_carries_the_load(void **state)
{
    (void)state;
    check_each_limit_holds(0.45f);
}

static void a_fixed_joint_holds_the_rest_pose(void **state)
{
    (void)state;
    assert_below(sag(make_joint(SN_JOINT_FIXED, x_axis, 45, 45), 0), 0.5);
    assert_below(sag(make_joint(SN_JOINT_FIXED, z_axis, 45, 45), 0.45f), 0.5);
}

static void a_range_of_zero_width_locks(void **state)
{
    (void)state;
    assert_below(sag(make_joint(SN_JOINT_BALL, x_axis, 0, 45), 0), 0.5);
    assert_below(sag(make_joint(SN_JOINT_BALL, z_axis, 2, 0), 0), 0.5);
    sn_joint hinge = make_joint(SN_JOINT_HINGE, z_axis, 0, 0);
    assert_below(sag(hinge, 0), 0.5);
    hinge.twist = degrees(20, 20);
    assert_near(sag(hinge, 0), 20, 0.5);
}

static void locking_one_swing_leaves_the_other_free(void **state)
{
    (void)state;
    sn_joint joint = make_joint(SN_JOINT_BALL, x_axis, 40, 10);
    joint.swing_y = degrees(0, 0);
    joint.swing_axis = y_axis;
    assert_near(sag(joint, 0), 40, 0.5);
    joint.swing_axis = z_axis;
    assert_below(sag(joint, 0), 0.5);
}

static void limits_of_179_degrees_stop_the_joint_without_a_jump(void **state)
{
    (void)state;
    assert_near(farthest_turn(make_joint(SN_JOINT_HINGE, z_axis, 0, 179)), 179, 1);
    assert_near(farthest_turn(make_joint(SN_JOINT_BALL, z_axis, 45, 179)), 179, 1);
    assert_near(farthest_turn(make_joint(SN_JOINT_BALL, x_axis, 179, 45)), 179, 1);
}

static void a_twist_passes_through_180_degrees_without_a_jump(void **state)
{
    (void)state;
    for (sn_joint_type type = SN_JOINT_BALL; type <= SN_JOINT_HINGE; type++) {
        sn_joint joint = make_joint(type, z_axis, 45, 180);
        assert_above(farthest_turn(joint), 540);
        joint.twist = degrees(-10, 270);
        assert_near(farthest_turn(joint), 270, 1);
    }
}

static void an_impulse_on_a_part_is_shared_out_through_its_joint(void **state)
{
    (void)state;
    assert_near(farthest_turn(make_joint(SN_JOINT_HINGE, z_axis, 0, 180)) / 720, 1, 0.01);
}

static void an_off_centre_cone_stops_at_each_end_of_its_ranges(void **state)
{
    (void)state;
    // Gravity turns the arm about the world's -Z; the swing axis decides which way of the joint's frame that is.
    sn_joint joint = make_joint(SN_JOINT_BALL, x_axis, 25, 10);
    joint.swing_z = degrees(-15, 70);
    joint.swing_axis = y_axis;
    assert_near(sag(joint, 0), 15, 0.5);
    joint.swing_axis = sn_neg(y_axis);
    assert_near(sag(joint, 0), 70, 0.5);
    joint.swing_y = joint.swing_z;
    joint.swing_z = degrees(-25, 25);
    joint.swing_axis = z_axis;
    assert_near(sag(joint, 0), 15, 0.5);
    joint.swing_axis = sn_neg(z_axis);
    assert_near(sag(joint, 0), 70, 0.5);
}

static void an_elliptical_cone_is_reached_and_kept_in_every_direction(void **state)
{
    (void)state;
    sn_joint joint = make_joint(SN_JOINT_BALL, x_axis, 20, 10);
    joint.swing_axis = y_axis;
    joint.swing_z = degrees(-50, 50);
    for (int heading = 0; heading < 360; heading += 30) {
        lever l = make_lever(joint, 0);
        make_empty_space(l.world);
        sn_vec3 kick = sn_rotate(sn_quat_from_vector(sn_v3((float)heading * DEGREE, 0, 0)), sn_v3(0, INERTIA, 0));
        assert_ok(sn_body_apply_angular_impulse(l.world, l.arm, kick, NULL));
        double farthest = 0; // 1 on the ellipse; the corner of a box would be 1.41.
        for (int frame = 0; frame < 90; frame++) {
            run_frames(l.world, 1);
            sn_vec3 swing = sn_quat_to_vector(sn_quat_between(x_axis, sn_rotate(joint_rotation(l), x_axis)));
            farthest = fmax(farthest, hypotf(swing.y / joint.swing_y.max, swing.z / joint.swing_z.max));
        }
        assert_near(farthest, 1, 0.04);
        sn_world_destroy(l.world);
    }
}

static void joint_friction_holds_a_smaller_torque_without_creep(void **state)
{
    (void)state;
    sn_joint joints[] = {make_joint(SN_JOINT_HINGE, z_axis, 0, 90), make_joint(SN_JOINT_BALL, x_axis, 90, 90)};
    for (int i = 0; i < 2; i++) {
        joints[i].friction = 1.1f * TORQUE;
        assert_below(sag(joints[i], 0), 0.25); // What it gives as the load comes on.
    }
}

static void joint_friction_slips_under_a_larger_torque_about_any_axis(void **state)
{
    (void)state;
    sn_joint joints[] = {make_joint(SN_JOINT_HINGE, z_axis, 0, 90), make_joint(SN_JOINT_BALL, x_axis, 90, 90)};
    joints[1].swing_axis = sn_v3(0, 1, 1); // Friction that bounded each axis apart would hold here.
    for (int i = 0; i < 2; i++) {
        joints[i].friction = 0.75f * TORQUE;
        assert_near(early_spin(joints[i]) / (0.1 * 0.25 * TORQUE / INERTIA), 1, 0.02);
    }
}

static void a_joint_can_be_changed_while_it_bears_a_load(void **state)
{
    (void)state;
    lever l = make_lever(make_joint(SN_JOINT_HINGE, z_axis, 0, 10), 0);
    set_setting(l.world, sleep, true);
    run_frames(l.world, 180);
    sn_joint joint = body_info(l.world, l.arm).joint;
    joint.twist = degrees(-40, 40);
    assert_ok(sn_body_set_joint(l.world, l.arm, &joint, NULL));
    run_frames(l.world, 60);
    assert_near(sn_quat_to_vector(joint_rotation(l)).z / DEGREE, -40, 0.5);
    sn_world_destroy(l.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fifty_newton_metres_pass_no_limit_by_two_degrees),
        cmocka_unit_test(limits_hold_as_well_where_a_light_part_carries_the_load),
        cmocka_unit_test(a_fixed_joint_holds_the_rest_pose),
        cmocka_unit_test(a_range_of_zero_width_locks),
        cmocka_unit_test(locking_one_swing_leaves_the_other_free),
        cmocka_unit_test(limits_of_179_degrees_stop_the_joint_without_a_jump),
        cmocka_unit_test(a_twist_passes_through_180_degrees_without_a_jump),
        cmocka_unit_test(an_impulse_on_a_part_is_shared_out_through_its_joint),
        cmocka_unit_test(an_off_centre_cone_stops_at_each_end_of_its_ranges),
        cmocka_unit_test(an_elliptical_cone_is_reached_and_kept_in_every_direction),
        cmocka_unit_test(joint_friction_holds_a_smaller_torque_without_creep),
        cmocka_unit_test(joint_friction_slips_under_a_larger_torque_about_any_axis),
        cmocka_unit_test(a_joint_can_be_changed_while_it_bears_a_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
