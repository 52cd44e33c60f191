#include "support/testing.h"

#include "anim/matrix.h"

#include <string.h>

enum { BONES = 12 };

static sn_result make(const int32_t *parents, const sn_trs *rest, uint32_t count, sn_skeleton **skeleton,
                      sn_error *error)
{
    sn_skeleton_desc desc;
    sn_skeleton_defaults(&desc, sizeof desc);
    desc.bone_count = count;
    desc.parents = parents;
    desc.rest = rest;
    return sn_skeleton_create(&desc, skeleton, error);
}

static void a_child_listed_before_its_parent_is_scaled_turned_and_moved_by_it(void **state)
{
    (void)state;
    const sn_trs rest[] = {{{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, {{0, 0, 5}, {0, 0, 1, 1}, {2, 2, 2}}};
    sn_skeleton *skeleton;
    sn_mat4 model[2];
    assert_ok(make((int32_t[]){1, -1}, rest, 2, &skeleton, NULL));
    assert_ok(sn_skeleton_local_to_model(skeleton, rest, model, 2, NULL));
    assert_below(sn_distance(sn_matrix_column(&model[0], 3), sn_v3(0, 2, 5)), 1e-6);
    sn_skeleton_destroy(skeleton);
}

static void a_pose_with_mirrors_and_uneven_scales_survives_model_space(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        int32_t parents[BONES];
        sn_trs pose[BONES], read[BONES];
        for (int i = 0; i < BONES; i++) {
            parents[i] = (int32_t)random_between(&seed, 0, (float)i + 0.99f) - 1;
            sn_vec3 sign = sn_v3(1, random_between(&seed, 0, 1) < 0.3f ? -1.0f : 1.0f, 1);
            sn_vec3 scale = sn_mul(sign, sn_add(sn_v3(1, 1, 1), random_vector(&seed, 0.3f)));
            pose[i] = (sn_trs){random_vector(&seed, 1), random_rotation(&seed), scale};
            read[i] = (sn_trs){{0, 0, 0}, {0, 0, 0, 1}, sign};
        }
        sn_skeleton *skeleton;
        sn_mat4 model[BONES];
        assert_ok(make(parents, pose, BONES, &skeleton, NULL));
        assert_ok(sn_skeleton_local_to_model(skeleton, pose, model, BONES, NULL));
        assert_ok(sn_skeleton_model_to_local(skeleton, model, read, BONES, NULL));
        for (int i = 0; i < BONES; i++) {
            assert_below(sn_distance(read[i].translation, pose[i].translation), 1e-5);
            assert_below(sn_distance(read[i].scale, pose[i].scale), 1e-5);
            assert_near(fabsf(sn_quat_dot(read[i].rotation, pose[i].rotation)), 1, 1e-6);
        }
        sn_skeleton_destroy(skeleton);
    }
}

static void what_a_scale_of_zero_hides_keeps_its_local_pose(void **state)
{
    (void)state;
    const sn_trs rest[] = {{{0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0}}, {{3, 0, 0}, {1, 0, 0, 0}, {2, 2, 2}}};
    sn_trs read[] = {rest[0], rest[1]};
    sn_skeleton *skeleton;
    sn_mat4 model[2];
    assert_ok(make((int32_t[]){-1, 0}, rest, 2, &skeleton, NULL));
    assert_ok(sn_skeleton_local_to_model(skeleton, rest, model, 2, NULL));
    assert_ok(sn_skeleton_model_to_local(skeleton, model, read, 2, NULL));
    assert_memory_equal(read, rest, sizeof rest);
    sn_skeleton_destroy(skeleton);
}

static void a_bad_skeleton_is_refused_with_its_cause(void **state)
{
    (void)state;
    sn_trs rest[] = {sn_trs_identity(), sn_trs_identity(), sn_trs_identity()};
    sn_skeleton *skeleton;
    sn_error error;
    assert_int_equal(make((int32_t[]){-1, 2, 1}, rest, 3, &skeleton, &error), SN_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "its own ancestor"));
    assert_int_equal(make((int32_t[]){-1, 3, 1}, rest, 3, &skeleton, &error), SN_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "parents[1] is 3"));
    rest[2].scale.y = NAN;
    assert_int_equal(make((int32_t[]){-1, 0, 1}, rest, 3, &skeleton, &error), SN_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "rest[2]: scale"));
    assert_null(skeleton);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_listed_before_its_parent_is_scaled_turned_and_moved_by_it),
        cmocka_unit_test(a_pose_with_mirrors_and_uneven_scales_survives_model_space),
        cmocka_unit_test(what_a_scale_of_zero_hides_keeps_its_local_pose),
        cmocka_unit_test(a_bad_skeleton_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
