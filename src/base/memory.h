// Memory from the caller's allocator: zeroed blocks, and arrays that grow and never shrink.
#ifndef SN_BASE_MEMORY_H
#define SN_BASE_MEMORY_H

#include <sinew/base.h>

sn_result sn_check_allocator(const sn_allocator *allocator, sn_error *error);

/// A zeroed block, aligned for the wide types. NULL if the allocator refuses or the size overflows.
void *sn_allocate(const sn_allocator *allocator, size_t count, size_t item_size);

/// NULL is ignored.
void sn_release(const sn_allocator *allocator, void *block);

/// A copy of `text`, or of "" for NULL. NULL if the allocator refuses.
char *sn_copy_text(const sn_allocator *allocator, const char *text);

/// All zero is an empty array. Free it with sn_release(allocator, array.items).
#define SN_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be put in parentheses */                     \
        uint32_t count, capacity;                                                                                      \
    }

/// Makes room for `needed` items and keeps those that are there. False if the allocator refuses.
#define SN_RESERVE(allocator, array, needed)                                                                           \
    ((size_t)(needed) <= (array).capacity ||                                                                           \
     sn_grow((allocator), &(array).items, &(array).capacity, (needed),                                                 \
             sizeof *(array).items)) /* NOLINT(bugprone-sizeof-expression): items may be pointers */

/// Appends a value. False if the allocator refuses.
#define SN_PUSH(allocator, array, ...)                                                                                 \
    (SN_RESERVE(allocator, array, (size_t)(array).count + 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

bool sn_grow(const sn_allocator *allocator, void *items_pointer, uint32_t *capacity, size_t needed, size_t item_size);

#endif
