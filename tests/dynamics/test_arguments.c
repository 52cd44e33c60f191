// Every call refuses what it cannot use, says why, and changes nothing.
#include "support/dolls.h"

#include "engines/sinew.h"

#include <string.h>

static sn_error error;

#define assert_fails(expected, call)                                                                                   \
    do {                                                                                                               \
        error = (sn_error){0};                                                                                         \
        assert_int_equal((call), (expected));                                                                          \
        assert_true(error.code == (expected) && error.message[0] != '\0');                                             \
    } while (0)
#define refused(function, ...) assert_fails(SN_ERROR_ARGUMENT, function(__VA_ARGS__, &error))

/// Sets one field of a copy of `good`, which the call then names as `bad`.
#define refused_with(type, good, field, value, ...)                                                                    \
    do {                                                                                                               \
        type bad = (good);                                                                                             \
        bad.field = (value);                                                                                           \
        refused(__VA_ARGS__);                                                                                          \
    } while (0)

static const sn_transform upright = {{0, 1, 0}, {0, 0, 0, 1}};
static const sn_velocity still = {{0, 0, 0}, {0, 0, 0}};
static const sn_vec3 up = {0, 1, 0}, not_a_vector = {0, NAN, 0};
static const sn_point origin = {0, 0, 0}, nowhere = {0, 0, INFINITY};
static const sn_surface surface = {0.5f, 0, 0, 0};
static const sn_joint joint = {SN_JOINT_BALL, {0, 0, 0}, {0, 1, 0}, {0, 0, 0}, {-1, 1}, {-1, 1}, {-1, 1}, 0};

typedef struct objects {
    sn_body_id body, part;
    sn_ragdoll_id ragdoll;
    sn_pin_id pin;
} objects;

static objects add_objects(sn_world *world)
{
    test_doll doll = standing_doll(origin);
    doll_add(&doll, world);
    sn_body_id body = add_body(world, ball_desc(at(3, 1, 0), 0.5f));
    return (objects){body, doll_part(&doll, HEAD), doll.id, pin_to_world(world, body, at(3, 2, 0))};
}

static void fill_pose(sn_transform pose[DOLL_PARTS])
{
    for (int i = 0; i < DOLL_PARTS; i++)
        pose[i] = upright;
}

static void check_body_calls_fail(sn_result code, sn_world *world, objects of, sn_body_id good)
{
    const sn_shape shape = sn_shape_sphere(up, 1);
    sn_body_info info = {.size = sizeof info};
    assert_fails(code, sn_body_get_info(world, of.body, &info, &error));
    assert_fails(code, sn_body_get_info(world, of.part, &info, &error));
    assert_fails(code, sn_body_set_shape(world, of.body, &shape, &error));
    assert_fails(code, sn_body_set_mass(world, of.body, 1, &error));
    assert_fails(code, sn_body_set_surface(world, of.body, &surface, &error));
    assert_fails(code, sn_body_set_filter(world, of.body, (sn_filter){1, 1}, &error));
    assert_fails(code, sn_body_set_joint(world, of.part, &joint, &error));
    assert_fails(code, sn_body_set_collision(world, of.body, good, false, &error));
    assert_fails(code, sn_body_set_collision(world, good, of.part, false, &error));
    assert_fails(code, sn_body_apply_impulse(world, of.body, up, origin, &error));
    assert_fails(code, sn_body_apply_angular_impulse(world, of.body, up, &error));
    assert_fails(code, sn_body_set_motion(world, of.body, SN_MOTION_STATIC, &error));
    assert_fails(code, sn_body_set_transform(world, of.body, &upright, &error));
    assert_fails(code, sn_body_set_velocity(world, of.body, &still, &error));
    assert_fails(code, sn_body_set_target(world, of.body, &upright, 1, &error));
    assert_fails(code, sn_body_destroy(world, of.body, &error));

    sn_pin_desc pin;
    sn_pin_defaults(&pin, sizeof pin);
    pin.body = of.body;
    sn_pin_id id;
    sn_pin_info about_pin = {.size = sizeof about_pin};
    assert_fails(code, sn_pin_create(world, &pin, &id, &error));
    assert_fails(code, sn_pin_set_target(world, of.pin, origin, 1, &error));
    assert_fails(code, sn_pin_get_info(world, of.pin, &about_pin, &error));
    assert_fails(code, sn_pin_destroy(world, of.pin, &error));
}

