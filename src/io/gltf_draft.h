// A copy of a glTF document that is being added to. Every index of the source keeps its meaning.
#ifndef SN_IO_GLTF_DRAFT_H
#define SN_IO_GLTF_DRAFT_H

#include "io/gltf_document.h"

typedef struct gltf_draft {
    const sn_gltf *source;
    json_t *json;
    GByteArray *buffer; ///< The first buffer, which all new data is appended to.
} gltf_draft;

/// Appends `item`, and the reference to it, to the list object[key], which is made if need be. Returns its index.
json_int_t gltf_append(json_t *object, const char *key, json_t *item);

/// Appends data to the buffer, and gives the index of a new view of it.
sn_result gltf_add_view(gltf_draft *draft, const void *data, size_t size, json_int_t *view, sn_error *error);

sn_result gltf_add_animation(gltf_draft *draft, const sn_gltf_output *output, sn_error *error);

#endif
