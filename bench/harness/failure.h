#ifndef BENCH_FAILURE_H
#define BENCH_FAILURE_H

#include <sinew/base.h>

/// Fills `error` and returns false.
__attribute__((format(printf, 3, 4))) bool bench_fail(sn_error *error, sn_result code, const char *format, ...);

#endif
