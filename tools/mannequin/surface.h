// Turns a field into a closed triangle mesh.
#ifndef SN_MANNEQUIN_SURFACE_H
#define SN_MANNEQUIN_SURFACE_H

#include "mannequin/field.h"

#include <stdint.h>

typedef struct surface_desc {
    field *solid;
    vec3s low, high;  ///< A box with room around the solid, m.
    float cell;       ///< The finest detail to look for, m.
    size_t triangles; ///< How many to keep.
} surface_desc;

/// The caller frees the three arrays.
typedef struct surface {
    vec3s *positions, *normals;
    uint32_t *indices; ///< Three a triangle, anticlockwise from outside.
    size_t vertex_count, index_count;
} surface;

surface surface_from_field(const surface_desc *desc);

#endif
