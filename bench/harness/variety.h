// Crowds whose dolls differ, made from one doll.
#ifndef BENCH_VARIETY_H
#define BENCH_VARIETY_H

#include "doll.h"

#define BENCH_PROPORTION_KINDS 256
#define BENCH_TREE_KINDS 32

// Each returns an array of dolls to pass to free, or NULL if memory runs out.

/// Each kind is stretched by up to 15 % along each axis, and each of its bodies has a girth and a mass of its own.
bench_doll *bench_vary_proportions(const bench_doll *doll);

/// The five bits of a kind's index say which of the doll's first five leaves carry one more link.
bench_doll *bench_vary_trees(const bench_doll *doll);

#endif
