// Seeded runs of random calls, with values from the whole of their legal ranges. The first argument, if any, is the
// number of runs.
#include "support/worlds.h"

#include <stdlib.h>

enum { CALLS = 80, MOST_BODIES = 16, MOST_PARTS = 6, ROOM = MOST_BODIES + MOST_PARTS };

static uint32_t run_count = 24;

typedef struct monkey {
    uint32_t seed;
    sn_world *world;
    sn_snapshot *snapshot;
    sn_body_id bodies[ROOM];
    uint32_t body_count;
    sn_pin_id pin;
} monkey;

static uint32_t below(monkey *m, uint32_t count)
{
    return (uint32_t)random_between(&m->seed, 0, 1e6f) % count;
}

// Mostly near `usual`, and one time in three up to `decades` powers of ten from it.
static float around(monkey *m, float usual, float decades)
{
    float spread = below(m, 3) == 0 ? decades : 0.3f;
    return usual * powf(10, random_between(&m->seed, -spread, spread));
}

static sn_vec3 any_vector(monkey *m, float usual, float decades)
{
    float extent = around(m, usual, decades);
    return random_vector(&m->seed, extent);
}

static sn_transform any_transform(monkey *m)
{
    sn_point position = sn_point_add(at(0, 1, 0), any_vector(m, 1, 2));
    return (sn_transform){position, random_rotation(&m->seed)};
}

static sn_range any_range(monkey *m)
{
    float min = random_between(&m->seed, -SN_PI, 1);
    return (sn_range){min, below(m, 4) == 0 ? min : random_between(&m->seed, min, SN_PI)};
}

static sn_part_desc any_part(monkey *m, int32_t parent)
{
    sn_part_desc part;
    sn_part_defaults(&part, sizeof part);
    part.parent = parent;
    sn_vec3 center = random_vector(&m->seed, 0.5f), span = any_vector(m, 0.3f, 3);
    float width = around(m, 0.1f, 3);
    const sn_shape shapes[] = {sn_shape_sphere(center, width), sn_shape_capsule(center, sn_add(center, span), width),
                               sn_shape_box(center, sn_v3(width, sn_length(span), 0.3f))};
    part.shape = shapes[below(m, 3)];
    part.mass = around(m, 2, 6);
    part.surface.friction = around(m, 0.6f, 2);
    part.surface.rolling_friction = part.surface.spinning_friction = below(m, 2) ? 0 : around(m, 0.01f, 3);
    part.surface.restitution = (float)below(m, 3) / 2;
    part.joint.type = (sn_joint_type)below(m, 3);
    part.joint.anchor = random_vector(&m->seed, 0.5f);
    part.joint.axis = random_vector(&m->seed, 1);
    part.joint.swing_y = any_range(m);
    part.joint.swing_z = any_range(m);
    part.joint.twist = any_range(m);
    part.joint.friction = below(m, 2) ? 0 : around(m, 1, 6);
    return part;
}

static sn_result add_anything(monkey *m)
{
    sn_part_desc parts[MOST_PARTS] = {0};
    sn_ragdoll_desc ragdoll;
    sn_ragdoll_defaults(&ragdoll, sizeof ragdoll);
    ragdoll.parts = parts;
    ragdoll.part_count = 1 + below(m, MOST_PARTS);
    for (uint32_t i = 0; i < ragdoll.part_count; i++)
        parts[i] = any_part(m, i == 0 ? -1 : (int32_t)below(m, i));
    ragdoll.transform = any_transform(m);
    ragdoll.velocity = any_vector(m, 3, 4);
    if (below(m, 2))
        return sn_ragdoll_create(m->world, &ragdoll, &(sn_ragdoll_id){0, 0}, NULL);
    sn_body_desc body = ball_desc(ragdoll.transform.position, 1);
    body.shape = parts->shape;
    body.mass = parts->mass;
    body.surface = parts->surface;
    body.velocity = (sn_velocity){ragdoll.velocity, any_vector(m, 3, 4)};
    return sn_body_create(m->world, &body, &(sn_body_id){0, 0}, NULL);
}

