// The benchmark on Sinew, through its public API.
#ifndef BENCH_SINEW_H
#define BENCH_SINEW_H

#include "harness/run.h"

#include <sinew/sinew.h>

extern const bench_engine bench_sinew;

/// Fills one desc for each of the doll's bodies. Their names are borrowed from the doll.
void bench_sinew_parts(const bench_doll *doll, sn_part_desc *parts);

/// Creates a ragdoll whose siblings do not collide.
sn_result bench_sinew_add_ragdoll(sn_world *world, const sn_ragdoll_desc *desc, sn_ragdoll_id *id, sn_error *error);

/// The pose of a capsule whose part has this transform.
bench_pose bench_sinew_pose(const bench_body *body, const sn_transform *transform);

#endif
