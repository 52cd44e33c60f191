// Short ways to build and read a world. Each fails the test where the library returns an error.
#ifndef SN_TESTS_WORLDS_H
#define SN_TESTS_WORLDS_H

#include "support/testing.h"

#include "math/rotation.h"

#define FRAME (1.0 / 60)
#define GRAVITY 9.81
#define DEGREE (SN_PI / 180)

/// A test whose state is a new world with the default settings.
#define world_test(test) cmocka_unit_test_setup_teardown(test, world_setup, world_teardown)
int world_setup(void **state);
int world_teardown(void **state);

#define set_setting(world, field, value)                                                                               \
    do {                                                                                                               \
        sn_world_settings changed = world_settings(world);                                                             \
        changed.field = (value);                                                                                       \
        assert_ok(sn_world_set_settings((world), &changed, NULL));                                                     \
    } while (0)

sn_world *new_world(void);

/// Takes away gravity, the ground and sleep.
void make_empty_space(sn_world *world);
void run_frames(sn_world *world, int count);

sn_world_settings world_settings(const sn_world *world);
sn_world_info world_info(const sn_world *world);
uint64_t world_hash(const sn_world *world);
sn_body_info body_info(const sn_world *world, sn_body_id id);
sn_ragdoll_info ragdoll_info(const sn_world *world, sn_ragdoll_id id);
sn_pin_info pin_info(const sn_world *world, sn_pin_id id);

/// Dynamic bodies of 1 kg.
sn_body_desc ball_desc(sn_point position, float radius);
sn_body_desc box_desc(sn_point position, sn_vec3 size);

sn_body_id add_body(sn_world *world, sn_body_desc desc);
sn_body_id add_box(sn_world *world, sn_motion motion, sn_point position, sn_vec3 size);

sn_pin_id pin_together(sn_world *world, sn_body_id a, sn_body_id b, sn_point point);
sn_pin_id pin_to_world(sn_world *world, sn_body_id id, sn_point point);

static inline sn_point at(double x, double y, double z)
{
    return (sn_point){x, y, z};
}

static inline float point_distance(sn_point a, sn_point b)
{
    return sn_length(sn_point_sub(a, b));
}

/// The rotation vector of b against a, in a's own space.
static inline sn_vec3 turn_between(sn_quat a, sn_quat b)
{
    return sn_quat_to_vector(sn_quat_mul(sn_quat_conjugate(a), b));
}

#endif
