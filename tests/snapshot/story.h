// A world in which a seeded host makes every kind of change, and helpers for its snapshots.
#ifndef SN_TESTS_STORY_H
#define SN_TESTS_STORY_H

#include "support/dolls.h"

/// Dolls and props, of which some sleep and some are in the air.
void story_begin(sn_world *world);

/// Makes the changes of one frame, which follow from `seed` and the world alone, and advances the clock.
void story_play(sn_world *world, uint32_t seed);

/// A hash of what the host can read, ids included. It does not use sn_world_hash.
uint64_t fingerprint(sn_world *world);

/// Counts blocks, and refuses every request once `left` is 0.
typedef struct budget {
    long left, live;
} budget;

sn_world *new_world_on(budget *memory);

/// A new snapshot, of the world as it is.
sn_snapshot *take_snapshot(sn_world *world);

typedef struct stored {
    unsigned char *bytes; ///< To be freed.
    size_t size;
} stored;

stored write_world(const sn_world *world);

/// Puts the length and the checksum right, after an edit.
void reseal(stored data);

#endif
