#include "dynamics/handles.h"

bool sn_handles_reserve(sn_handles *handles, const sn_allocator *allocator, uint32_t count)
{
    return SN_RESERVE(allocator, handles->slots, (size_t)handles->live + count);
}

uint32_t sn_handles_add(sn_handles *handles, void *object, uint32_t index, uint32_t *generation)
{
    uint32_t slot;
    if (handles->first_free) {
        slot = handles->first_free - 1;
        handles->first_free = handles->slots.items[slot].index;
    } else {
        slot = handles->slots.count++;
        handles->slots.items[slot].generation = 1;
    }
    sn_handle *handle = &handles->slots.items[slot];
    handle->object = object;
    handle->index = index;
    handles->live++;
    handles->revision = 0;
    *generation = handle->generation;
    return slot;
}

void sn_handles_remove(sn_handles *handles, uint32_t slot)
{
    sn_handle *handle = &handles->slots.items[slot];
    uint32_t next_generation = handle->generation == UINT32_MAX ? 1 : handle->generation + 1;
    *handle = (sn_handle){.index = handles->first_free, .generation = next_generation};
    handles->first_free = slot + 1;
    handles->live--;
    handles->revision = 0;
}

const sn_handle *sn_handles_find(const sn_handles *handles, uint32_t slot, uint32_t generation)
{
    if (slot >= handles->slots.count)
        return NULL;
    const sn_handle *handle = &handles->slots.items[slot];
    return handle->object && handle->generation == generation ? handle : NULL;
}
