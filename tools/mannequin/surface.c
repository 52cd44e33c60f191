// Marching tetrahedra, which cannot leave a hole, then simplification. Normals come from the field, not from the
// triangles, so the shading keeps the detail that simplification drops.
#include "mannequin/surface.h"

#include <meshoptimizer.h>

#include <stdbool.h>
#include <string.h>
// A cell's corner is three bits, one an axis. An edge runs from a corner to one with more bits set.
enum { CORNERS = 8 };

typedef struct grid {
    const surface_desc *desc;
    size_t size[3], count;
    float *values;
    uint32_t *edge_vertices; // For each point and direction, 1 + the vertex on that edge; else 0.
    GByteArray *positions, *indices;
} grid;

static vec3s grid_position(const grid *g, size_t point)
{
    size_t row = point / g->size[0], layer = row / g->size[1];
    vec3s steps = v3((float)(point % g->size[0]), (float)(row % g->size[1]), (float)layer);
    return glms_vec3_muladds(steps, g->desc->cell, g->desc->low);
}

static size_t grid_corner(const grid *g, size_t cell, unsigned corner)
{
    return cell + (corner & 1) + g->size[0] * ((corner >> 1 & 1) + g->size[1] * (corner >> 2));
}

// Far from the surface only the sign matters, so one value serves a run of points.
static void sample_row(grid *g, size_t first)
{
    for (size_t x = 0; x < g->size[0];) {
        float value = g->desc->solid(grid_position(g, first + x));
        size_t end = x + (size_t)fmaxf(1, 0.4f * fabsf(value) / g->desc->cell - 1);
        for (; x < end && x < g->size[0]; x++)
            g->values[first + x] = value;
    }
}

static uint32_t edge_vertex(grid *g, size_t cell, unsigned a, unsigned b)
{
    size_t from = grid_corner(g, cell, a & b), to = grid_corner(g, cell, a | b);
    uint32_t *slot = &g->edge_vertices[from * CORNERS + (a ^ b)];
    if (*slot == 0) {
        // Kept off the corners, where vertices of several edges would coincide.
        float t = glm_clamp(g->values[from] / (g->values[from] - g->values[to]), 0.01f, 0.99f);
        vec3s position = glms_vec3_lerp(grid_position(g, from), grid_position(g, to), t);
        append(g->positions, &position, sizeof position);
        *slot = (uint32_t)(g->positions->len / sizeof position);
    }
    return *slot - 1;
}

static void march_tetrahedron(grid *g, size_t cell, const unsigned corners[4], unsigned inside)
{
    // The even permutations of the corners: each keeps the handedness, and so the winding.
    static const unsigned char turns[12][4] = {{0, 1, 2, 3}, {0, 2, 3, 1}, {0, 3, 1, 2}, {1, 0, 3, 2},
                                               {1, 2, 0, 3}, {1, 3, 2, 0}, {2, 0, 1, 3}, {2, 1, 3, 0},
                                               {2, 3, 0, 1}, {3, 0, 2, 1}, {3, 1, 0, 2}, {3, 2, 1, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
        unsigned a = corners[turns[i][0]], b = corners[turns[i][1]];
        unsigned c = corners[turns[i][2]], d = corners[turns[i][3]];
        if (!(inside >> a & 1) || inside >> d & 1 || (inside >> c & 1) > (inside >> b & 1))
            continue;
        // Those inside now come first: a alone, a and b, or a, b and c.
        uint32_t cut[4], count = 0;
        if (!(inside >> b & 1))
            cut[count++] = edge_vertex(g, cell, a, b);
        if (!(inside >> c & 1))
            cut[count++] = edge_vertex(g, cell, a, c);
        cut[count++] = edge_vertex(g, cell, a, d);
        if (inside >> b & 1) {
            cut[count++] = edge_vertex(g, cell, b, d);
            cut[count++] = edge_vertex(g, cell, c, inside >> c & 1 ? d : b);
        }
        for (uint32_t k = 2; k < count; k++)
            append(g->indices, (uint32_t[]){cut[0], cut[k - 1], cut[k]}, sizeof(uint32_t[3]));
        return;
    }
}

static void march_cell(grid *g, size_t cell)
{
    static const unsigned tetrahedra[6][4] = {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7},
                                              {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}};
    unsigned inside = 0;
    for (unsigned corner = 0; corner < CORNERS; corner++)
        inside |= (unsigned)(g->values[grid_corner(g, cell, corner)] < 0) << corner;
    if (inside != 0 && inside != 0xff)
        for (size_t i = 0; i < G_N_ELEMENTS(tetrahedra); i++)
            march_tetrahedron(g, cell, tetrahedra[i], inside);
}

