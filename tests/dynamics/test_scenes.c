// The benchmark's scenes, the larger ones with fewer dolls.
#include "support/dolls.h"

#include "engines/sinew.h"

static bench_score check_scene(const char *name, uint32_t dolls, uint32_t frames)
{
    const bench_scene_desc desc = {name, bench_humanoid(), 1, 1, dolls, frames};
    const bench_settings settings = {.effort = 1, .runs = 1, .threads = 1};
    bench_scene scene;
    bench_result result;
    sn_error error;
    assert_true(bench_scene_create(&desc, &scene, &error));
    if (!bench_run(&bench_sinew, &scene, &settings, NULL, &result, &error))
        fail_msg("%s", error.message);
    bench_scene_destroy(&scene);
    assert_below(result.score.joint_gap.max.value, 0.1);
    assert_int_equal(result.score.lost, 0);
    return result.score;
}

static void a_crowd_falls_with_no_gap_and_nothing_lost(void **state)
{
    (void)state;
    check_scene("crowd", 32, 180);
}

static void a_pile_forms_with_no_gap_and_nothing_lost(void **state)
{
    (void)state;
    check_scene("pile", 32, 240);
}

static void dolls_slam_with_no_gap_and_nothing_lost(void **state)
{
    (void)state;
    check_scene("slam", 0, 90);
}

static void a_doll_bears_200_kg_with_no_gap_and_its_pins_hold(void **state)
{
    (void)state;
    assert_below(check_scene("hang", 0, 0).pin_gap.max.value, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_falls_with_no_gap_and_nothing_lost),
        cmocka_unit_test(a_pile_forms_with_no_gap_and_nothing_lost),
        cmocka_unit_test(dolls_slam_with_no_gap_and_nothing_lost),
        cmocka_unit_test(a_doll_bears_200_kg_with_no_gap_and_its_pins_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
