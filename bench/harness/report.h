// Prints a run's figures on standard output.
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "run.h"

void bench_print_table(const bench_engine *engine, const bench_scene *scene, const bench_settings *settings,
                       const bench_result *result);

/// One object on one line. False if memory runs out.
bool bench_print_json(const bench_engine *engine, const bench_scene *scene, const bench_settings *settings,
                      const bench_result *result);

#endif
