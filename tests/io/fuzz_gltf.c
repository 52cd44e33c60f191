// For libFuzzer: no bytes may crash the reader, and what it accepts must be read again once it has been written.
#include "io/gltf.h"

#include <stdlib.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(sn_gltf) gltf = NULL;
    if (sn_gltf_parse(bytes, NULL, &gltf, NULL) != SN_OK || sn_gltf_model(gltf)->clip_count == 0)
        return 0;
    sn_gltf_output output = {.clip = sn_gltf_model(gltf)->clips[0], .binary = size % 2 == 0, .hold_time = 0.5};
    g_autoptr(GBytes) written = NULL;
    g_autoptr(sn_gltf) again = NULL;
    if (sn_gltf_write(gltf, &output, &written, NULL) == SN_OK && sn_gltf_parse(written, NULL, &again, NULL) != SN_OK)
        abort();
    return 0;
}
