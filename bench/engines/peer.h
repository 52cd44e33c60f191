// Each program that runs another engine is peer.c and one file that defines this.
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#ifdef __cplusplus
#include <cmath>
#include <sinew/world.h>
extern "C" {
#endif

#include "harness/failure.h"
#include "harness/run.h"

extern const bench_engine bench_peer;

/// How many steps the engine takes in a frame. 0, with the cause in `error`, for settings that only Sinew has.
int bench_peer_steps(const bench_settings *settings, sn_error *error);

/// The rotation that takes +Y, along which both engines' capsules lie, to the body's capsule.
bench_quat bench_capsule_rotation(const bench_body *body);

/// Some unit vector at right angles to the joint's axis.
bench_vec bench_joint_normal(const bench_joint *joint);

#ifdef __cplusplus
}
#endif

#endif