static void check_ragdoll_calls_fail(sn_result code, sn_world *world, sn_ragdoll_id id)
{
    sn_ragdoll_info info = {.size = sizeof info};
    sn_transform pose[DOLL_PARTS];
    sn_velocity velocities[DOLL_PARTS];
    sn_body_id part;
    fill_pose(pose);
    assert_fails(code, sn_ragdoll_get_info(world, id, &info, &error));
    assert_fails(code, sn_ragdoll_get_part(world, id, 0, &part, &error));
    assert_fails(code, sn_ragdoll_get_pose(world, id, pose, DOLL_PARTS, 0, &error));
    assert_fails(code, sn_ragdoll_get_velocities(world, id, velocities, DOLL_PARTS, 0, &error));
    assert_fails(code, sn_ragdoll_set_pose(world, id, pose, DOLL_PARTS, 0, NULL, &error));
    assert_fails(code, sn_ragdoll_set_target(world, id, pose, DOLL_PARTS, 0, 1, &error));
    assert_fails(code, sn_ragdoll_translate(world, id, origin, &error));
    assert_fails(code, sn_ragdoll_add_velocity(world, id, up, &error));
    assert_fails(code, sn_ragdoll_set_motion(world, id, SN_MOTION_STATIC, &error));
    assert_fails(code, sn_ragdoll_set_scale(world, id, 2, &error));
    assert_fails(code, sn_ragdoll_set_self_collision(world, id, false, &error));
    assert_fails(code, sn_ragdoll_destroy(world, id, &error));
}

static void stale_null_and_made_up_ids_are_refused_by_every_call(void **state)
{
    sn_world *world = *state;
    const objects gone = add_objects(world);
    assert_ok(sn_body_destroy(world, gone.body, NULL));
    assert_ok(sn_ragdoll_destroy(world, gone.ragdoll, NULL));
    const objects heirs = add_objects(world);
    assert_int_equal(heirs.ragdoll.slot, gone.ragdoll.slot); // Without reuse the test proves little.
    const objects wrong[] = {
        gone, {{0, 0}, {0, 0}, {0, 0}, {0, 0}}, {{UINT32_MAX, 1}, {1000, 1}, {UINT32_MAX, 1}, {1000, 1}}};
    uint64_t before = world_hash(world);
    for (int i = 0; i < 3; i++) {
        check_body_calls_fail(SN_ERROR_STALE_ID, world, wrong[i], heirs.body);
        check_ragdoll_calls_fail(SN_ERROR_STALE_ID, world, wrong[i].ragdoll);
    }
    assert_int_equal(world_hash(world), before);
}

static void a_null_world_is_refused_by_every_call(void **state)
{
    const objects good = add_objects(*state);
    check_body_calls_fail(SN_ERROR_ARGUMENT, NULL, good, good.body);
    check_ragdoll_calls_fail(SN_ERROR_ARGUMENT, NULL, good.ragdoll);
    sn_world_settings settings = world_settings(*state);
    sn_world_info info = world_info(*state);
    sn_body_desc body = ball_desc(origin, 1);
    sn_body_id id;
    uint64_t hash;
    uint32_t count;
    refused(sn_world_get_settings, NULL, &settings);
    refused(sn_world_set_settings, NULL, &settings);
    refused(sn_world_step, NULL, FRAME);
    refused(sn_world_advance, NULL, FRAME, NULL);
    refused(sn_world_get_info, NULL, &info);
    refused(sn_world_hash, NULL, &hash);
    refused(sn_world_list_bodies, NULL, NULL, 0, &count);
    refused(sn_world_list_ragdolls, NULL, NULL, 0, &count);
    refused(sn_world_apply_radial_impulse, NULL, origin, 1, 1);
    refused(sn_body_create, NULL, &body, &id);
    sn_world_destroy(NULL);
}

