#include "anim/matrix.h"

sn_mat4 sn_matrix_mul(const sn_mat4 *a, const sn_mat4 *b)
{
    return sn_matrix_from_columns(
        sn_matrix_vector(a, sn_matrix_column(b, 0)), sn_matrix_vector(a, sn_matrix_column(b, 1)),
        sn_matrix_vector(a, sn_matrix_column(b, 2)), sn_matrix_point(a, sn_matrix_column(b, 3)));
}

static sn_vec3 direction(sn_vec3 v)
{
    return sn_normalize_or(v, sn_v3(0, 0, 0));
}

// Cramer's rule on the parent's unit axes, so that the test for flatness does not depend on its scale.
bool sn_matrix_divide(const sn_mat4 *parent, const sn_mat4 *model, sn_mat4 *local)
{
    sn_vec3 x = sn_matrix_column(parent, 0), y = sn_matrix_column(parent, 1), z = sn_matrix_column(parent, 2);
    sn_vec3 unit_x = direction(x), unit_y = direction(y), unit_z = direction(z);
    sn_mat3 rows = {sn_cross(unit_y, unit_z), sn_cross(unit_z, unit_x), sn_cross(unit_x, unit_y)};
    float volume = sn_dot(unit_x, rows.x);
    if (!(sn_abs(volume) > 1e-6f))
        return false;
    sn_vec3 factor = sn_v3(1 / (volume * sn_length(x)), 1 / (volume * sn_length(y)), 1 / (volume * sn_length(z)));
    sn_vec3 columns[4];
    for (size_t i = 0; i < 4; i++) {
        sn_vec3 column = sn_matrix_column(model, i);
        if (i == 3)
            column = sn_sub(column, sn_matrix_column(parent, 3));
        columns[i] = sn_mul(sn_mat3_apply_transposed(&rows, column), factor);
    }
    *local = sn_matrix_from_columns(columns[0], columns[1], columns[2], columns[3]);
    return true;
}

sn_mat4 sn_matrix_from_trs(const sn_trs *trs)
{
    sn_mat3 axes = sn_mat3_from_quat(sn_quat_normalize(trs->rotation));
    return sn_matrix_from_columns(sn_scale(axes.x, trs->scale.x), sn_scale(axes.y, trs->scale.y),
                                  sn_scale(axes.z, trs->scale.z), trs->translation);
}

// The rotation that has the first two independent axes of three, or `fallback` if there are no two.
static sn_quat rotation_of(const sn_vec3 axes[3], sn_quat fallback)
{
    for (int first = 0; first < 3; first++) {
        int second = (first + 1) % 3, third = (first + 2) % 3;
        sn_vec3 normal = sn_cross(axes[first], axes[second]);
        if (sn_length(normal) < 1e-4f)
            continue;
        sn_vec3 frame[3];
        frame[first] = axes[first];
        frame[third] = direction(normal);
        frame[second] = sn_cross(frame[third], frame[first]);
        sn_quat rotation = sn_quat_from_mat3(&(sn_mat3){frame[0], frame[1], frame[2]});
        return sn_quat_dot(rotation, fallback) < 0 ? sn_quat_scale(rotation, -1) : rotation;
    }
    return fallback;
}

sn_trs sn_matrix_to_trs(const sn_mat4 *m, const sn_trs *like)
{
    float scale[3] = {like->scale.x, like->scale.y, like->scale.z};
    sn_vec3 axes[3];
    for (size_t i = 0; i < 3; i++) {
        float sign = scale[i] < 0 ? -1.0f : 1.0f;
        scale[i] = sign * sn_length(sn_matrix_column(m, i));
        axes[i] = sn_scale(direction(sn_matrix_column(m, i)), sign);
    }
    if (sn_dot(sn_cross(axes[0], axes[1]), axes[2]) < 0) {
        scale[0] = -scale[0];
        axes[0] = sn_neg(axes[0]);
    }
    return (sn_trs){sn_matrix_column(m, 3), rotation_of(axes, like->rotation), {scale[0], scale[1], scale[2]}};
}
