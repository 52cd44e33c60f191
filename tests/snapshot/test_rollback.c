#include "story.h"

#include <limits.h>

enum { FRAMES = 120 };

static void scrubbing_in_any_order_gives_the_bits_of_the_straight_run(void **state)
{
    sn_world *world = *state;
    story_begin(world);
    sn_snapshot *snapshots[FRAMES];
    uint64_t seen[FRAMES + 1], hashes[FRAMES + 1];
    for (uint32_t frame = 0; frame <= FRAMES; frame++) {
        seen[frame] = fingerprint(world);
        hashes[frame] = world_hash(world);
        if (frame < FRAMES)
            snapshots[frame] = take_snapshot(world);
        story_play(world, frame);
    }
    uint32_t seed = 1;
    for (uint32_t round = 0; round < 60; round++) {
        for (uint32_t k = 0; k < round % 4; k++) // Another future, which uses the same ids for other things.
            story_play(world, 1000 * round + k);
        uint32_t first = (uint32_t)random_between(&seed, 0, FRAMES - 1);
        assert_ok(sn_snapshot_restore(snapshots[first], NULL));
        for (uint32_t frame = first; frame < first + 5 && frame < FRAMES; frame++) {
            assert_int_equal(fingerprint(world), seen[frame]);
            assert_int_equal(world_hash(world), hashes[frame]);
            story_play(world, frame);
        }
    }
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        sn_snapshot_destroy(snapshots[frame]);
}

static void a_world_that_mispredicts_and_rolls_back_keeps_up_with_one_that_does_not(void **state)
{
    sn_world *world = *state, *straight = new_world();
    story_begin(world);
    story_begin(straight);
    sn_snapshot *right = take_snapshot(world), *wrong = take_snapshot(world);
    for (uint32_t frame = 0; frame < 2 * FRAMES; frame++) {
        assert_ok(sn_snapshot_save(frame % 2 ? wrong : right, NULL));
        story_play(world, 5000 + frame);
        assert_ok(sn_snapshot_save(frame % 2 ? right : wrong, NULL));
        assert_ok(sn_snapshot_restore(frame % 2 ? wrong : right, NULL));
        story_play(world, 9000 + frame);
        story_play(straight, 9000 + frame);
        assert_int_equal(fingerprint(world), fingerprint(straight));
        assert_int_equal(world_hash(world), world_hash(straight));
    }
    sn_snapshot_destroy(right);
    sn_snapshot_destroy(wrong);
    sn_world_destroy(straight);
}

static void what_was_destroyed_comes_back_with_its_id_name_and_user_data(void **state)
{
    int marks[2];
    sn_body_desc desc = ball_desc(at(0, 2, 0), 0.5f);
    desc.name = "ball";
    desc.user_data = &marks[0];
    sn_pin_desc pin_desc;
    sn_pin_defaults(&pin_desc, sizeof pin_desc);
    sn_body_id ball = pin_desc.body = add_body(*state, desc);
    pin_desc.user_data = &marks[1];
    sn_pin_id pin;
    assert_ok(sn_pin_create(*state, &pin_desc, &pin, NULL));
    sn_snapshot *snapshot = take_snapshot(*state);
    assert_ok(sn_body_destroy(*state, ball, NULL));
    sn_body_id heir = add_body(*state, ball_desc(at(0, 0, 0), 1));

    assert_ok(sn_snapshot_restore(snapshot, NULL));
    assert_string_equal(body_info(*state, ball).name, "ball");
    assert_ptr_equal(body_info(*state, ball).user_data, &marks[0]);
    assert_ptr_equal(pin_info(*state, pin).user_data, &marks[1]);
    assert_int_equal(sn_body_destroy(*state, heir, NULL), SN_ERROR_STALE_ID);
    sn_snapshot_destroy(snapshot);
}

static void a_sleeper_gets_back_the_pair_that_it_lost_with_another_body(void **state)
{
    sn_body_id sleeper = add_box(*state, SN_MOTION_DYNAMIC, at(0, 0.5, 0), sn_v3(1, 1, 1));
    sn_body_id far = add_box(*state, SN_MOTION_STATIC, at(9, 0.5, 0), sn_v3(1, 1, 1));
    assert_ok(sn_body_set_collision(*state, sleeper, far, false, NULL));
    run_frames(*state, 90);
    uint64_t hash = world_hash(*state);
    sn_snapshot *snapshot = take_snapshot(*state);
    assert_ok(sn_body_destroy(*state, far, NULL));
    assert_true(body_info(*state, sleeper).asleep);
    assert_ok(sn_snapshot_restore(snapshot, NULL));
    assert_int_equal(world_hash(*state), hash);
    sn_snapshot_destroy(snapshot);
}