static grid march(const surface_desc *desc)
{
    grid g = {.desc = desc, .count = 1, .positions = g_byte_array_new(), .indices = g_byte_array_new()};
    for (int axis = 0; axis < 3; axis++) {
        g.size[axis] = (size_t)((desc->high.raw[axis] - desc->low.raw[axis]) / desc->cell) + 2;
        g.count *= g.size[axis];
    }
    g.values = g_malloc0_n(g.count, sizeof *g.values);
    g.edge_vertices = g_malloc0_n(g.count * CORNERS, sizeof *g.edge_vertices);
    for (size_t first = 0; first < g.count; first += g.size[0])
        sample_row(&g, first);
    for (size_t z = 0; z + 1 < g.size[2]; z++)
        for (size_t y = 0; y + 1 < g.size[1]; y++)
            for (size_t x = 0; x + 1 < g.size[0]; x++)
                march_cell(&g, x + g.size[0] * (y + g.size[1] * z));
    g_free(g.values);
    g_free(g.edge_vertices);
    return g;
}

static bool back_to_back(const uint32_t *a, const uint32_t *b)
{
    for (int k = 0; k < 3; k++)
        if (a[0] == b[k] && a[1] == b[(k + 2) % 3] && a[2] == b[(k + 1) % 3])
            return true;
    return false;
}

// Simplification can flatten a tiny pyramid into a fin of two triangles, which enclose nothing.
static void remove_fins(surface *s)
{
    size_t kept = 0;
    for (const uint32_t *t = s->indices; t < s->indices + s->index_count; t += 3) {
        size_t twin = 0;
        while (twin < kept && !back_to_back(t, s->indices + twin))
            twin += 3;
        bool fin = twin < kept;
        kept = fin ? kept - 3 : kept + 3;
        memmove(s->indices + twin, fin ? s->indices + kept : t, sizeof(uint32_t[3]));
    }
    s->index_count = kept;
}

// Weighted by area, so that a vertex on a small bevel does not streak the large triangle beside it.
static void add_normals(surface *s, const surface_desc *desc)
{
    s->normals = g_new0(vec3s, s->vertex_count);
    for (const uint32_t *t = s->indices; t < s->indices + s->index_count; t += 3) {
        vec3s a = s->positions[t[0]], b = s->positions[t[1]], c = s->positions[t[2]];
        vec3s middle = glms_vec3_lerp(glms_vec3_center(a, b), c, 1 / 3.0f);
        float area = glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a))) / glm_pow2(desc->cell);
        for (int k = 0; k < 3; k++) {
            vec3s gradient =
                field_gradient(desc->solid, glms_vec3_lerp(s->positions[t[k]], middle, 0.4f), desc->cell / 2);
            s->normals[t[k]] = glms_vec3_muladds(glms_vec3_normalize(gradient), area, s->normals[t[k]]);
        }
    }
    for (size_t i = 0; i < s->vertex_count; i++)
        s->normals[i] = glms_vec3_normalize(s->normals[i]);
}

surface surface_from_field(const surface_desc *desc)
{
    grid g = march(desc);
    size_t marched = g.positions->len / sizeof(vec3s), marched_indices = g.indices->len / sizeof(uint32_t);
    surface s = {.positions = (void *)g_byte_array_free(g.positions, FALSE),
                 .indices = (void *)g_byte_array_free(g.indices, FALSE)};
    s.index_count = meshopt_simplify(s.indices, s.indices, marched_indices, s.positions->raw, marched, sizeof(vec3s),
                                     3 * desc->triangles, 1, 0, NULL);
    remove_fins(&s);
    meshopt_optimizeVertexCache(s.indices, s.indices, s.index_count, marched);
    s.vertex_count =
        meshopt_optimizeVertexFetch(s.positions, s.indices, s.index_count, s.positions, marched, sizeof(vec3s));
    add_normals(&s, desc);
    return s;
}
