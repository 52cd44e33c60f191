// A run of keys of any width: what a channel is, apart from what it moves.
#ifndef SN_ANIM_KEYS_H
#define SN_ANIM_KEYS_H

#include <sinew/anim.h>

/// No key is further from time 0 than this, s.
#define SN_MAX_KEY_TIME 1e6

typedef struct sn_keys {
    const float *times;
    const float *values;
    uint32_t count;
    uint32_t width; ///< Floats in one value.
    sn_interpolation interpolation;
    bool rotation; ///< Whether the values are quaternions.
} sn_keys;

sn_keys sn_channel_keys(const sn_channel *channel);

/// The length of `values`.
size_t sn_keys_value_count(const sn_keys *keys);

sn_result sn_keys_check(const sn_keys *keys, sn_error *error);

/// Writes `width` floats.
void sn_keys_sample(const sn_keys *keys, double time, float *value);

/// Negates each quaternion that is in the other hemisphere from the one before, for players that do not.
void sn_align_quaternions(float *values, uint32_t count);

#endif
