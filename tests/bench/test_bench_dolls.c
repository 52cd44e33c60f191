#include "support/testing.h"

#include "harness/doll_file.h"
#include "harness/scene.h"
#include "harness/variety.h"

#include <stdlib.h>
#include <string.h>

#define CAPSULE "'capsule': {'a': [0, 0, 0], 'b': [0, 1, 0], 'radius': 0.1}, 'mass': 2"
#define ROOT "{'name': 'root', 'parent': null, " CAPSULE "}"
#define HINGE "'type': 'hinge', 'anchor': [0, 1, 0], 'friction_nm': 0.5"
#define JOINT "'joint': {" HINGE ", 'axis': [0, 0, -2], 'range_deg': [-10, 90]}"
#define CHILD(name, parent) "{'name': '" name "', 'parent': '" parent "', " CAPSULE ", " JOINT "}"
#define DOLL(bodies) "{'bodies': [" bodies "]}"

/// Takes JSON written with single quotes.
static bench_doll *parse(const char *text, sn_error *error)
{
    char json[2000];
    size_t size = strlen(text);
    for (size_t i = 0; i < size; i++)
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return bench_doll_parse(json, size, error);
}

static void bodies_may_come_before_their_parents_and_after_a_byte_order_mark(void **state)
{
    (void)state;
    sn_error error;
    bench_doll *doll = parse("\xEF\xBB\xBF" DOLL(CHILD("tip", "arm") ",\r\n" ROOT "," CHILD("arm", "root")), &error);
    assert_non_null(doll);
    const bench_body *tip = &doll->bodies[doll->file_order[0]];
    assert_string_equal(tip->name, "tip");
    assert_string_equal(doll->bodies[tip->parent].name, "arm");
    assert_true(doll->count == 3 && doll->bodies[0].parent == -1 && tip->parent == 1);
    assert_true(tip->joint.type == BENCH_HINGE && tip->joint.axis.z == -1 && tip->joint.low == -10 && tip->mass == 2);
    free(doll);
}

static void a_bad_doll_gets_a_message_that_names_the_cause(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"{'bodies': [", "line 1"},
        {"\xFF\xFE{", "UTF-16"},
        {DOLL(""), "list of 1 to 1024"},
        {DOLL(ROOT "," ROOT), "two bodies are named 'root'"},
        {DOLL(ROOT "," CHILD("arm", "rot")), "'rot', is not in the file"},
        {DOLL(ROOT "," CHILD("a", "b") "," CHILD("b", "a")), "loop"},
        {DOLL(ROOT ", {'name': 'other', " CAPSULE "}"), "one root"},
        {DOLL(ROOT ", {'name': 'arm', 'parent': 'root', " CAPSULE "}"), "'arm' needs a joint"},
        {DOLL("{'name': 'x', 'capsule': {'a': [0, 0, 0], 'b': [0, 1, 0], 'radius': -1}}"), "radius is -1"},
        {DOLL("{'name': 'x', 'capsule': {'a': [0, 0], 'b': [0, 1, 0], 'radius': 1}}"), "a must be a list of 3"},
        {DOLL(ROOT ", {'name': 'x', 'parent': 'root', " CAPSULE ", 'joint': {" HINGE ", 'axis': [0, 0, 0]}}"),
         "axis is zero"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sn_error error;
        assert_null(parse(cases[i][0], &error));
        if (!strstr(error.message, cases[i][1]))
            fail_msg("\"%s\" lacks \"%s\"", error.message, cases[i][1]);
    }
}

static void a_doll_without_the_named_bodies_hangs_by_its_farthest_tips(void **state)
{
    (void)state;
    bench_body bodies[16];
    memcpy(bodies, bench_humanoid()->bodies, sizeof bodies);
    bodies[bench_doll_find(bench_humanoid(), "hand_l")].name[0] = 'H';
    const bench_doll doll = {16, bodies, NULL};
    bench_scene scene;
    sn_error error;
    assert_true(bench_scene_create(&(bench_scene_desc){"hang", &doll, 1, 1, 0, 0}, &scene, &error));
    assert_near(bench_distance(scene.dolls->top.point, scene.dolls->bottom.point), 1.76, 1e-9);
    bench_scene_destroy(&scene);
}

static void the_first_doll_of_a_crowd_takes_the_first_four_random_numbers(void **state)
{
    (void)state;
    const double yaw = 2 * BENCH_PI * 0.23645550, pitch = 2 * BENCH_PI * 0.36927062;
    bench_scene scene;
    sn_error error;
    assert_true(bench_scene_create(&(bench_scene_desc){"crowd", bench_humanoid(), 1, 1, 0, 0}, &scene, &error));
    bench_vec head = bench_v(sin(pitch) * sin(yaw), 1.5 + cos(pitch), sin(pitch) * cos(yaw));
    assert_below(bench_distance(bench_placed(scene.dolls, bench_v(0, 2, 0)), head), 1e-6);
    assert_below(bench_distance(scene.dolls->velocity, bench_v(4 * 0.504242 - 2, 0, 4 * 0.704883 - 2)), 1e-5);
    assert_below(bench_distance(bench_placed(&scene.dolls[255], bench_v(0, 1, 0)), bench_v(45, 1.5, 45)), 1e-9);
    bench_scene_destroy(&scene);
}

static bool same_tree(const bench_doll *a, const bench_doll *b)
{
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = a->bodies[i].parent == b->bodies[i].parent;
    return same;
}

static void no_two_varied_dolls_are_alike(void **state)
{
    (void)state;
    bench_doll *trees = bench_vary_trees(bench_humanoid()), *builds = bench_vary_proportions(bench_humanoid());
    for (int i = 0; i < BENCH_PROPORTION_KINDS; i++) {
        for (int j = 0; j < i; j++) {
            assert_true(builds[i].bodies[2].a.y != builds[j].bodies[2].a.y);
            assert_false(i < BENCH_TREE_KINDS && same_tree(&trees[i], &trees[j]));
        }
    }
    free(trees);
    free(builds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_may_come_before_their_parents_and_after_a_byte_order_mark),
        cmocka_unit_test(a_bad_doll_gets_a_message_that_names_the_cause),
        cmocka_unit_test(a_doll_without_the_named_bodies_hangs_by_its_farthest_tips),
        cmocka_unit_test(the_first_doll_of_a_crowd_takes_the_first_four_random_numbers),
        cmocka_unit_test(no_two_varied_dolls_are_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
