#include "story.h"
#include "support/figures.h"

#include <stdlib.h>

enum { FRAMES = 40 };

typedef struct stage {
    figure *person;
    sn_rig *rig;
    sn_world *world;
} stage;

static int set_up(void **state)
{
    static stage s;
    s.person = figure_person(0.8f);
    sn_rig_desc desc = figure_desc(s.person);
    s.rig = rig_from(&desc);
    s.world = new_world();
    *state = &s;
    return 0;
}

static int tear_down(void **state)
{
    stage *s = *state;
    sn_world_destroy(s->world);
    sn_rig_destroy(s->rig);
    test_free(s->person);
    return 0;
}

static sn_result take_up(sn_world *world, const sn_rig *rig, sn_ragdoll_id ragdoll, sn_character **character)
{
    sn_character_desc desc;
    sn_character_defaults(&desc, sizeof desc);
    desc.rig = rig;
    desc.ragdoll = ragdoll;
    return sn_character_create(world, &desc, character, NULL);
}

static sn_character *add_runner(sn_world *world, const sn_rig *rig)
{
    sn_character *character;
    assert_ok(take_up(world, rig, (sn_ragdoll_id){0, 0}, &character));
    return character;
}

static sn_ragdoll_id ragdoll_of(const sn_character *character)
{
    sn_character_info info = {.size = sizeof info};
    assert_ok(sn_character_get_info(character, &info, NULL));
    return info.ragdoll;
}

// It runs, is hit, goes limp at the start of the next frame, and blends back. Writes the pose to draw.
static void play(const stage *s, sn_world *world, sn_character *character, int frame, sn_mat4 *pose)
{
    if (frame == 8 || frame == 20)
        assert_ok(sn_character_set_mode(character, frame == 8 ? SN_MODE_RAGDOLL : SN_MODE_ANIMATED, 0.2f, NULL));
    double time = (frame + 1) * 0.02;
    figure_run(s->person, time, pose);
    sn_transform root = {{0, 0, time}, {0, 0, 0, 1}};
    assert_ok(sn_character_set_pose(character, &root, pose, s->person->count, 0, time, NULL));
    assert_ok(sn_world_advance(world, 0.02, NULL, NULL));
    if (frame == 7)
        assert_ok(sn_character_apply_impulse(character, 1, sn_v3(40, 0, 0), at(0, 1.2, 0), NULL));
    assert_ok(sn_character_get_pose(character, NULL, pose, s->person->count, 0, NULL));
}

static sn_mat4 straight[FRAMES][FIGURE_BONES];

static void assert_goes_on_from(const stage *s, sn_world *world, sn_character *character, int first)
{
    sn_mat4 pose[FIGURE_BONES];
    for (int frame = first; frame < first + 3 && frame < FRAMES; frame++) {
        play(s, world, character, frame, pose);
        assert_memory_equal(pose, straight[frame], s->person->count * sizeof *pose);
    }
}

static void a_character_goes_on_from_any_frame_as_it_did(void **state)
{
    const stage *s = *state;
    sn_character *character = add_runner(s->world, s->rig);
    sn_snapshot *snapshots[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        snapshots[frame] = take_snapshot(s->world);
        play(s, s->world, character, frame, straight[frame]);
    }
    for (int k = 0; k < FRAMES; k++) {
        int frame = k * 17 % FRAMES;
        assert_ok(sn_snapshot_restore(snapshots[frame], NULL));
        assert_goes_on_from(s, s->world, character, frame);
        sn_snapshot_destroy(snapshots[frame]);
    }
    sn_character_destroy(character);
}

static void a_stored_character_goes_on_in_a_fresh_world_and_in_one_that_has_it(void **state)
{
    const stage *s = *state;
    sn_character *character = add_runner(s->world, s->rig), *heir;
    stored data[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        data[frame] = write_world(s->world);
        play(s, s->world, character, frame, straight[frame]);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        sn_world *fresh = new_world();
        assert_ok(sn_world_read(fresh, data[frame].bytes, data[frame].size, NULL));
        assert_ok(sn_world_read(s->world, data[frame].bytes, data[frame].size, NULL));
        assert_int_equal(world_hash(fresh), world_hash(s->world));
        assert_ok(take_up(fresh, s->rig, ragdoll_of(character), &heir));
        assert_goes_on_from(s, fresh, heir, frame);
        assert_goes_on_from(s, s->world, character, frame);
        sn_character_destroy(heir);
        sn_world_destroy(fresh);
        free(data[frame].bytes);
    }
    sn_character_destroy(character);
}

static void a_character_from_an_undone_future_waits_and_harms_nothing(void **state)
{
    const stage *s = *state;
    sn_snapshot *before = take_snapshot(s->world);
    sn_character *first = add_runner(s->world, s->rig);
    sn_ragdoll_id id = ragdoll_of(first);
    sn_snapshot *after = take_snapshot(s->world);
    assert_ok(sn_snapshot_restore(before, NULL));
    sn_character *second = add_runner(s->world, s->rig);
    assert_int_equal(ragdoll_of(second).slot, id.slot);
    assert_int_equal(ragdoll_of(second).generation, id.generation);
    assert_int_equal(sn_character_set_mode(first, SN_MODE_RAGDOLL, 0, NULL), SN_ERROR_STALE_ID);

    assert_ok(sn_snapshot_restore(after, NULL));
    sn_character_destroy(second);
    assert_ok(sn_character_set_mode(first, SN_MODE_RAGDOLL, 0, NULL));
    sn_character_destroy(first);
    sn_snapshot_destroy(before);
    sn_snapshot_destroy(after);
}

static void a_destroyed_character_is_taken_up_once_and_only_with_its_rig(void **state)
{
    const stage *s = *state;
    sn_character *character = add_runner(s->world, s->rig), *other;
    sn_ragdoll_id id = ragdoll_of(character);
    sn_snapshot *snapshot = take_snapshot(s->world);
    for (int frame = 0; frame < 14; frame++) {
        if (frame == 10)
            assert_ok(sn_snapshot_save(snapshot, NULL));
        play(s, s->world, character, frame, straight[frame]);
    }
    sn_character_destroy(character);
    assert_ok(sn_snapshot_restore(snapshot, NULL));

    figure *dog = figure_dog();
    sn_rig_desc desc = figure_desc(dog);
    sn_rig *wrong = rig_from(&desc);
    assert_int_equal(take_up(s->world, wrong, id, &other), SN_ERROR_FORMAT);
    assert_ok(take_up(s->world, s->rig, id, &character));
    assert_int_equal(take_up(s->world, s->rig, id, &other), SN_ERROR_ARGUMENT);
    assert_goes_on_from(s, s->world, character, 10);
    sn_character_destroy(character);
    sn_snapshot_destroy(snapshot);
    sn_rig_destroy(wrong);
    test_free(dog);
}

#define stage_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_character_goes_on_from_any_frame_as_it_did),
        stage_test(a_stored_character_goes_on_in_a_fresh_world_and_in_one_that_has_it),
        stage_test(a_character_from_an_undone_future_waits_and_harms_nothing),
        stage_test(a_destroyed_character_is_taken_up_once_and_only_with_its_rig),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
