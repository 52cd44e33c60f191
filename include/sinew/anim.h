/// Skeletons, and the clips that move them. Both never change once made, so any number of threads may share one.
///
/// Lengths are in the skeleton's own units. Arrays with an entry for each bone are packed, and `count` must be the
/// skeleton's number of bones.
#ifndef SINEW_ANIM_H
#define SINEW_ANIM_H

#include "base.h"

#define SN_MAX_BONES 65536

/// A bone against its parent, as in glTF: a point is scaled, then turned, then moved.
typedef struct sn_trs {
    sn_vec3 translation;
    sn_quat rotation;
    sn_vec3 scale;
} sn_trs;

typedef struct sn_skeleton sn_skeleton;

typedef struct sn_skeleton_desc {
    uint32_t size;
    uint32_t bone_count;      ///< 1 to SN_MAX_BONES.
    const int32_t *parents;   ///< Required. -1 for a root. Any order and any number of roots, but no cycle.
    const sn_trs *rest;       ///< Required. The pose of a bone that no clip moves.
    const char *const *names; ///< The array, or any entry, may be NULL. Default: none.
    sn_allocator allocator;   ///< Default: malloc and free.
} sn_skeleton_desc;

SN_API void sn_skeleton_defaults(sn_skeleton_desc *desc, size_t size);

/// Copies all that `desc` points to.
SN_API sn_result sn_skeleton_create(const sn_skeleton_desc *desc, sn_skeleton **skeleton, sn_error *error);

/// NULL is ignored.
SN_API void sn_skeleton_destroy(sn_skeleton *skeleton);

/// Reads a skeleton back. The arrays live as long as it does; a bone with no name has "".
SN_API sn_result sn_skeleton_get_desc(const sn_skeleton *skeleton, sn_skeleton_desc *desc, sn_error *error);

/// Gives each bone's matrix from its own space to the model's.
SN_API sn_result sn_skeleton_local_to_model(const sn_skeleton *skeleton, const sn_trs *local, sn_mat4 *model,
                                            uint32_t count, sn_error *error);

/// The way back. `local` must hold a pose, such as the rest pose, which settles what a matrix leaves open: the axes
/// that are mirrored, and all that a scale of zero hides. Shear against the parent is dropped.
SN_API sn_result sn_skeleton_model_to_local(const sn_skeleton *skeleton, const sn_mat4 *model, sn_trs *local,
                                            uint32_t count, sn_error *error);

typedef enum sn_channel_target { SN_CHANNEL_TRANSLATION = 0, SN_CHANNEL_ROTATION, SN_CHANNEL_SCALE } sn_channel_target;

typedef enum sn_interpolation {
    SN_INTERPOLATION_LINEAR = 0, ///< Rotations turn at a steady rate, by the short way.
    SN_INTERPOLATION_STEP,
    SN_INTERPOLATION_CUBIC ///< Hermite, as in glTF: a key is a slope in, a value and a slope out, per second.
} sn_interpolation;

/// The keys of one part of one bone's sn_trs. Before the first key and after the last, their values hold.
typedef struct sn_channel {
    uint32_t bone;
    sn_channel_target target;
    sn_interpolation interpolation;
    uint32_t key_count;  ///< 1 or more.
    const float *times;  ///< s, never falling.
    const float *values; ///< For each key 3 floats, or 4 for a rotation; three times as many if cubic.
} sn_channel;

typedef struct sn_clip sn_clip;

typedef struct sn_clip_desc {
    uint32_t size;
    uint32_t channel_count;
    const sn_channel *channels; ///< Where two have the same bone and target, the later wins.
    const char *name;           ///< Default: none.
    float duration;             ///< s. A clip runs from 0 to this or to its last key, whichever is later. Default: 0.
    sn_allocator allocator;     ///< Default: malloc and free.
} sn_clip_desc;

SN_API void sn_clip_defaults(sn_clip_desc *desc, size_t size);

/// Copies all that `desc` points to.
SN_API sn_result sn_clip_create(const sn_clip_desc *desc, sn_clip **clip, sn_error *error);

/// NULL is ignored.
SN_API void sn_clip_destroy(sn_clip *clip);

/// Reads a clip back, with its whole duration. The arrays live as long as it does; the name is never NULL.
SN_API sn_result sn_clip_get_desc(const sn_clip *clip, sn_clip_desc *desc, sn_error *error);

/// Writes the pose at `time` (s) to `local`. What the clip does not move is at rest, as is all of a NULL clip.
/// With `loop`, the clip repeats both ways in time, and each whole multiple of its duration shows its start.
SN_API sn_result sn_clip_sample(const sn_clip *clip, const sn_skeleton *skeleton, double time, bool loop, sn_trs *local,
                                uint32_t count, sn_error *error);

#endif
