// Shares the vertices out among the bones, and tells the body from what it wears and holds.
#include "rig/figure.h"

// A vertex counts for each bone with this share of its heaviest weight, so the flesh at a joint counts for both sides.
#define LEAST_SHARE 0.7f

void sn_figure_visit_vertices(const sn_figure *figure, sn_vertex_visitor *visit, void *context)
{
    for (uint32_t m = 0; m < figure->desc.mesh_count; m++) {
        const sn_rig_mesh *mesh = &figure->meshes[m];
        for (uint32_t v = 0; v < mesh->positions.count; v++) {
            const sn_vec3 *position = sn_array_at(&mesh->positions, v);
            if (mesh->influence_count == 0) {
                visit(context, (int32_t)mesh->bone, *position);
                continue;
            }
            const uint32_t *bones = sn_array_at(&mesh->bones, v);
            const float *weights = sn_array_at(&mesh->weights, v);
            float heaviest = 0;
            for (uint32_t i = 0; i < mesh->influence_count; i++)
                heaviest = sn_max(heaviest, weights[i]);
            for (uint32_t i = 0; i < mesh->influence_count; i++)
                if (weights[i] > 0 && weights[i] >= LEAST_SHARE * heaviest)
                    visit(context, (int32_t)bones[i], *position);
        }
    }
}

static void add_to_flesh(void *context, int32_t bone, sn_vec3 position)
{
    sn_figure *figure = context;
    sn_span_add(&figure->bones[bone].flesh, position);
    figure->has_flesh = true;
}

static void mark_skinned(sn_figure *figure, const sn_rig_mesh *mesh)
{
    for (uint32_t v = 0; mesh->influence_count > 0 && v < mesh->positions.count; v++) {
        const uint32_t *bones = sn_array_at(&mesh->bones, v);
        const float *weights = sn_array_at(&mesh->weights, v);
        for (uint32_t i = 0; i < mesh->influence_count; i++)
            if (weights[i] > 0)
                figure->bones[bones[i]].skinned = true;
    }
}

// A leaf that only holds a mesh for a bare parent is no bone: its origin can be anywhere. The parent takes its flesh.
static void fold_mesh_nodes(sn_figure *figure)
{
    sn_figure_bone *bones = figure->bones;
    for (int32_t i = 0; i < figure->count; i++)
        bones[i].live = bones[i].flesh.count > 0 || bones[i].skinned;
    for (int32_t i = 0; i < figure->count; i++) {
        sn_figure_bone *bone = &bones[i];
        if (bone->child >= 0 || bone->skinned || bone->wish > 0 || bone->up < 0 || bones[bone->up].live)
            continue;
        sn_span_join(&bones[bone->up].flesh, &bone->flesh);
        bone->flesh = (sn_span){0};
    }
}

// A rigid leaf that sticks far out of the skin it hangs on is held or worn, unless it sits on top, as a head does.
static bool is_prop(const sn_figure *figure, const sn_figure_bone *bone, const sn_figure_bone *holder)
{
    if (bone->skinned || bone->live || !holder->skinned ||
        bone->rest.position.y > figure->span.max.y - 0.1f * sn_figure_height(figure))
        return false;
    float out =
        sn_max(sn_span_distance(&holder->flesh, bone->flesh.min), sn_span_distance(&holder->flesh, bone->flesh.max));
    return out > 0.45f * sn_span_diagonal(&holder->flesh);
}

static void set_props_aside(sn_figure *figure)
{
    // Here `live` says that there is flesh below a bone, and `next` is the nearest bone above it that has any.
    sn_figure_bone *bones = figure->bones;
    for (int32_t i = 0; i < figure->count; i++) {
        bones[i].live = false;
        if (bones[i].skinned)
            sn_span_join(&figure->span, &bones[i].flesh);
    }
    for (int32_t i = figure->count - 1; i >= 0; i--) {
        const sn_figure_bone *bone = &bones[figure->order[i]];
        if (bone->up >= 0 && (bone->live || bone->flesh.count > 0))
            bones[bone->up].live = true;
    }
    for (int32_t i = 0; i < figure->count; i++) {
        sn_figure_bone *bone = &bones[figure->order[i]];
        if (bone->up < 0)
            continue;
        const sn_figure_bone *up = &bones[bone->up];
        bone->next = up->flesh.count > 0 ? bone->up : up->next;
        if (bone->next < 0 || bone->wish > 0)
            continue;
        bool named = (bone->hints & ~bones[bone->next].hints & SN_HINT_LOOSE) != 0 && !(bone->hints & SN_HINT_HEAD);
        bone->unfitted = up->unfitted || named || (bone->flesh.count > 0 && is_prop(figure, bone, &bones[bone->next]));
    }
}

void sn_figure_find_flesh(sn_figure *figure)
{
    sn_figure_visit_vertices(figure, add_to_flesh, figure);
    for (uint32_t m = 0; m < figure->desc.mesh_count; m++)
        mark_skinned(figure, &figure->meshes[m]);
    fold_mesh_nodes(figure);
    set_props_aside(figure);
}
