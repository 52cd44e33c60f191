#include "io/model.h"

#include "anim/matrix.h"

#include <string.h>

void sn_model_skin(const sn_model *model, const sn_model_mesh *mesh, const sn_mat4 *pose, sn_vec3 *positions)
{
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        sn_vec3 sum = {0, 0, 0};
        for (size_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
            if (mesh->weights[i] == 0)
                continue;
            const sn_binding *binding = &model->bindings[mesh->bindings[i]];
            sn_vec3 in_bone = sn_matrix_point(&binding->inverse_bind, mesh->bind_positions[vertex]);
            sum = sn_add_scaled(sum, sn_matrix_point(&pose[binding->bone], in_bone), mesh->weights[i]);
        }
        positions[vertex] = sum;
    }
}

const char *sn_model_clip_name(const sn_model *model, uint32_t index)
{
    sn_clip_desc desc = {.size = sizeof desc};
    return sn_clip_get_desc(model->clips[index], &desc, NULL) == SN_OK ? desc.name : "";
}

bool sn_model_find_clip(const sn_model *model, const char *name, uint32_t *index)
{
    for (*index = 0; *index < model->clip_count; ++*index)
        if (name[0] != '\0' && strcmp(sn_model_clip_name(model, *index), name) == 0)
            return true;
    guint64 number = 0;
    if (model->clip_count == 0 || !g_ascii_string_to_unsigned(name, 10, 0, model->clip_count - 1, &number, NULL))
        return false;
    *index = (uint32_t)number;
    return true;
}
