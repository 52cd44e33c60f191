// The whole skinned mesh, in one piece for each material.
#ifndef SN_MANNEQUIN_SKIN_H
#define SN_MANNEQUIN_SKIN_H

#include "common/tool.h"

#include <stdint.h>

enum { SHELL, CORE, MATERIAL_COUNT };
enum { INFLUENCES = 4 };

typedef struct skin_vertex {
    vec3s position, normal;
    uint8_t bones[INFLUENCES];
    uint8_t weights[INFLUENCES]; ///< They sum to 255.
} skin_vertex;

typedef struct skin {
    GByteArray *vertices; ///< Of skin_vertex.
    GByteArray *indices;  ///< Of uint16_t, three a triangle.
} skin;

/// The caller frees both arrays.
skin skin_build(int material);

#endif
