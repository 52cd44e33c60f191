// Whichever thread is free claims the next task, so a caller never waits for a thread that has not woken. Waking
// takes longer than many tasks do, so an idle thread keeps watch for a while before it sleeps.
#include "cli/pool.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { WATCH_MICROSECONDS = 1000, LOOKS_BETWEEN_YIELDS = 2000 };

typedef struct worker {
    cli_pool *pool;
    pthread_t thread;
} worker;

struct cli_pool {
    sn_task *task; // The job is read only by a thread that holds one of its tasks.
    void *task_context;
    uint32_t count;
    atomic_uint unclaimed, unfinished, sleepers;
    atomic_bool closing;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    uint32_t worker_count;
    worker workers[];
};

static void run_tasks(cli_pool *pool, uint32_t worker_index)
{
    unsigned left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->task(pool->task_context, pool->count - left, worker_index);
        atomic_fetch_sub(&pool->unfinished, 1);
        left = atomic_load(&pool->unclaimed);
    }
}

static bool is_wanted(cli_pool *pool)
{
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->closing);
}

static void wait_until_wanted(cli_pool *pool)
{
    int64_t deadline = g_get_monotonic_time() + WATCH_MICROSECONDS;
    do {
        for (int i = 0; i < LOOKS_BETWEEN_YIELDS; i++)
            if (is_wanted(pool))
                return;
        sched_yield();
    } while (g_get_monotonic_time() < deadline);

    pthread_mutex_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    if (!is_wanted(pool))
        pthread_cond_wait(&pool->wake, &pool->mutex);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->mutex);
}

static void wake_sleepers(cli_pool *pool)
{
    if (atomic_load(&pool->sleepers) == 0)
        return;
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->mutex);
}

static void *work(void *argument)
{
    worker *self = argument;
    while (!atomic_load(&self->pool->closing)) {
        run_tasks(self->pool, (uint32_t)(self - self->pool->workers) + 1);
        wait_until_wanted(self->pool);
    }
    return NULL;
}

cli_pool *cli_pool_create(uint32_t threads)
{
    cli_pool *pool = calloc(1, sizeof *pool + threads * sizeof(worker));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->wake, NULL);
    for (; pool->worker_count + 1 < threads; pool->worker_count++) {
        worker *next = &pool->workers[pool->worker_count];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, work, next) != 0) {
            cli_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void cli_pool_destroy(cli_pool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->closing, true);
    wake_sleepers(pool);
    for (uint32_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

void cli_pool_run(void *context, uint32_t count, sn_task *task, void *task_context)
{
    if (count == 1) {
        task(task_context, 0, 0);
        return;
    }
    cli_pool *pool = context;
    pool->task = task;
    pool->task_context = task_context;
    pool->count = count;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count);
    wake_sleepers(pool);
    run_tasks(pool, 0);
    for (unsigned looks = 1; atomic_load(&pool->unfinished) > 0; looks++)
        if (looks % LOOKS_BETWEEN_YIELDS == 0)
            sched_yield();
}