static void bad_values_for_a_world_are_refused(void **state)
{
    sn_world *world = *state, *made = NULL;
    sn_world_desc desc;
    sn_world_defaults(&desc, sizeof desc);
    refused(sn_world_create, &desc, NULL);
    refused_with(sn_world_desc, desc, size, 0, sn_world_create, &bad, &made);
    refused_with(sn_world_desc, desc, worker_count, 0, sn_world_create, &bad, &made);
    refused_with(sn_world_desc, desc, worker_count, 257, sn_world_create, &bad, &made);
    refused_with(sn_world_desc, desc, simd, (sn_simd)99, sn_world_create, &bad, &made);

    const sn_world_settings good = world_settings(world);
    refused(sn_world_set_settings, world, NULL);
    refused_with(sn_world_settings, good, size, 0, sn_world_set_settings, world, &bad);
    refused_with(sn_world_settings, good, gravity, not_a_vector, sn_world_set_settings, world, &bad);
    refused_with(sn_world_settings, good, ground_height, INFINITY, sn_world_set_settings, world, &bad);
    refused_with(sn_world_settings, good, ground_surface.friction, -1, sn_world_set_settings, world, &bad);
    refused_with(sn_world_settings, good, quality, 0, sn_world_set_settings, world, &bad);
    refused_with(sn_world_settings, good, step, 0, sn_world_set_settings, world, &bad);
    refused_with(sn_world_settings, good, max_frame_time, -1, sn_world_set_settings, world, &bad);
    refused(sn_world_get_settings, world, NULL);
    refused(sn_world_get_info, world, &(sn_world_info){0});
    refused(sn_world_hash, world, NULL);
    refused(sn_world_step, world, -1);
    refused(sn_world_step, world, 11);
    refused(sn_world_step, world, NAN);
    refused(sn_world_advance, world, -1, NULL);
    refused(sn_world_advance, world, NAN, NULL);
    refused(sn_world_advance, world, FRAME, &(sn_advance_report){0});
    refused(sn_world_apply_radial_impulse, world, nowhere, 1, 1);
    refused(sn_world_apply_radial_impulse, world, origin, -1, 1);
    refused(sn_world_apply_radial_impulse, world, origin, 1, NAN);
    assert_true(world_info(world).time == 0);
}

static void bad_descs_of_a_body_are_refused(void **state)
{
    sn_world *world = *state;
    const sn_body_desc ball = ball_desc(origin, 1), box = box_desc(origin, sn_v3(1, 1, 1));
    const sn_quat zero = {0, 0, 0, 0};
    sn_body_id id;
    refused(sn_body_create, world, NULL, &id);
    refused(sn_body_create, world, &ball, NULL);
    refused_with(sn_body_desc, ball, size, 0, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, motion, (sn_motion)3, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, shape.type, (sn_shape_type)99, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, shape.radius, 0, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, shape.a, not_a_vector, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, box, shape.size.y, -1, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, box, shape.rotation, zero, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, surface.restitution, 1.5f, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, surface.rolling_friction, -1, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, transform.position, nowhere, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, transform.rotation, zero, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, velocity.angular, not_a_vector, sn_body_create, world, &bad, &id);
    refused_with(sn_body_desc, ball, mass, -3, sn_body_create, world, &bad, &id);
    assert_true(strstr(error.message, "mass") && strstr(error.message, "-3"));
    assert_int_equal(world_info(world).body_count, 0);
}

static void bad_values_for_a_body_are_refused(void **state)
{
    sn_world *world = *state;
    const objects of = add_objects(world);
    sn_body_id lift = add_box(world, SN_MOTION_KINEMATIC, at(9, 0, 0), sn_v3(1, 1, 1));
    uint64_t before = world_hash(world);
    refused(sn_body_get_info, world, of.body, NULL);
    refused(sn_body_get_info, world, of.body, &(sn_body_info){0});
    refused(sn_body_set_shape, world, of.body, NULL);
    refused_with(sn_shape, sn_shape_sphere(up, 1), radius, NAN, sn_body_set_shape, world, of.part, &bad);
    refused(sn_body_set_mass, world, of.part, 0);
    refused(sn_body_set_surface, world, of.body, NULL);
    refused_with(sn_surface, surface, spinning_friction, NAN, sn_body_set_surface, world, of.body, &bad);
    refused(sn_body_set_joint, world, of.part, NULL);
    refused_with(sn_joint, joint, friction, -1, sn_body_set_joint, world, of.part, &bad);
    refused(sn_body_set_collision, world, of.body, of.body, false);
    refused(sn_body_apply_impulse, world, of.body, not_a_vector, origin);
    refused(sn_body_apply_impulse, world, of.body, up, nowhere);
    refused(sn_body_apply_angular_impulse, world, of.body, not_a_vector);
    refused(sn_body_set_motion, world, of.body, (sn_motion)3);
    refused(sn_body_set_transform, world, of.body, NULL);
    refused_with(sn_transform, upright, rotation.w, 0, sn_body_set_transform, world, of.body, &bad);
    refused(sn_body_set_velocity, world, of.body, NULL);
    refused_with(sn_velocity, still, linear, not_a_vector, sn_body_set_velocity, world, of.body, &bad);
    refused(sn_body_set_target, world, lift, NULL, 1);
    refused(sn_body_set_target, world, lift, &upright, NAN);
    refused(sn_world_list_bodies, world, NULL, 0, NULL);
    refused(sn_world_list_bodies, world, NULL, 1, &(uint32_t){0});
    assert_int_equal(world_hash(world), before);
}

