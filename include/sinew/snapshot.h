/// Snapshots of a whole world: in memory for rollback, and as bytes to store or send.
///
/// A world that is put back has its settings, clocks, objects, characters and ids as they were, and the same calls
/// then give the same ids and the same bits. What its desc gave it (allocator, threads, path, user data) stays.
/// Forget the ids of objects that were made after the snapshot: they will be given out again.
///
/// A character whose ragdoll is not in the snapshot gives SN_ERROR_STALE_ID until one that has it is restored; it is
/// still the host's to destroy. A ragdoll whose character is gone keeps that character's state, for
/// sn_character_desc's `ragdoll` to take up.
#ifndef SINEW_SNAPSHOT_H
#define SINEW_SNAPSHOT_H

#include "world.h"

/// Room for one state of one world. Keep a few and save into them in turn: only what has changed is copied, and
/// nothing is allocated once they have grown to fit.
typedef struct sn_snapshot sn_snapshot;

/// Makes an empty snapshot, with the world's allocator. Once the world is gone, it can only be destroyed.
SN_API sn_result sn_snapshot_create(sn_world *world, sn_snapshot **snapshot, sn_error *error);

/// NULL is ignored.
SN_API void sn_snapshot_destroy(sn_snapshot *snapshot);

/// Replaces what the snapshot holds with its world's present state.
SN_API sn_result sn_snapshot_save(sn_snapshot *snapshot, sn_error *error);

/// Puts the world back, user data included. Snapshots may be restored in any order and any number of times.
SN_API sn_result sn_snapshot_restore(const sn_snapshot *snapshot, sn_error *error);

/// Writes the world as bytes that are the same on every platform, and their number to `size`. With `bytes` NULL it
/// only measures. If `capacity` is too small it fails, and still writes `size`.
SN_API sn_result sn_world_write(const sn_world *world, void *bytes, size_t capacity, size_t *size, sn_error *error);

/// Replaces all that is in the world with what sn_world_write wrote, in this release or an earlier one. The run goes
/// on with the same bits if the writer had the same simulation version. An object that the world already has, with the
/// same id, age and names, keeps its user data and its character; the others' user data is NULL.
/// Bytes that are damaged or cut short give SN_ERROR_FORMAT.
SN_API sn_result sn_world_read(sn_world *world, const void *bytes, size_t size, sn_error *error);

#endif