static sn_result change_anything(monkey *m)
{
    sn_world *world = m->world;
    sn_body_id id = m->bodies[below(m, m->body_count)];
    sn_body_info body = body_info(world, id);
    bool loose = body.ragdoll.generation == 0;
    sn_part_desc part = any_part(m, 0);
    sn_transform place = any_transform(m);
    double soon = world_info(world).time + around(m, 0.3f, 3);
    sn_motion motion = (sn_motion)below(m, 3);
    sn_pin_desc pin;
    sn_pin_defaults(&pin, sizeof pin);
    switch (below(m, 11)) {
    case 0:
        return loose ? sn_body_destroy(world, id, NULL) : sn_ragdoll_destroy(world, body.ragdoll, NULL);
    case 1:
        return loose ? sn_body_set_motion(world, id, motion, NULL)
                     : sn_ragdoll_set_motion(world, body.ragdoll, motion, NULL);
    case 2:
        return loose ? sn_body_set_transform(world, id, &place, NULL)
                     : sn_ragdoll_translate(world, body.ragdoll, place.position, NULL);
    case 3:
        return loose ? sn_body_set_target(world, id, &place, soon, NULL)
                     : sn_ragdoll_set_scale(world, body.ragdoll, around(m, 1, 2), NULL);
    case 4:
        return sn_body_set_shape(world, id, &part.shape, NULL);
    case 5:
        return sn_body_set_mass(world, id, part.mass, NULL);
    case 6:
        return sn_body_set_joint(world, id, &part.joint, NULL);
    case 7:
        return sn_body_apply_impulse(world, id, any_vector(m, body.mass, 4), place.position, NULL);
    case 8:
        return sn_pin_set_target(world, m->pin, place.position, soon, NULL);
    case 9:
        return below(m, 3) ? sn_snapshot_save(m->snapshot, NULL) : sn_snapshot_restore(m->snapshot, NULL);
    default:
        pin.body = id;
        pin.other = below(m, 2) ? m->bodies[0] : pin.other;
        pin.point = place.position;
        return sn_pin_create(world, &pin, &m->pin, NULL);
    }
}

static void take_any_step(monkey *m)
{
    double time = sn_min(around(m, (float)FRAME, 6), 0.1f);
    assert_ok(below(m, 2) ? sn_world_step(m->world, time, NULL) : sn_world_advance(m->world, time, NULL, NULL));
}

static void list_and_check_bodies(monkey *m)
{
    assert_ok(sn_world_list_bodies(m->world, m->bodies, ROOM, &m->body_count, NULL));
    for (uint32_t i = 0; i < m->body_count; i++) {
        sn_body_info body = body_info(m->world, m->bodies[i]);
        assert_below(point_distance(body.transform.position, at(0, 0, 0)), 1e12);
        assert_below(sn_length(body.velocity.linear) + sn_length(body.velocity.angular), 1e12);
        assert_between(body.transform.rotation.w, -1.001, 1.001);
    }
}

static void any_legal_calls_leave_every_body_finite(void **state)
{
    (void)state;
    uint32_t changes = 0;
    for (uint32_t run = 1; run <= run_count; run++) {
        monkey m = {.seed = run, .world = new_world()};
        assert_ok(sn_snapshot_create(m.world, &m.snapshot, NULL));
        for (int call = 0; call < CALLS; call++) {
            if (m.body_count == 0 || (m.body_count < MOST_BODIES && below(&m, 6) == 0))
                (void)add_anything(&m);
            else if (below(&m, 2))
                changes += change_anything(&m) == SN_OK;
            else
                take_any_step(&m);
            list_and_check_bodies(&m);
        }
        sn_snapshot_destroy(m.snapshot);
        sn_world_destroy(m.world);
    }
    assert_above(changes, run_count * CALLS / 5.0); // Refusals alone would prove nothing.
}

int main(int argc, char **argv)
{
    if (argc > 1)
        run_count = (uint32_t)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_legal_calls_leave_every_body_finite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
