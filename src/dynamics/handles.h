// The table behind one kind of id. A slot's generation rises each time it is freed, so old ids go stale.
#ifndef SN_DYNAMICS_HANDLES_H
#define SN_DYNAMICS_HANDLES_H

#include "base/memory.h"

typedef struct sn_handle {
    void *object;   ///< NULL while the slot is free.
    uint32_t index; ///< The owner's to use; in a free slot, the next free one plus 1.
    uint32_t generation;
} sn_handle;

/// All zero is an empty table.
typedef struct sn_handles {
    SN_ARRAY(sn_handle) slots;
    uint32_t first_free; ///< Plus 1; 0 for none.
    uint32_t live;
    uint64_t revision; ///< 0 after any change: see sn_revise.
} sn_handles;

/// Makes sure that the next `count` calls of sn_handles_add succeed. False if the allocator refuses.
bool sn_handles_reserve(sn_handles *handles, const sn_allocator *allocator, uint32_t count);

/// Returns the slot, and writes its generation.
uint32_t sn_handles_add(sn_handles *handles, void *object, uint32_t index, uint32_t *generation);
void sn_handles_remove(sn_handles *handles, uint32_t slot);

/// NULL for a null or stale id.
const sn_handle *sn_handles_find(const sn_handles *handles, uint32_t slot, uint32_t generation);

#endif
