// The state of a bake, which its stages share.
#ifndef SN_SCENE_BAKE_H
#define SN_SCENE_BAKE_H

#include "anim/clip.h"
#include "anim/skeleton.h"
#include "base/check.h"
#include "base/memory.h"

#include <sinew/bake.h>
#include <sinew/character.h>

/// Points `pointer` at `count` zeroed items that last until the bake ends, or returns from the calling function.
#define SN_BAKE_NEW(baker, pointer, count, error)                                                                      \
    do {                                                                                                               \
        (pointer) = sn_bake_allocate((baker), (count), sizeof *(pointer));                                             \
        if ((pointer) == NULL)                                                                                         \
            return SN_FAIL_MEMORY(error);                                                                              \
    } while (0)

typedef struct sn_baker {
    sn_bake_desc desc;
    sn_world_desc world_desc;
    sn_bake_report report;
    SN_ARRAY(void *) blocks;
    uint32_t bone_count;
    sn_rig *rig;
    sn_rig_bone_info *bones;
    sn_world *world;
    sn_character *character;
    float scale;    ///< The character's, which settings may have changed.
    sn_trs *local;  ///< The clip's pose. After the release it stays as it was then.
    sn_trs *moved;  ///< Scratch.
    sn_mat4 *model; ///< Scratch, in metres.
    float *keys;    ///< For each bone, its translations on all frames, then its rotations, then its scales.
} sn_baker;

void *sn_bake_allocate(sn_baker *baker, size_t count, size_t item_size);

// bake_figure.c

/// Settles the scale, builds the rig and finds the ground.
sn_result sn_bake_make_rig(sn_baker *baker, sn_error *error);

/// From a local pose in the skeleton's units to model space in metres.
void sn_bake_to_metres(const sn_baker *baker, const sn_trs *local, sn_mat4 *model);

// bake_keys.c

/// Keys a frame with `local` as it is.
void sn_bake_key_clip(sn_baker *baker, uint32_t frame);

/// Keys a frame with `model`, which it spoils, after moving the character by `offset`, m.
void sn_bake_key_model(sn_baker *baker, uint32_t frame, sn_vec3 offset);

sn_result sn_bake_make_clip(sn_baker *baker, sn_clip **clip, sn_error *error);

#endif
