#include "support/testing.h"

#include "anim/clip.h"
#include "anim/matrix.h"

#include <string.h>

static const sn_trs rest = {{7, 8, 9}, {0, 0, 0, 1}, {2, 2, 2}};
static const float times[] = {1, 3}, places[] = {10, 0, 0, 20, 0, 0};

static sn_result make(sn_channel channel, sn_clip **clip, sn_error *error)
{
    sn_clip_desc desc;
    sn_clip_defaults(&desc, sizeof desc);
    desc.channels = &channel;
    desc.channel_count = 1;
    return sn_clip_create(&desc, clip, error);
}

static sn_result try_sample(sn_channel channel, double time, bool loop, sn_trs *pose)
{
    sn_skeleton *skeleton;
    sn_clip *clip;
    sn_skeleton_desc desc = {.size = sizeof desc, .bone_count = 1, .parents = (int32_t[]){-1}, .rest = &rest};
    assert_ok(sn_skeleton_create(&desc, &skeleton, NULL));
    assert_ok(make(channel, &clip, NULL));
    sn_result result = sn_clip_sample(clip, skeleton, time, loop, pose, 1, NULL);
    sn_clip_destroy(clip);
    sn_skeleton_destroy(skeleton);
    return result;
}

static sn_trs sample(sn_channel channel, double time, bool loop)
{
    sn_trs pose;
    assert_ok(try_sample(channel, time, loop, &pose));
    return pose;
}

static sn_channel sliding(sn_interpolation interpolation)
{
    return (sn_channel){0, SN_CHANNEL_TRANSLATION, interpolation, 2, times, places};
}

static void linear_keys_hold_beyond_their_ends_and_leave_the_rest_alone(void **state)
{
    (void)state;
    assert_near(sample(sliding(SN_INTERPOLATION_LINEAR), 1.5, false).translation.x, 12.5, 0);
    assert_near(sample(sliding(SN_INTERPOLATION_LINEAR), -4, false).translation.x, 10, 0);
    assert_near(sample(sliding(SN_INTERPOLATION_LINEAR), 9, false).translation.x, 20, 0);
    assert_near(sample(sliding(SN_INTERPOLATION_LINEAR), 2, false).scale.x, 2, 0);
}

static void a_step_comes_at_its_key_even_where_a_float_cannot_hold_the_time(void **state)
{
    (void)state;
    sn_channel channel = sliding(SN_INTERPOLATION_STEP);
    channel.times = (float[]){0, 0.1f};
    assert_near(sample(channel, 0.0999, false).translation.x, 10, 0);
    assert_near(sample(channel, 0.1, false).translation.x, 20, 0);
}

static void a_spline_reproduces_a_cubic(void **state)
{
    (void)state;
    const float cube[] = {99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0, 0}; // t^3, whose slope is 3 t^2.
    sn_channel channel = {0, SN_CHANNEL_TRANSLATION, SN_INTERPOLATION_CUBIC, 2, times, cube};
    for (int i = 0; i <= 8; i++)
        assert_near(sample(channel, 1 + i / 4.0, false).translation.x, pow(1 + i / 4.0, 3), 1e-5);
}

static void a_rotation_turns_steadily_by_the_short_way(void **state)
{
    (void)state;
    const float turns[] = {0, 0, 0, 1, 0, -sinf(1), 0, -cosf(1)};
    sn_quat q =
        sample((sn_channel){0, SN_CHANNEL_ROTATION, SN_INTERPOLATION_LINEAR, 2, times, turns}, 1.5, false).rotation;
    assert_below(sn_distance(sn_quat_to_vector(q), sn_v3(0, 0.5f, 0)), 1e-6);
}

static void a_loop_repeats_both_ways_and_shows_its_start_on_the_seam(void **state)
{
    (void)state;
    sn_channel channel = sliding(SN_INTERPOLATION_LINEAR);
    assert_near(sample(channel, 3002, true).translation.x, 15, 1e-5);
    assert_near(sample(channel, -1, true).translation.x, 15, 1e-5);
    channel.times = (float[]){0, 0.1f};
    for (int lap = 0; lap < 50; lap++)
        assert_near(sample(channel, lap * 0.1, true).translation.x, 10, 1e-3);
}

static double rate_of(double rate, uint32_t skip_every)
{
    float keys[60], values[3 * 60] = {0};
    for (uint32_t i = 0, frame = 1; i < 60; i++, frame += i % skip_every == 0 ? 5 : 1)
        keys[i] = (float)(frame / rate);
    sn_clip *clip;
    assert_ok(make((sn_channel){0, SN_CHANNEL_SCALE, SN_INTERPOLATION_LINEAR, 60, keys, values}, &clip, NULL));
    double found = sn_clip_frame_rate(clip);
    sn_clip_destroy(clip);
    return found;
}

static void the_frame_rate_is_found_although_keys_were_dropped(void **state)
{
    (void)state;
    assert_near(rate_of(24, 3), 24, 0);
    assert_near(rate_of(120, 100), 120, 0);
    assert_near(rate_of(29.97, 4), 29.97, 1e-3);
    assert_near(rate_of(2, 100), 0, 0);
}

static void bad_keys_and_a_bone_that_the_skeleton_lacks_are_refused(void **state)
{
    (void)state;
    sn_clip *clip;
    sn_error error;
    sn_channel channel = sliding(SN_INTERPOLATION_LINEAR);
    channel.bone = 1;
    assert_int_equal(try_sample(channel, 0, false, &(sn_trs){0}), SN_ERROR_ARGUMENT);
    channel.times = (float[]){2, 1};
    assert_int_equal(make(channel, &clip, &error), SN_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "channels[0]: key 1 is at 1 s"));
    channel = (sn_channel){0, SN_CHANNEL_ROTATION, SN_INTERPOLATION_LINEAR, 1, times, (float[4]){0}};
    assert_int_equal(make(channel, &clip, &error), SN_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "not zero"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_keys_hold_beyond_their_ends_and_leave_the_rest_alone),
        cmocka_unit_test(a_step_comes_at_its_key_even_where_a_float_cannot_hold_the_time),
        cmocka_unit_test(a_spline_reproduces_a_cubic),
        cmocka_unit_test(a_rotation_turns_steadily_by_the_short_way),
        cmocka_unit_test(a_loop_repeats_both_ways_and_shows_its_start_on_the_seam),
        cmocka_unit_test(the_frame_rate_is_found_although_keys_were_dropped),
        cmocka_unit_test(bad_keys_and_a_bone_that_the_skeleton_lacks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
