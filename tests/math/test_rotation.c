#include "support/testing.h"

#include "math/rotation.h"
#include "math/trig.h"

static void trigonometry_agrees_with_the_c_library(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        sn_vec3 v = random_vector(&seed, 20);
        assert_near(sn_sin(v.x), sin((double)v.x), 1e-7);
        assert_near(sn_cos(v.x), cos((double)v.x), 1e-7);
        assert_near(sn_tan(v.x / 20), tan((double)(v.x / 20)), 2e-7);
        assert_near(sn_atan2(v.y, v.z), atan2((double)v.y, (double)v.z), 2e-7);
        assert_near(sn_acos(v.x / 20), acos((double)(v.x / 20)), 2e-7);
    }
}

static void a_rotation_survives_each_conversion(void **state)
{
    (void)state;
    uint32_t seed = 2;
    for (int i = 0; i < 1000; i++) {
        sn_quat q = random_rotation(&seed);
        sn_vec3 v = random_vector(&seed, 1), turned = sn_rotate(q, v);
        sn_mat3 m = sn_mat3_from_quat(q);
        assert_below(sn_distance(sn_mat3_apply(&m, v), turned), 2e-6);
        assert_below(sn_distance(sn_rotate(sn_quat_from_mat3(&m), v), turned), 2e-6);
        assert_below(sn_distance(sn_rotate(sn_quat_from_vector(sn_quat_to_vector(q)), v), turned), 2e-6);
    }
}

static void the_rotation_between_opposite_vectors_is_a_half_turn(void **state)
{
    (void)state;
    sn_vec3 up = {0, 1, 0};
    assert_below(sn_distance(sn_rotate(sn_quat_between(up, sn_neg(up)), up), sn_neg(up)), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_agrees_with_the_c_library),
        cmocka_unit_test(a_rotation_survives_each_conversion),
        cmocka_unit_test(the_rotation_between_opposite_vectors_is_a_half_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
