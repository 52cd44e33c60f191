// A skeleton's insides, and its conversions without the checks of the public calls.
#ifndef SN_ANIM_SKELETON_H
#define SN_ANIM_SKELETON_H

#include <sinew/anim.h>

/// No length or scale in a skeleton or clip is larger than this.
#define SN_MAX_ANIM_VALUE 1e12

struct sn_skeleton {
    sn_allocator allocator;
    uint32_t bone_count;
    int32_t *parents;
    uint32_t *order; ///< All the bones, each after its parent.
    sn_trs *rest;
    char **names;
};

sn_result sn_check_bone_count(const sn_skeleton *skeleton, uint32_t count, sn_error *error);
sn_result sn_check_trs(const sn_trs *trs, sn_error *error);

void sn_skeleton_compose(const sn_skeleton *skeleton, const sn_trs *local, sn_mat4 *model);
void sn_skeleton_decompose(const sn_skeleton *skeleton, const sn_mat4 *model, sn_trs *local);

#endif
