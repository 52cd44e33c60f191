// Reads a doll from JSON, as docs/performance.md describes it.
#ifndef BENCH_DOLL_FILE_H
#define BENCH_DOLL_FILE_H

#include "doll.h"

#include <sinew/base.h>

/// Returns a doll to pass to free, or NULL with the cause in `error`. Bodies may come in any order.
bench_doll *bench_doll_parse(const char *text, size_t size, sn_error *error);

#endif
