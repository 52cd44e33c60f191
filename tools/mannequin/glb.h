// A binary glTF file as it is put together.
#ifndef SN_MANNEQUIN_GLB_H
#define SN_MANNEQUIN_GLB_H

#include "common/tool.h"

#include <jansson.h>

enum { GLB_UINT8 = 5121, GLB_UINT16 = 5123, GLB_FLOAT = 5126 };
enum { GLB_NO_TARGET = 0, GLB_VERTICES = 34962, GLB_INDICES = 34963 };

typedef struct glb {
    json_t *root;
    GByteArray *binary;
} glb;

/// Appends `item` to the top-level array `list`, takes it over and returns its index.
int glb_add(glb *file, const char *list, json_t *item);

/// Stores bytes and returns their view. `stride` is 0 but for vertices.
int glb_view(glb *file, const void *data, size_t bytes, size_t stride, int target);

int glb_accessor(glb *file, int view, size_t offset, size_t count, const char *type, int component);

/// Sets one more property of an accessor, and takes `value` over.
void glb_annotate(glb *file, int accessor, const char *name, json_t *value);

/// Writes the file and frees all that it held.
void glb_finish(glb *file, const char *path);

#endif
