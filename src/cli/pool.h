// The threads that the command lends to a world.
#ifndef SN_CLI_POOL_H
#define SN_CLI_POOL_H

#include <sinew/world.h>

#define CLI_MAX_THREADS 256

typedef struct cli_pool cli_pool;

/// Starts `threads` - 1 threads, as the caller works too. NULL if the system refuses.
cli_pool *cli_pool_create(uint32_t threads);

/// NULL is ignored.
void cli_pool_destroy(cli_pool *pool);

/// An sn_parallel_for whose context is the pool. Call it from one thread at a time.
void cli_pool_run(void *context, uint32_t count, sn_task *task, void *task_context);

#endif
