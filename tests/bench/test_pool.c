#include "support/testing.h"

#include "cli/pool.h"

#include <glib.h>
#include <stdatomic.h>

enum { THREADS = 4, MOST_TASKS = 50 };

typedef struct tally {
    int runs[MOST_TASKS];
    atomic_bool busy[THREADS];
    atomic_int faults, arrived;
} tally;

static void count_run(void *context, uint32_t index, uint32_t worker)
{
    tally *t = context;
    if (worker >= THREADS || atomic_exchange(&t->busy[worker], true)) {
        t->faults++;
        return;
    }
    t->runs[index]++;
    t->busy[worker] = false;
}

static void each_task_runs_once_on_a_worker_that_no_other_has(void **state)
{
    (void)state;
    for (uint32_t threads = 1; threads <= THREADS; threads++) {
        cli_pool *pool = cli_pool_create(threads);
        assert_non_null(pool);
        for (uint32_t round = 0; round < 2000; round++) {
            tally t = {0};
            uint32_t count = round % MOST_TASKS;
            cli_pool_run(pool, count, count_run, &t);
            assert_int_equal(t.faults, 0);
            for (uint32_t i = 0; i < MOST_TASKS; i++)
                assert_int_equal(t.runs[i], i < count);
        }
        cli_pool_destroy(pool);
    }
}

/// Returns once every thread is inside a task.
static void meet(void *context, uint32_t index, uint32_t worker)
{
    (void)index, (void)worker;
    tally *t = context;
    t->arrived++;
    for (int waits = 0; t->arrived < THREADS && waits < 30000; waits++)
        g_usleep(1000);
    t->faults += t->arrived < THREADS;
}

static void threads_that_fell_asleep_all_wake_for_the_next_job(void **state)
{
    (void)state;
    cli_pool *pool = cli_pool_create(THREADS);
    for (int round = 0; round < 3; round++) {
        g_usleep(20000);
        tally t = {0};
        cli_pool_run(pool, THREADS, meet, &t);
        assert_int_equal(t.faults, 0);
    }
    cli_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_on_a_worker_that_no_other_has),
        cmocka_unit_test(threads_that_fell_asleep_all_wake_for_the_next_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
