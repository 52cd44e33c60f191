// The one way into the kernels. The files of this folder are compiled once for each instruction set.
#ifndef SN_SOLVER_SOLVER_H
#define SN_SOLVER_SOLVER_H

#include "dynamics/world.h"

sn_cluster_solver sn_solve_cluster_plain, sn_solve_cluster_sse2, sn_solve_cluster_avx2, sn_solve_cluster_neon,
    sn_solve_cluster_wasm;

#endif
