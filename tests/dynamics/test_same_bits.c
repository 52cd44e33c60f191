#include "support/dolls.h"

/// Runs the tasks backwards, each as another worker, which is one of the orders that real threads may give.
static void run_backwards(void *context, uint32_t count, sn_task *task, void *task_context)
{
    const uint32_t *workers = context;
    for (uint32_t i = count; i-- > 0;)
        task(task_context, i, (i + count) % *workers);
}

/// The hash of a heap, some lone dolls, loose boxes and a pin, after 1.5 s.
static uint64_t busy_scene_hash(const sn_world_desc *desc)
{
    sn_world *world = NULL;
    assert_ok(sn_world_create(desc, &world, NULL));
    uint32_t seed = 1;
    for (int i = 0; i < 20; i++) {
        test_doll doll = tumbling_doll(i < 4 ? at(0, 2.1 * i, 0) : at(3 * i, 0, 0), &seed);
        doll.desc.velocity = sn_scale(doll.desc.velocity, i < 4 ? 0.1f : 1);
        doll_add(&doll, world);
        if (i % 5 == 4)
            add_box(world, SN_MOTION_DYNAMIC, at(3 * i, 3, 0), sn_v3(0.5f, 0.3f, 0.4f));
        if (i == 10)
            pin_to_world(world, doll_part(&doll, HEAD), body_info(world, doll_part(&doll, HEAD)).center);
    }
    run_frames(world, 90);
    uint64_t hash = world_hash(world);
    sn_world_destroy(world);
    return hash;
}

static void any_number_of_workers_gives_the_same_bits(void **state)
{
    (void)state;
    sn_world_desc desc;
    sn_world_defaults(&desc, sizeof desc);
    uint64_t alone = busy_scene_hash(&desc);
    uint32_t counts[] = {1, 2, 7};
    for (int i = 0; i < 3; i++) {
        desc.parallel_for = run_backwards;
        desc.parallel_context = &counts[i];
        desc.worker_count = counts[i];
        assert_int_equal(busy_scene_hash(&desc), alone);
    }
}

static void dolls_that_come_and_go_do_not_disturb_one_that_they_never_touch(void **state)
{
    uint32_t seed = 2;
    test_doll doll = tumbling_doll(at(0, 0, 0), &seed), twin = doll, others[12];
    doll_add(&doll, *state);
    sn_world *crowded = new_world();
    for (int i = 0; i < 12; i++) {
        others[i] = tumbling_doll(at(10 + 3 * i, 0, 0), &seed);
        others[i].desc.velocity.y = -3 * (float)i; // Harder falls, which need more of the solver.
        others[i].bodies[HEAD].mass += i & 1;
    }
    for (int i = 0; i < 6; i++)
        doll_add(&others[i], crowded);
    doll_add(&twin, crowded);
    for (int i = 0; i < 6; i++) {
        doll_add(&others[6 + i], crowded);
        run_frames(doll.world, 12);
        run_frames(crowded, 12);
        assert_ok(sn_ragdoll_destroy(crowded, others[i].id, NULL));
        run_frames(doll.world, 12);
        run_frames(crowded, 12);
        assert_true(doll_distance(&doll, &twin, at(0, 0, 0)) == 0);
    }
    sn_world_destroy(crowded);
}

static void the_hash_follows_the_clock_poses_and_velocities(void **state)
{
    sn_world *world = *state;
    make_empty_space(world);
    sn_body_id ball = add_body(world, ball_desc(at(0, 0, 0), 1));
    uint64_t hashes[4] = {world_hash(world)};
    run_frames(world, 1);
    hashes[1] = world_hash(world);
    assert_ok(sn_body_set_transform(world, ball, &(sn_transform){{1e-9, 0, 0}, {0, 0, 0, 1}}, NULL));
    hashes[2] = world_hash(world);
    assert_ok(sn_body_set_velocity(world, ball, &(sn_velocity){{0, 0, 0}, {0, 1e-6f, 0}}, NULL));
    hashes[3] = world_hash(world);
    for (int i = 1; i < 4; i++)
        assert_int_not_equal(hashes[i], hashes[i - 1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_workers_gives_the_same_bits),
        world_test(dolls_that_come_and_go_do_not_disturb_one_that_they_never_touch),
        world_test(the_hash_follows_the_clock_poses_and_velocities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
