#include "base/memory.h"

#include "base/check.h"

#include <stdlib.h>
#include <string.h>

// A cache line. The byte before each block holds its distance from what the allocator gave.
enum { ALIGNMENT = 64 };

sn_result sn_check_allocator(const sn_allocator *allocator, sn_error *error)
{
    if ((allocator->allocate == NULL) != (allocator->release == NULL))
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "the allocator must have both of its functions, or neither");
    return SN_OK;
}

void *sn_allocate(const sn_allocator *allocator, size_t count, size_t item_size)
{
    if (item_size != 0 && count > (SIZE_MAX / 2 - ALIGNMENT) / item_size)
        return NULL;
    size_t bytes = count * item_size;
    unsigned char *raw =
        allocator->allocate ? allocator->allocate(allocator->context, bytes + ALIGNMENT) : malloc(bytes + ALIGNMENT);
    if (raw == NULL)
        return NULL;
    size_t offset = ALIGNMENT - (uintptr_t)raw % ALIGNMENT;
    raw[offset - 1] = (unsigned char)offset;
    return memset(raw + offset, 0, bytes);
}

void sn_release(const sn_allocator *allocator, void *block)
{
    if (block == NULL)
        return;
    unsigned char *aligned = block;
    unsigned char *raw = aligned - aligned[-1];
    if (allocator->release)
        allocator->release(allocator->context, raw);
    else
        free(raw);
}

char *sn_copy_text(const sn_allocator *allocator, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    char *copy = sn_allocate(allocator, length + 1, 1);
    if (copy && text)
        memcpy(copy, text, length + 1);
    return copy;
}

bool sn_grow(const sn_allocator *allocator, void *items_pointer, uint32_t *capacity, size_t needed, size_t item_size)
{
    if (needed > UINT32_MAX / 2)
        return false;
    size_t grown = needed + needed / 2;
    void *items = sn_allocate(allocator, grown, item_size);
    if (items == NULL)
        return false;
    void *old;
    memcpy(&old, items_pointer, sizeof old);
    if (old)
        memcpy(items, old, *capacity * item_size);
    sn_release(allocator, old);
    memcpy(items_pointer, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}
