#ifndef SN_CLI_BENCH_H
#define SN_CLI_BENCH_H

#include "cli/cli.h"
#include "harness/run.h"

/// `sinew bench` for any engine: the programs that run other engines have the same options and output.
cli_status cli_bench_engine(const bench_engine *engine, int argc, char **argv);

#endif
