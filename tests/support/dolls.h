// The benchmark's doll in a world, and its errors as the benchmark measures them.
#ifndef SN_TESTS_DOLLS_H
#define SN_TESTS_DOLLS_H

#include "support/worlds.h"

#include "harness/measure.h"

enum {
    PELVIS,
    BELLY,
    CHEST,
    HEAD,
    UPPER_ARM_L,
    FOREARM_L,
    HAND_L,
    THIGH_L,
    SHIN_L,
    FOOT_L,
    UPPER_ARM_R,
    FOREARM_R,
    HAND_R,
    THIGH_R,
    SHIN_R,
    FOOT_R,
    DOLL_PARTS
};

#define DOLL_MASS 75.0
#define MAX_GAP 1e-4  ///< m.
#define AT_REST 0.005 ///< m/s.

/// Change `bodies`, `desc` and `siblings_collide` before doll_add.
typedef struct test_doll {
    bench_body bodies[DOLL_PARTS];
    sn_ragdoll_desc desc;
    bool siblings_collide; ///< They do by the library's default, but not in the benchmark.
    sn_world *world;
    sn_ragdoll_id id;
    bench_pose last[DOLL_PARTS];
} test_doll;

/// The largest over the doll's bodies. Depths are negative where all are clear.
typedef struct doll_errors {
    double gap;     ///< m.
    double limit;   ///< Degrees.
    double sink;    ///< Below y = 0, m.
    double overlap; ///< m.
    double speed;   ///< Of a centre, m/s, if the last measurement was one frame ago.
} doll_errors;

/// Upright, facing +Z, with its soles at this point.
test_doll standing_doll(sn_point soles);

/// On its back, 1 cm above this point.
test_doll lying_doll(sn_point under);

/// Turned and thrown as in the benchmark's crowd, with its middle 1.5 m above this point.
test_doll tumbling_doll(sn_point under, uint32_t *seed);

void doll_add(test_doll *doll, sn_world *world);
sn_body_id doll_part(const test_doll *doll, uint32_t part);
void doll_get_pose(const test_doll *doll, sn_transform pose[DOLL_PARTS]);

/// Turns a part and all below it about its joint. `turn` is a rotation vector in the part's model space.
void doll_bend(const test_doll *doll, uint32_t part, sn_vec3 turn);

/// Fails the test where a pose is not finite. Leaves the poses in `last`.
doll_errors doll_measure(test_doll *doll);

/// Steps the doll's world, and returns the worst errors of those frames.
doll_errors doll_run(test_doll *doll, int frames);

/// The farthest that a part's centre is from its twin's, once that is moved by `offset`, m.
double doll_distance(test_doll *doll, test_doll *twin, sn_point offset);

#endif