static void saving_and_restoring_allocate_nothing_the_second_time(void **state)
{
    (void)state;
    budget memory = {.left = LONG_MAX};
    sn_world *world = new_world_on(&memory);
    story_begin(world);
    sn_snapshot *first = take_snapshot(world), *latest = take_snapshot(world);
    for (int round = 0; round < 3; round++) {
        memory.left = round < 2 ? LONG_MAX : 0;
        for (int frame = 0; frame < 20; frame++) {
            run_frames(world, 1);
            assert_ok(sn_snapshot_save(latest, NULL));
        }
        assert_ok(sn_snapshot_restore(first, NULL));
    }
    sn_world_destroy(world);
    sn_snapshot_destroy(first);
    sn_snapshot_destroy(latest);
    assert_int_equal(memory.live, 0);
}

static void a_save_or_restore_that_runs_out_of_memory_changes_nothing(void **state)
{
    budget memory = {.left = LONG_MAX};
    sn_world *world = new_world_on(&memory);
    sn_snapshot *empty = take_snapshot(world), *full = take_snapshot(world);
    story_begin(world);
    run_frames(world, 5);
    uint64_t hash = world_hash(world);
    long allowed = 0;
    for (; memory.left = allowed, sn_snapshot_save(full, NULL) == SN_ERROR_MEMORY; allowed++)
        assert_int_equal(world_hash(world), hash);
    assert_above((double)allowed, 40);
    memory.left = LONG_MAX;
    assert_ok(sn_snapshot_restore(empty, NULL));
    add_body(world, ball_desc(at(0, 1, 0), 1));
    add_body(*state, ball_desc(at(0, 1, 0), 1));
    for (allowed = 0; memory.left = allowed, sn_snapshot_restore(full, NULL) == SN_ERROR_MEMORY; allowed++)
        assert_int_equal(world_hash(world), world_hash(*state));
    assert_above((double)allowed, 40);
    assert_int_equal(world_hash(world), hash);
    sn_snapshot_destroy(empty);
    sn_snapshot_destroy(full);
    sn_world_destroy(world);
    assert_int_equal(memory.live, 0);
}

static void an_empty_snapshot_cannot_be_restored(void **state)
{
    sn_snapshot *snapshot;
    assert_int_equal(sn_snapshot_create(NULL, &snapshot, NULL), SN_ERROR_ARGUMENT);
    assert_int_equal(sn_snapshot_save(snapshot, NULL), SN_ERROR_ARGUMENT);
    assert_ok(sn_snapshot_create(*state, &snapshot, NULL));
    assert_int_equal(sn_snapshot_restore(snapshot, NULL), SN_ERROR_ARGUMENT);
    sn_snapshot_destroy(snapshot);
}

static void the_hash_tells_apart_worlds_that_look_alike_but_will_diverge(void **state)
{
    sn_world *world = *state;
    sn_body_id ball = add_body(world, ball_desc(at(0, 3, 0), 0.5f));
    sn_body_id lift = add_box(world, SN_MOTION_KINEMATIC, at(0, 1, 0), sn_v3(1, 1, 1));
    sn_pin_id pin = pin_to_world(world, ball, at(1, 3, 0));
    sn_snapshot *snapshot = take_snapshot(world);
    uint64_t hash = world_hash(world);
#define assert_changes_hash(change)                                                                                    \
    do {                                                                                                               \
        change;                                                                                                        \
        assert_int_not_equal(world_hash(world), hash);                                                                 \
        assert_ok(sn_snapshot_restore(snapshot, NULL));                                                                \
        assert_int_equal(world_hash(world), hash);                                                                     \
    } while (0)
    assert_changes_hash(set_setting(world, gravity.x, 1));
    assert_changes_hash(sn_body_set_mass(world, ball, 2, NULL));
    assert_changes_hash(sn_body_set_collision(world, ball, lift, false, NULL));
    assert_changes_hash(sn_body_set_motion(world, lift, SN_MOTION_DYNAMIC, NULL));
    assert_changes_hash(sn_body_set_target(world, lift, &(sn_transform){.rotation.w = 1}, 1, NULL));
    assert_changes_hash(sn_pin_set_target(world, pin, at(0, 0, 0), 1, NULL));
    assert_changes_hash(sn_pin_destroy(world, pin, NULL));
    assert_changes_hash(sn_body_destroy(world, add_body(world, ball_desc(at(9, 9, 9), 1)), NULL));
    sn_snapshot_destroy(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        world_test(scrubbing_in_any_order_gives_the_bits_of_the_straight_run),
        world_test(a_world_that_mispredicts_and_rolls_back_keeps_up_with_one_that_does_not),
        world_test(what_was_destroyed_comes_back_with_its_id_name_and_user_data),
        world_test(a_sleeper_gets_back_the_pair_that_it_lost_with_another_body),
        cmocka_unit_test(saving_and_restoring_allocate_nothing_the_second_time),
        world_test(a_save_or_restore_that_runs_out_of_memory_changes_nothing),
        world_test(an_empty_snapshot_cannot_be_restored),
        world_test(the_hash_tells_apart_worlds_that_look_alike_but_will_diverge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
