// A benchmark doll: a tree of capsules. Points and axes are in model space at the rest pose.
#ifndef BENCH_DOLL_H
#define BENCH_DOLL_H

#include "geometry.h"

#include <stdbool.h>
#include <stdint.h>

#define BENCH_MAX_BODIES 1024

typedef enum bench_joint_type { BENCH_BALL, BENCH_HINGE } bench_joint_type;

typedef struct bench_joint {
    bench_joint_type type;
    bench_vec anchor;
    bench_vec axis;   ///< Of unit length.
    double swing;     ///< The cone's half angle, degrees; 0 for a hinge.
    double low, high; ///< The range about `axis`, degrees.
    double friction;  ///< N m.
} bench_joint;

typedef struct bench_body {
    char name[64];
    int32_t parent; ///< An earlier body, or -1 for the first.
    bench_vec a, b;
    double radius, mass;
    bench_joint joint;
} bench_body;

typedef struct bench_doll {
    uint32_t count;
    const bench_body *bodies;
    const uint32_t *file_order; ///< The index of each body of the doll's file, or NULL where the orders are the same.
} bench_doll;

/// The benchmark's own doll: 1.8 m, 75 kg, in a T-pose, facing +Z.
const bench_doll *bench_humanoid(void);

/// The index of the body with this name, or -1.
int32_t bench_doll_find(const bench_doll *doll, const char *name);

/// False for a parent and its child, and for siblings.
bool bench_bodies_collide(const bench_doll *doll, uint32_t a, uint32_t b);

static inline bench_vec bench_body_center(const bench_body *body)
{
    return bench_scale(bench_add(body->a, body->b, 1), 0.5);
}

/// Where a point of the model at rest is, when it is carried by `body`.
static inline bench_vec bench_body_point(const bench_body *body, const bench_pose *pose, bench_vec point)
{
    return bench_add(pose->center, bench_rotate(pose->rotation, bench_sub(point, bench_body_center(body))), 1);
}

#endif
