#include "mannequin/glb.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int glb_add(glb *file, const char *list, json_t *item)
{
    if (!json_object_get(file->root, list))
        json_object_set_new(file->root, list, json_array());
    json_t *array = json_object_get(file->root, list);
    if (json_array_append_new(array, item) != 0)
        stop(EXIT_FAILURE, "cannot add to the file's %s", list);
    return (int)json_array_size(array) - 1;
}

static void align(GByteArray *b, char filler)
{
    while (b->len % 4 != 0)
        append(b, &filler, 1);
}

int glb_view(glb *file, const void *data, size_t bytes, size_t stride, int target)
{
    json_t *view = json_pack("{si si si}", "buffer", 0, "byteOffset", (int)file->binary->len, "byteLength", (int)bytes);
    if (stride != 0)
        json_object_set_new(view, "byteStride", json_integer((json_int_t)stride));
    if (target != GLB_NO_TARGET)
        json_object_set_new(view, "target", json_integer(target));
    append(file->binary, data, bytes);
    align(file->binary, 0);
    return glb_add(file, "bufferViews", view);
}

int glb_accessor(glb *file, int view, size_t offset, size_t count, const char *type, int component)
{
    return glb_add(file, "accessors",
                   json_pack("{si si si ss si}", "bufferView", view, "byteOffset", (int)offset, "count", (int)count,
                             "type", type, "componentType", component));
}

void glb_annotate(glb *file, int accessor, const char *name, json_t *value)
{
    json_object_set_new(json_array_get(json_object_get(file->root, "accessors"), (size_t)accessor), name, value);
}

void glb_finish(glb *file, const char *path)
{
    glb_add(file, "buffers", json_pack("{si}", "byteLength", (int)file->binary->len));
    char *text = json_dumps(file->root, JSON_COMPACT | JSON_REAL_PRECISION(9));
    if (!text)
        stop(EXIT_FAILURE, "out of memory");
    GByteArray *json = g_byte_array_new(), *whole = g_byte_array_new();
    append(json, text, strlen(text));
    align(json, ' ');

    const uint32_t magic = 0x46546C67, version = 2, json_chunk = 0x4E4F534A, binary_chunk = 0x004E4942;
    uint32_t middle[2] = {file->binary->len, binary_chunk}, start[5] = {magic, version, 0, json->len, json_chunk};
    start[2] = (uint32_t)(sizeof start + sizeof middle) + json->len + file->binary->len;
    append(whole, start, sizeof start);
    append(whole, json->data, json->len);
    append(whole, middle, sizeof middle);
    append(whole, file->binary->data, file->binary->len);
    save_file(path, whole->data, whole->len);

    g_byte_array_unref(whole);
    g_byte_array_unref(json);
    free(text);
    g_byte_array_unref(file->binary);
    json_decref(file->root);
}
