#include "anim/keys.h"

#include "anim/skeleton.h"
#include "base/check.h"
#include "math/rotation.h"

#include <string.h>

sn_keys sn_channel_keys(const sn_channel *channel)
{
    bool rotation = channel->target == SN_CHANNEL_ROTATION;
    return (sn_keys){channel->times,   channel->values,        channel->key_count,
                     rotation ? 4 : 3, channel->interpolation, rotation};
}

size_t sn_keys_value_count(const sn_keys *keys)
{
    return (size_t)keys->count * keys->width * (keys->interpolation == SN_INTERPOLATION_CUBIC ? 3 : 1);
}

// A cubic key's slopes lie one width before and after its value.
static const float *value_at(const sn_keys *keys, size_t key)
{
    return keys->values + (keys->interpolation == SN_INTERPOLATION_CUBIC ? 3 * key + 1 : key) * keys->width;
}

static sn_quat load_quat(const float *value)
{
    return (sn_quat){value[0], value[1], value[2], value[3]};
}

static void store_quat(float *value, sn_quat q)
{
    memcpy(value, &q, sizeof q);
}

sn_result sn_keys_check(const sn_keys *keys, sn_error *error)
{
    SN_TRY(sn_check_number("interpolation", keys->interpolation, 0, SN_INTERPOLATION_CUBIC, "", error));
    SN_TRY(sn_check_number("key_count", keys->count, 1, 1 << 26, "", error));
    SN_REQUIRE(keys->times, error);
    SN_REQUIRE(keys->values, error);
    for (uint32_t key = 0; key < keys->count; key++) {
        SN_TRY(sn_check_number("a key's time", keys->times[key], -SN_MAX_KEY_TIME, SN_MAX_KEY_TIME, " s", error));
        if (key > 0 && keys->times[key] < keys->times[key - 1])
            return SN_FAIL(error, SN_ERROR_ARGUMENT, "key %lu is at %g s, before the key that it follows, at %g s",
                           (unsigned long)key, keys->times[key], keys->times[key - 1]);
        if (keys->rotation)
            SN_TRY(sn_check_quat("a key", load_quat(value_at(keys, key)), error));
    }
    for (size_t i = 0; i < sn_keys_value_count(keys); i++)
        SN_TRY(sn_check_number("a key's value", keys->values[i], -SN_MAX_ANIM_VALUE, SN_MAX_ANIM_VALUE, "", error));
    return SN_OK;
}

// The last key that is not after `time`, or the first.
static uint32_t find_key(const sn_keys *keys, float time)
{
    uint32_t low = 0, high = keys->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (keys->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void interpolate(const sn_keys *keys, uint32_t key, float time, float *value)
{
    const float *from = value_at(keys, key), *to = value_at(keys, key + 1);
    float span = keys->times[key + 1] - keys->times[key];
    float t = (time - keys->times[key]) / span;
    if (keys->interpolation == SN_INTERPOLATION_CUBIC) {
        const float *slope_out = from + keys->width, *slope_in = to - keys->width;
        float rise = t * t * (3 - 2 * t), lead = span * t * (1 - t) * (1 - t), lag = span * t * t * (t - 1);
        for (uint32_t i = 0; i < keys->width; i++)
            value[i] = from[i] + (to[i] - from[i]) * rise + slope_out[i] * lead + slope_in[i] * lag;
    } else if (keys->rotation) {
        store_quat(value, sn_quat_slerp(sn_quat_normalize(load_quat(from)), sn_quat_normalize(load_quat(to)), t));
    } else {
        for (uint32_t i = 0; i < keys->width; i++)
            value[i] = from[i] + (to[i] - from[i]) * t;
    }
}

void sn_keys_sample(const sn_keys *keys, double time, float *value)
{
    // Keys are timed in floats, so a time such as 0.1 s meets its key only when it is rounded likewise.
    float rounded = (float)time;
    uint32_t key = find_key(keys, rounded);
    if (key + 1 == keys->count || rounded <= keys->times[key] || keys->interpolation == SN_INTERPOLATION_STEP)
        memcpy(value, value_at(keys, key), keys->width * sizeof *value);
    else
        interpolate(keys, key, rounded, value);
    if (!keys->rotation)
        return;
    sn_quat q = load_quat(value);
    float squared = sn_quat_dot(q, q); // A spline from q to -q passes through zero.
    store_quat(value, sn_quat_normalize(squared > 1e-20f && squared < 1e30f ? q : load_quat(value_at(keys, key))));
}

void sn_align_quaternions(float *values, uint32_t count)
{
    for (size_t key = 1; key < count; key++) {
        sn_quat q = load_quat(values + 4 * key);
        if (sn_quat_dot(q, load_quat(values + 4 * (key - 1))) < 0)
            store_quat(values + 4 * key, sn_quat_scale(q, -1));
    }
}
