#include "support/testing.h"

#include "math/rotation.h"

#include <fenv.h>

static const sn_host_space SPACES[] = {{1, false, false}, {1, false, true}, {39.37, true, false}, {100, true, true}};
enum { SPACE_COUNT = sizeof SPACES / sizeof *SPACES };

static void assert_same(sn_vec3 a, sn_vec3 b)
{
    assert_below(sn_distance(a, b), 1e-5);
}

static void points_follow_the_table_of_hosts(void **state)
{
    (void)state;
    const sn_point expected[SPACE_COUNT] = {{1, 2, 3}, {1, 2, -3}, {1, 3, -2}, {1, 3, 2}};
    for (int i = 0; i < SPACE_COUNT; i++) {
        double unit = SPACES[i].units_per_metre;
        sn_point host = {unit, 2 * unit, 3 * unit};
        assert_below(sn_length(sn_point_sub(sn_point_from_host(SPACES[i], host), expected[i])), 1e-12);
        assert_below(sn_length(sn_point_sub(sn_point_to_host(SPACES[i], expected[i]), host)), 1e-12);
    }
}

static void a_rotation_turns_a_vector_alike_in_both_spaces(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (int i = 0; i < SPACE_COUNT; i++) {
        sn_host_space s = SPACES[i];
        sn_quat q = random_rotation(&seed);
        sn_vec3 v = random_vector(&seed, 0.1f), turned = sn_rotate(q, v);
        assert_same(sn_rotate(sn_rotation_from_host(s, q), sn_vector_from_host(s, v)), sn_vector_from_host(s, turned));
        assert_same(sn_rotate(sn_rotation_to_host(s, q), sn_vector_to_host(s, v)), sn_vector_to_host(s, turned));
    }
}

static void a_spin_gives_a_point_the_same_velocity_in_both_spaces(void **state)
{
    (void)state;
    uint32_t seed = 2;
    for (int i = 0; i < SPACE_COUNT; i++) {
        sn_host_space s = SPACES[i];
        sn_vec3 spin = random_vector(&seed, 1), arm = random_vector(&seed, 0.1f), speed = sn_cross(spin, arm);
        assert_same(sn_cross(sn_spin_from_host(s, spin), sn_vector_from_host(s, arm)), sn_vector_from_host(s, speed));
        assert_same(sn_cross(sn_spin_to_host(s, spin), sn_vector_to_host(s, arm)), sn_vector_to_host(s, speed));
    }
}

static sn_vec3 apply(sn_mat4 matrix, sn_vec3 p)
{
    const float *m = matrix.m;
    sn_mat3 linear = {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}};
    return sn_add(sn_mat3_apply(&linear, p), sn_v3(m[12], m[13], m[14]));
}

static void a_matrix_moves_a_point_alike_in_both_spaces(void **state)
{
    (void)state;
    const sn_mat4 m = {{1, 0.2f, 0.3f, 0, -0.4f, 0.5f, 0.6f, 0, 0.7f, -0.8f, 0.9f, 0, 0.01f, 0.02f, 0.03f, 1}};
    const sn_vec3 p = {0.05f, -0.02f, 0.07f}, moved = apply(m, p);
    for (int i = 0; i < SPACE_COUNT; i++) {
        sn_host_space s = SPACES[i];
        assert_same(apply(sn_matrix_from_host(s, m), sn_vector_from_host(s, p)), sn_vector_from_host(s, moved));
        assert_same(apply(sn_matrix_to_host(s, m), sn_vector_to_host(s, p)), sn_vector_to_host(s, moved));
    }
}

static void a_space_without_a_unit_gives_no_length(void **state)
{
    (void)state;
    const double units[] = {0, -100, INFINITY, NAN};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        sn_host_space space = {.units_per_metre = units[i]};
        assert_true(isnan(sn_point_from_host(space, (sn_point){1, 2, 3}).x));
        assert_true(isnan(sn_vector_to_host(space, sn_v3(1, 2, 3)).y));
    }
}

static void the_rounding_mode_of_the_host_changes_no_bit(void **state)
{
    (void)state;
    const sn_host_space centimetres = {.units_per_metre = 100};
    sn_vec3 usual = sn_vector_from_host(centimetres, sn_v3(1, -1, 7));
    assert_int_equal(fesetround(FE_UPWARD), 0);
    sn_vec3 upward = sn_vector_from_host(centimetres, sn_v3(1, -1, 7));
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_below(sn_distance(usual, upward), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_follow_the_table_of_hosts),
        cmocka_unit_test(a_rotation_turns_a_vector_alike_in_both_spaces),
        cmocka_unit_test(a_spin_gives_a_point_the_same_velocity_in_both_spaces),
        cmocka_unit_test(a_matrix_moves_a_point_alike_in_both_spaces),
        cmocka_unit_test(a_space_without_a_unit_gives_no_length),
        cmocka_unit_test(the_rounding_mode_of_the_host_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
