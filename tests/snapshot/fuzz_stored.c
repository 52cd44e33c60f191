// For libFuzzer: no bytes may crash the reader, and a world that it accepts must take a step and roll it back.
#include "story.h"

#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 28)
        return 0;
    stored data = {malloc(size), size};
    memcpy(data.bytes, bytes, size);
    reseal(data);
    sn_world *world = new_world();
    if (sn_world_read(world, data.bytes, size, NULL) == SN_OK) {
        sn_snapshot *snapshot = take_snapshot(world);
        uint64_t hash = world_hash(world);
        assert_ok(sn_world_step(world, FRAME, NULL));
        assert_ok(sn_snapshot_restore(snapshot, NULL));
        assert_int_equal(world_hash(world), hash);
        free(write_world(world).bytes);
        sn_snapshot_destroy(snapshot);
    }
    sn_world_destroy(world);
    free(data.bytes);
    return 0;
}
