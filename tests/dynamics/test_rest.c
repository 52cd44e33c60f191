#include "support/dolls.h"

enum { DROPS = 100 };

typedef struct masses {
    int light;
    double light_mass;
    int heavy;
    double heavy_mass;
} masses;

static const masses usual = {PELVIS, 8.4, CHEST, 12}, light_pelvis = {PELVIS, 0.5, CHEST, 12};

static test_doll *drop_dolls(sn_world *world, int count, masses with)
{
    static test_doll dolls[DROPS];
    uint32_t seed = 1;
    for (int i = 0; i < count; i++) {
        dolls[i] = tumbling_doll(at(8 * (i & 7), 0, 8 * (i >> 3)), &seed);
        dolls[i].bodies[with.light].mass = with.light_mass;
        dolls[i].bodies[with.heavy].mass = with.heavy_mass;
        doll_add(&dolls[i], world);
    }
    return dolls;
}

static void check_still_from_five_seconds(sn_world *world, int count, masses with)
{
    set_setting(world, sleep, false);
    test_doll *dolls = drop_dolls(world, count, with);
    run_frames(world, 299);
    double speeds[DROPS] = {0};
    for (int frame = 0; frame <= 60; frame++) {
        run_frames(world, 1);
        for (int i = 0; i < count; i++) {
            doll_errors errors = doll_measure(&dolls[i]);
            assert_below(errors.gap, MAX_GAP);
            assert_below(errors.sink, 0.005);
            speeds[i] = frame > 0 ? fmax(speeds[i], errors.speed) : 0;
        }
    }
    int moving = 0;
    for (int i = 0; i < count; i++) {
        if (speeds[i] >= AT_REST) {
            print_error("drop %d moves at %.1f mm/s\n", i, 1000 * speeds[i]);
            moving++;
        }
    }
    assert_int_equal(moving, 0);
}

static void check_asleep_by_six_seconds(sn_world *world, int count, masses with)
{
    const test_doll *dolls = drop_dolls(world, count, with);
    run_frames(world, 360);
    int awake = 0;
    for (int i = 0; i < count; i++)
        awake += !ragdoll_info(world, dolls[i].id).asleep;
    assert_int_equal(awake, 0);
}

static void a_hundred_drops_lie_still_from_five_seconds(void **state)
{
    check_still_from_five_seconds(*state, DROPS, usual);
}

static void a_hundred_drops_with_a_light_pelvis_lie_still_from_five_seconds(void **state)
{
    check_still_from_five_seconds(*state, DROPS, light_pelvis);
}

static void a_hundred_drops_sleep_by_six_seconds(void **state)
{
    check_asleep_by_six_seconds(*state, DROPS, usual);
}

static void a_hundred_drops_with_a_light_pelvis_sleep_by_six_seconds(void **state)
{
    check_asleep_by_six_seconds(*state, DROPS, light_pelvis);
}

static void a_tenth_of_a_gram_between_heavy_parts_comes_to_rest(void **state)
{
    check_still_from_five_seconds(*state, 16, (masses){BELLY, 1e-4, PELVIS, 100});
}

static void a_tenth_of_a_gram_at_the_end_of_100_kg_comes_to_rest(void **state)
{
    check_still_from_five_seconds(*state, 16, (masses){FOOT_L, 1e-4, SHIN_L, 100});
}

static void a_tenth_of_a_gram_beside_100_kg_falls_asleep(void **state)
{
    check_asleep_by_six_seconds(*state, 16, (masses){BELLY, 1e-4, PELVIS, 100});
}

static void a_stack_of_boxes_stands_still(void **state)
{
    sn_world *world = *state;
    set_setting(world, sleep, false);
    sn_body_id top = {0, 0};
    for (int i = 0; i < 6; i++)
        top = add_box(world, SN_MOTION_DYNAMIC, at(0.02 * (i & 1), 0.25 + 0.5 * i, 0), sn_v3(0.5f, 0.5f, 0.5f));
    run_frames(world, 180);
    sn_point settled = body_info(world, top).center;
    assert_below(point_distance(settled, at(0.02, 2.75, 0)), 0.005);
    run_frames(world, 180);
    assert_below(point_distance(body_info(world, top).center, settled), 0.0005);
}

static void a_light_box_bears_one_a_hundred_times_heavier(void **state)
{
    sn_world *world = *state;
    set_setting(world, sleep, false);
    add_box(world, SN_MOTION_DYNAMIC, at(0, 0.25, 0), sn_v3(0.5f, 0.5f, 0.5f));
    sn_body_desc heavy = box_desc(at(0, 0.75, 0), sn_v3(0.5f, 0.5f, 0.5f));
    heavy.mass = 100;
    sn_body_id id = add_body(world, heavy);
    run_frames(world, 180);
    assert_below(point_distance(body_info(world, id).center, heavy.transform.position), 0.005);
    assert_below(sn_length(body_info(world, id).velocity.linear), AT_REST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        world_test(a_hundred_drops_lie_still_from_five_seconds),
        world_test(a_hundred_drops_with_a_light_pelvis_lie_still_from_five_seconds),
        world_test(a_hundred_drops_sleep_by_six_seconds),
        world_test(a_hundred_drops_with_a_light_pelvis_sleep_by_six_seconds),
        world_test(a_tenth_of_a_gram_between_heavy_parts_comes_to_rest),
        world_test(a_tenth_of_a_gram_at_the_end_of_100_kg_comes_to_rest),
        world_test(a_tenth_of_a_gram_beside_100_kg_falls_asleep),
        world_test(a_stack_of_boxes_stands_still),
        world_test(a_light_box_bears_one_a_hundred_times_heavier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