static void calls_for_one_kind_of_body_refuse_another(void **state)
{
    sn_world *world = *state;
    const objects of = add_objects(world);
    sn_transform pose[DOLL_PARTS];
    fill_pose(pose);
    refused(sn_body_destroy, world, of.part);
    refused(sn_body_set_motion, world, of.part, SN_MOTION_STATIC);
    refused(sn_body_set_transform, world, of.part, &upright);
    refused(sn_body_set_velocity, world, of.part, &still);
    refused(sn_body_set_target, world, of.part, &upright, 1);
    refused(sn_body_set_target, world, of.body, &upright, 1);
    refused(sn_body_set_joint, world, of.body, &joint);
    refused(sn_ragdoll_set_target, world, of.ragdoll, pose, DOLL_PARTS, 0, 1);
    refused(sn_pin_set_target, world, pin_together(world, of.body, of.part, origin), origin, 1);
}

static void bad_descs_of_a_ragdoll_are_refused(void **state)
{
    sn_world *world = *state;
    typedef struct design {
        sn_ragdoll_desc desc;
        sn_part_desc parts[DOLL_PARTS];
    } design;
    design good = {.desc = standing_doll(origin).desc};
    bench_sinew_parts(bench_humanoid(), good.parts);
    good.desc.part_count = DOLL_PARTS;
    good.desc.parts = good.parts;
    sn_ragdoll_id id;
    refused(sn_ragdoll_create, NULL, &good.desc, &id);
    refused(sn_ragdoll_create, world, NULL, &id);
    refused(sn_ragdoll_create, world, &good.desc, NULL);
#define refused_design(field, value)                                                                                   \
    refused_with(design, good, field, value, sn_ragdoll_create, world, (bad.desc.parts = bad.parts, &bad.desc), &id)
    refused_with(sn_ragdoll_desc, good.desc, parts, NULL, sn_ragdoll_create, world, &bad, &id);
    refused_design(desc.size, 0);
    refused_design(desc.part_count, 0);
    refused_design(desc.part_count, SN_MAX_PARTS + 1);
    refused_design(desc.scale, 0);
    refused_design(desc.velocity, not_a_vector);
    refused_design(desc.transform.position, nowhere);
    refused_design(desc.motion, (sn_motion)3);
    refused_design(parts[0].size, 0);
    refused_design(parts[0].parent, 0);
    refused_design(parts[HEAD].parent, -1);
    refused_design(parts[HEAD].parent, HEAD);
    refused_design(parts[HEAD].mass, NAN);
    refused_design(parts[HEAD].shape.radius, -1);
    refused_design(parts[HEAD].joint.type, (sn_joint_type)3);
    refused_design(parts[HEAD].joint.axis.y, 0);
    refused_design(parts[HEAD].joint.anchor, not_a_vector);
    refused_design(parts[HEAD].joint.swing_y.max, 4);
    refused_design(parts[HEAD].joint.swing_z.min, 1);
    refused_design(parts[HEAD].joint.twist.max, 6);
    assert_int_equal(world_info(world).body_count + world_info(world).ragdoll_count, 0);
}

