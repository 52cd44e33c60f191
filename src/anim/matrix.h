// Affine matrices, and their split into translation, rotation and scale.
#ifndef SN_ANIM_MATRIX_H
#define SN_ANIM_MATRIX_H

#include "math/rotation.h"

#include <sinew/anim.h>

static inline sn_trs sn_trs_identity(void)
{
    return (sn_trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
}

/// Columns 0 to 2 are the axes, and column 3 is the translation.
static inline sn_vec3 sn_matrix_column(const sn_mat4 *m, size_t column)
{
    return sn_v3(m->m[4 * column], m->m[4 * column + 1], m->m[4 * column + 2]);
}

static inline sn_mat4 sn_matrix_from_columns(sn_vec3 x, sn_vec3 y, sn_vec3 z, sn_vec3 translation)
{
    return (sn_mat4){
        {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, translation.x, translation.y, translation.z, 1}};
}

static inline sn_vec3 sn_matrix_vector(const sn_mat4 *m, sn_vec3 v)
{
    sn_mat3 axes = {sn_matrix_column(m, 0), sn_matrix_column(m, 1), sn_matrix_column(m, 2)};
    return sn_mat3_apply(&axes, v);
}

static inline sn_vec3 sn_matrix_point(const sn_mat4 *m, sn_vec3 p)
{
    return sn_add(sn_matrix_vector(m, p), sn_matrix_column(m, 3));
}

/// b, then a.
sn_mat4 sn_matrix_mul(const sn_mat4 *a, const sn_mat4 *b);

/// Finds the `local` for which parent * local = model. False if `parent` flattens space.
bool sn_matrix_divide(const sn_mat4 *parent, const sn_mat4 *model, sn_mat4 *local);

/// The rotation need not be of unit length, but must not be zero.
sn_mat4 sn_matrix_from_trs(const sn_trs *trs);

/// `like` gives the signs of the scale and of the quaternion, and the rotation where the matrix has none.
sn_trs sn_matrix_to_trs(const sn_mat4 *m, const sn_trs *like);

#endif
