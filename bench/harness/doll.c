#include "doll.h"

#include <string.h>

// clang-format off
static const bench_body humanoid_bodies[] = {
    {"pelvis", -1, {-0.06, 0.98, 0}, {0.06, 0.98, 0}, 0.11, 8.4,
     {BENCH_BALL, {0, 0, 0}, {0, 1, 0}, 0, 0, 0, 0}},
    {"belly", 0, {-0.04, 1.16, 0}, {0.04, 1.16, 0}, 0.11, 12.2,
     {BENCH_BALL, {0, 1.07, 0}, {0, 1, 0}, 30, -20, 20, 3}},
    {"chest", 1, {-0.06, 1.37, 0}, {0.06, 1.37, 0}, 0.12, 12,
     {BENCH_BALL, {0, 1.26, 0}, {0, 1, 0}, 30, -20, 20, 3}},
    {"head", 2, {0, 1.64, 0}, {0, 1.7, 0}, 0.1, 5.2,
     {BENCH_BALL, {0, 1.52, 0}, {0, 1, 0}, 45, -60, 60, 1}},
    {"upper_arm_l", 2, {0.24, 1.44, 0}, {0.45, 1.44, 0}, 0.05, 2,
     {BENCH_BALL, {0.19, 1.44, 0}, {1, 0, 0}, 90, -60, 60, 1}},
    {"forearm_l", 4, {0.53, 1.44, 0}, {0.72, 1.44, 0}, 0.04, 1.2,
     {BENCH_HINGE, {0.49, 1.44, 0}, {0, -1, 0}, 0, 0, 140, 0.5}},
    {"hand_l", 5, {0.795, 1.44, 0}, {0.88, 1.44, 0}, 0.035, 0.45,
     {BENCH_BALL, {0.76, 1.44, 0}, {1, 0, 0}, 60, -45, 45, 0.1}},
    {"thigh_l", 0, {0.1, 0.86, 0}, {0.1, 0.58, 0}, 0.075, 10.6,
     {BENCH_BALL, {0.1, 0.93, 0}, {0, -1, 0}, 70, -30, 30, 2}},
    {"shin_l", 7, {0.1, 0.45, 0}, {0.1, 0.14, 0}, 0.055, 3.3,
     {BENCH_HINGE, {0.1, 0.51, 0}, {1, 0, 0}, 0, 0, 140, 1}},
    {"foot_l", 8, {0.1, 0.04, -0.03}, {0.1, 0.04, 0.16}, 0.04, 1.05,
     {BENCH_BALL, {0.1, 0.08, 0}, {0, -1, 0}, 35, -15, 15, 0.3}},
    {"upper_arm_r", 2, {-0.24, 1.44, 0}, {-0.45, 1.44, 0}, 0.05, 2,
     {BENCH_BALL, {-0.19, 1.44, 0}, {-1, 0, 0}, 90, -60, 60, 1}},
    {"forearm_r", 10, {-0.53, 1.44, 0}, {-0.72, 1.44, 0}, 0.04, 1.2,
     {BENCH_HINGE, {-0.49, 1.44, 0}, {0, 1, 0}, 0, 0, 140, 0.5}},
    {"hand_r", 11, {-0.795, 1.44, 0}, {-0.88, 1.44, 0}, 0.035, 0.45,
     {BENCH_BALL, {-0.76, 1.44, 0}, {-1, 0, 0}, 60, -45, 45, 0.1}},
    {"thigh_r", 0, {-0.1, 0.86, 0}, {-0.1, 0.58, 0}, 0.075, 10.6,
     {BENCH_BALL, {-0.1, 0.93, 0}, {0, -1, 0}, 70, -30, 30, 2}},
    {"shin_r", 13, {-0.1, 0.45, 0}, {-0.1, 0.14, 0}, 0.055, 3.3,
     {BENCH_HINGE, {-0.1, 0.51, 0}, {1, 0, 0}, 0, 0, 140, 1}},
    {"foot_r", 14, {-0.1, 0.04, -0.03}, {-0.1, 0.04, 0.16}, 0.04, 1.05,
     {BENCH_BALL, {-0.1, 0.08, 0}, {0, -1, 0}, 35, -15, 15, 0.3}},
};
// clang-format on

const bench_doll *bench_humanoid(void)
{
    static const bench_doll doll = {sizeof humanoid_bodies / sizeof *humanoid_bodies, humanoid_bodies, NULL};
    return &doll;
}

int32_t bench_doll_find(const bench_doll *doll, const char *name)
{
    for (uint32_t i = 0; i < doll->count; i++)
        if (strcmp(doll->bodies[i].name, name) == 0)
            return (int32_t)i;
    return -1;
}

bool bench_bodies_collide(const bench_doll *doll, uint32_t a, uint32_t b)
{
    int32_t above_a = doll->bodies[a].parent, above_b = doll->bodies[b].parent;
    return above_a != above_b && above_a != (int32_t)b && above_b != (int32_t)a;
}