static void bad_values_for_a_ragdoll_are_refused(void **state)
{
    sn_world *world = *state;
    sn_ragdoll_id id = add_objects(world).ragdoll;
    uint64_t before = world_hash(world);
    sn_transform pose[DOLL_PARTS];
    sn_velocity velocities[DOLL_PARTS] = {[FOOT_R] = {{0, NAN, 0}, {0, 0, 0}}};
    fill_pose(pose);
    refused(sn_ragdoll_get_info, world, id, &(sn_ragdoll_info){0});
    refused(sn_ragdoll_get_part, world, id, DOLL_PARTS, &(sn_body_id){0});
    refused(sn_ragdoll_get_part, world, id, 0, NULL);
    refused(sn_ragdoll_get_pose, world, id, NULL, DOLL_PARTS, 0);
    refused(sn_ragdoll_get_pose, world, id, pose, DOLL_PARTS - 1, 0);
    refused(sn_ragdoll_get_pose, world, id, pose, DOLL_PARTS, 8);
    refused(sn_ragdoll_get_velocities, world, id, NULL, DOLL_PARTS, 0);
    refused(sn_ragdoll_get_velocities, world, id, velocities, 1, 0);
    refused(sn_ragdoll_set_pose, world, id, NULL, DOLL_PARTS, 0, NULL);
    refused(sn_ragdoll_set_pose, world, id, pose, DOLL_PARTS, 0, velocities);
    pose[FOOT_R].position = nowhere;
    refused(sn_ragdoll_set_pose, world, id, pose, DOLL_PARTS, 0, NULL);
    refused(sn_ragdoll_translate, world, id, nowhere);
    refused(sn_ragdoll_add_velocity, world, id, not_a_vector);
    refused(sn_ragdoll_set_motion, world, id, (sn_motion)3);
    refused(sn_ragdoll_set_scale, world, id, -1);
    refused(sn_world_list_ragdolls, world, NULL, 0, NULL);
    assert_int_equal(world_hash(world), before);
}

static void bad_pins_and_rays_are_refused(void **state)
{
    sn_world *world = *state;
    const objects of = add_objects(world);
    sn_pin_desc pin;
    sn_pin_defaults(&pin, sizeof pin);
    pin.body = of.body;
    sn_pin_id id;
    refused(sn_pin_create, world, NULL, &id);
    refused(sn_pin_create, world, &pin, NULL);
    refused_with(sn_pin_desc, pin, size, 0, sn_pin_create, world, &bad, &id);
    refused_with(sn_pin_desc, pin, other, of.body, sn_pin_create, world, &bad, &id);
    refused_with(sn_pin_desc, pin, point, nowhere, sn_pin_create, world, &bad, &id);
    refused(sn_pin_set_target, world, of.pin, nowhere, 1);
    refused(sn_pin_set_target, world, of.pin, origin, NAN);
    refused(sn_pin_get_info, world, of.pin, &(sn_pin_info){0});

    sn_ray_desc ray;
    sn_ray_defaults(&ray, sizeof ray);
    sn_ray_hit hit = {.size = sizeof hit};
    refused(sn_world_cast_ray, NULL, &ray, &hit);
    refused(sn_world_cast_ray, world, NULL, &hit);
    refused(sn_world_cast_ray, world, &ray, &(sn_ray_hit){0});
    refused_with(sn_ray_desc, ray, direction.y, 0, sn_world_cast_ray, world, &bad, &hit);
    refused_with(sn_ray_desc, ray, origin, nowhere, sn_world_cast_ray, world, &bad, &hit);
    refused_with(sn_ray_desc, ray, length, -1, sn_world_cast_ray, world, &bad, &hit);
}

static void a_list_fills_what_room_it_has_and_gives_the_whole_count(void **state)
{
    const objects of = add_objects(*state);
    sn_body_id bodies[3] = {{0, 0}, {0, 0}, {7, 7}};
    sn_ragdoll_id ragdoll;
    uint32_t count = 0;
    assert_ok(sn_world_list_bodies(*state, bodies, 2, &count, NULL));
    assert_int_equal(count, DOLL_PARTS + 1);
    assert_true(body_info(*state, bodies[1]).mass > 0 && bodies[2].slot == 7);
    assert_ok(sn_world_list_ragdolls(*state, &ragdoll, 1, &count, NULL));
    assert_int_equal(count, 1);
    assert_memory_equal(&ragdoll, &of.ragdoll, sizeof ragdoll);
    assert_string_equal(body_info(*state, of.part).name, "head");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        world_test(stale_null_and_made_up_ids_are_refused_by_every_call),
        world_test(a_null_world_is_refused_by_every_call),
        world_test(bad_values_for_a_world_are_refused),
        world_test(bad_descs_of_a_body_are_refused),
        world_test(bad_values_for_a_body_are_refused),
        world_test(calls_for_one_kind_of_body_refuse_another),
        world_test(bad_descs_of_a_ragdoll_are_refused),
        world_test(bad_values_for_a_ragdoll_are_refused),
        world_test(bad_pins_and_rays_are_refused),
        world_test(a_list_fills_what_room_it_has_and_gives_the_whole_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
