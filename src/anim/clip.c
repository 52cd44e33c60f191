#include "anim/clip.h"

#include "anim/keys.h"
#include "anim/skeleton.h"
#include "base/check.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "math/vector.h"

#include <string.h>

#define DESC_FIRST_SIZE SN_SIZE_THROUGH(sn_clip_desc, allocator)

void sn_clip_defaults(sn_clip_desc *desc, size_t size)
{
    sn_struct_defaults(desc, size, &(sn_clip_desc){0}, sizeof *desc);
}

static sn_result check_channel(const sn_channel *channel, sn_error *error)
{
    SN_TRY(sn_check_number("bone", channel->bone, 0, SN_MAX_BONES - 1, "", error));
    SN_TRY(sn_check_number("target", channel->target, 0, SN_CHANNEL_SCALE, "", error));
    sn_keys keys = sn_channel_keys(channel);
    return sn_keys_check(&keys, error);
}

static sn_result check_desc(const sn_clip_desc *desc, size_t *number_count, sn_error *error)
{
    SN_TRY(sn_check_allocator(&desc->allocator, error));
    SN_TRY(sn_check_number("duration", desc->duration, 0, SN_MAX_KEY_TIME, " s", error));
    if (desc->channel_count > 0)
        SN_REQUIRE(desc->channels, error);
    for (uint32_t i = 0; i < desc->channel_count; i++) {
        if (check_channel(&desc->channels[i], error) != SN_OK) {
            sn_error_prefix(error, "channels[%lu]", (unsigned long)i);
            return SN_ERROR_ARGUMENT;
        }
        sn_keys keys = sn_channel_keys(&desc->channels[i]);
        *number_count += keys.count + sn_keys_value_count(&keys);
        if (*number_count > SIZE_MAX / 8)
            return SN_FAIL_MEMORY(error);
    }
    return SN_OK;
}

static const float *append(float **end, const float *numbers, size_t count)
{
    const float *start = memcpy(*end, numbers, count * sizeof *numbers);
    *end += count;
    return start;
}

static void copy_channels(sn_clip *clip, const sn_clip_desc *desc)
{
    float *end = clip->numbers;
    clip->channel_count = desc->channel_count;
    clip->duration = desc->duration;
    for (uint32_t i = 0; i < desc->channel_count; i++) {
        sn_keys keys = sn_channel_keys(&desc->channels[i]);
        sn_channel *channel = &clip->channels[i];
        *channel = desc->channels[i];
        channel->times = append(&end, keys.times, keys.count);
        channel->values = append(&end, keys.values, sn_keys_value_count(&keys));
        clip->start = i == 0 ? keys.times[0] : sn_min(clip->start, keys.times[0]);
        clip->duration = sn_max(clip->duration, keys.times[keys.count - 1]);
        if (channel->bone >= clip->bones_needed)
            clip->bones_needed = channel->bone + 1;
    }
}

static sn_result create(const sn_clip_desc *given, sn_clip **clip, sn_error *error)
{
    SN_REQUIRE(clip, error);
    *clip = NULL;
    sn_clip_desc desc = {0};
    size_t number_count = 0;
    SN_TRY(sn_struct_read("desc", given, &desc, sizeof desc, DESC_FIRST_SIZE, error));
    SN_TRY(check_desc(&desc, &number_count, error));
    sn_clip *made = sn_allocate(&desc.allocator, 1, sizeof *made);
    if (made == NULL)
        return SN_FAIL_MEMORY(error);
    made->allocator = desc.allocator;
    made->name = sn_copy_text(&desc.allocator, desc.name);
    made->channels = sn_allocate(&desc.allocator, desc.channel_count, sizeof *made->channels);
    made->numbers = sn_allocate(&desc.allocator, number_count, sizeof *made->numbers);
    if (made->name == NULL || made->channels == NULL || made->numbers == NULL) {
        sn_clip_destroy(made);
        return SN_FAIL_MEMORY(error);
    }
    copy_channels(made, &desc);
    *clip = made;
    return SN_OK;
}

sn_result sn_clip_create(const sn_clip_desc *desc, sn_clip **clip, sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(create(desc, clip, error));
}

void sn_clip_destroy(sn_clip *clip)
{
    if (clip == NULL)
        return;
    sn_allocator allocator = clip->allocator;
    sn_release(&allocator, clip->numbers);
    sn_release(&allocator, clip->channels);
    sn_release(&allocator, clip->name);
    sn_release(&allocator, clip);
}

sn_result sn_clip_get_desc(const sn_clip *clip, sn_clip_desc *desc, sn_error *error)
{
    SN_REQUIRE(clip, error);
    sn_clip_desc ours = {.channel_count = clip->channel_count,
                         .channels = clip->channels,
                         .name = clip->name,
                         .duration = clip->duration,
                         .allocator = clip->allocator};
    return sn_struct_write("desc", desc, &ours, sizeof ours, DESC_FIRST_SIZE, error);
}

sn_result sn_check_clip_fits(const sn_clip *clip, const sn_skeleton *skeleton, sn_error *error)
{
    if (clip != NULL && clip->bones_needed > skeleton->bone_count)
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "the clip moves bone %lu, but the skeleton has only %lu bones",
                       (unsigned long)clip->bones_needed - 1, (unsigned long)skeleton->bone_count);
    return SN_OK;
}

double sn_loop_time(double time, float duration)
{
    if (duration < 1e-6f)
        return 0;
    double within = time - (double)(int64_t)(time / duration) * duration;
    if (within < 0)
        within += duration;
    // The duration was rounded to a float, and its error grows with each loop.
    return duration - within <= sn_min((float)fabs(time) * 1e-7f, 1e-4f) ? 0 : within;
}

double sn_stop_time(double time, float duration)
{
    double within = sn_loop_time(time, duration);
    return time >= duration / 2 && within < 1e-4 ? duration : within;
}

float *sn_trs_part(sn_trs *trs, sn_channel_target target)
{
    static const size_t offsets[] = {offsetof(sn_trs, translation), offsetof(sn_trs, rotation),
                                     offsetof(sn_trs, scale)};
    return (float *)(void *)((char *)trs + offsets[target]);
}

void sn_clip_pose(const sn_clip *clip, const sn_skeleton *skeleton, double time, sn_trs *local)
{
    memcpy(local, skeleton->rest, skeleton->bone_count * sizeof *local);
    for (uint32_t i = 0; clip != NULL && i < clip->channel_count; i++) {
        const sn_channel *channel = &clip->channels[i];
        sn_keys keys = sn_channel_keys(channel);
        sn_keys_sample(&keys, time, sn_trs_part(&local[channel->bone], channel->target));
    }
}

static sn_result sample(const sn_clip *clip, const sn_skeleton *skeleton, double time, bool loop, sn_trs *local,
                        uint32_t count, sn_error *error)
{
    SN_TRY(sn_check_bone_count(skeleton, count, error));
    SN_TRY(sn_check_clip_fits(clip, skeleton, error));
    SN_TRY(sn_check_number("time", time, -1e9, 1e9, " s", error));
    SN_REQUIRE(local, error);
    sn_clip_pose(clip, skeleton, loop && clip != NULL ? sn_loop_time(time, clip->duration) : time, local);
    return SN_OK;
}

sn_result sn_clip_sample(const sn_clip *clip, const sn_skeleton *skeleton, double time, bool loop, sn_trs *local,
                         uint32_t count, sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(sample(clip, skeleton, time, loop, local, count, error));
}
