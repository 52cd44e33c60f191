// The errors of one joint or one capsule. Lengths are in metres; a negative depth is a clearance.
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "scene.h"

typedef struct bench_capsule {
    bench_vec a, b;
    double radius;
} bench_capsule;

bench_capsule bench_posed_capsule(const bench_body *body, const bench_pose *pose);

/// How far a joint is past its swing or twist limit, or off its hinge's axis, degrees; 0 where it is legal.
double bench_limit_error(const bench_joint *joint, bench_quat parent, bench_quat child);

/// The radius less the least signed distance from the capsule's segment to the wall, or `floor` if that is more.
double bench_wall_depth(const bench_capsule *capsule, const bench_wall *wall, double floor);

double bench_capsule_overlap(const bench_capsule *first, const bench_capsule *second);

#endif
