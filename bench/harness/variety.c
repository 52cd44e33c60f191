#include "variety.h"

#include "scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXTRA_LINKS 5

/// One block: the dolls, then each one's bodies, with `spare` unused ones after them.
static bench_doll *copy_doll(const bench_doll *doll, size_t kinds, size_t spare, bench_body **bodies)
{
    size_t stride = doll->count + spare;
    bench_doll *dolls = calloc(kinds, sizeof *dolls + stride * sizeof **bodies);
    for (size_t i = 0; dolls && i < kinds; i++) {
        bodies[i] = (bench_body *)(dolls + kinds) + i * stride;
        memcpy(bodies[i], doll->bodies, doll->count * sizeof **bodies);
        dolls[i] = (bench_doll){doll->count, bodies[i], NULL};
    }
    return dolls;
}

static bench_vec stretched(bench_vec v, bench_vec by)
{
    return bench_v(v.x * by.x, v.y * by.y, v.z * by.z);
}

bench_doll *bench_vary_proportions(const bench_doll *doll)
{
    bench_body *bodies[BENCH_PROPORTION_KINDS];
    bench_doll *dolls = copy_doll(doll, BENCH_PROPORTION_KINDS, 0, bodies);
    uint32_t seed = 1;
    for (size_t kind = 0; dolls && kind < BENCH_PROPORTION_KINDS; kind++) {
        bench_vec by;
        by.x = 0.85 + 0.3 * bench_random(&seed);
        by.y = 0.85 + 0.3 * bench_random(&seed);
        by.z = 0.85 + 0.3 * bench_random(&seed);
        for (bench_body *body = bodies[kind]; body < bodies[kind] + doll->count; body++) {
            // No thicker than the least stretch, so that bodies that were apart stay apart.
            double girth = fmin(by.x, fmin(by.y, by.z)) * (1 - 0.15 * bench_random(&seed));
            body->a = stretched(body->a, by);
            body->b = stretched(body->b, by);
            body->joint.anchor = stretched(body->joint.anchor, by);
            body->radius *= girth;
            body->mass *= girth * girth * (0.9 + 0.5 * bench_random(&seed));
        }
    }
    return dolls;
}

/// A smaller capsule that carries on from the far end of `leaf`.
static bench_body link_beyond(const bench_body *leaf, uint32_t leaf_index)
{
    bench_vec anchor = leaf->joint.anchor;
    bench_vec end = bench_distance(leaf->a, anchor) > bench_distance(leaf->b, anchor) ? leaf->a : leaf->b;
    double reach = bench_distance(end, anchor), radius = leaf->radius / 2;
    bench_vec along = reach > 0 ? bench_scale(bench_sub(end, anchor), 1 / reach) : bench_v(0, 1, 0);
    bench_body link = {
        .parent = (int32_t)leaf_index,
        .a = bench_add(end, along, 3 * radius),
        .b = bench_add(end, along, 5 * radius),
        .radius = radius,
        .mass = leaf->mass / 4,
        .joint = {BENCH_BALL, bench_add(end, along, 2 * radius), along, 40, -20, 20, leaf->joint.friction / 4}};
    (void)snprintf(link.name, sizeof link.name, "%.59s_tip", leaf->name);
    return link;
}

bench_doll *bench_vary_trees(const bench_doll *doll)
{
    bool has_child[BENCH_MAX_BODIES] = {false};
    for (uint32_t i = 1; i < doll->count; i++)
        has_child[doll->bodies[i].parent] = true;
    bench_body *bodies[BENCH_TREE_KINDS];
    bench_doll *dolls = copy_doll(doll, BENCH_TREE_KINDS, EXTRA_LINKS, bodies);
    for (uint32_t kind = 0; dolls && kind < BENCH_TREE_KINDS; kind++) {
        uint32_t bits = kind;
        for (uint32_t i = 0; i < doll->count && dolls[kind].count < BENCH_MAX_BODIES; i++) {
            if (has_child[i])
                continue;
            if (bits & 1)
                bodies[kind][dolls[kind].count++] = link_beyond(&doll->bodies[i], i);
            bits >>= 1;
        }
    }
    return dolls;
}
