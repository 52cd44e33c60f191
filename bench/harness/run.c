#include "run.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LAST_FRAMES 30u

/// What watches the first run.
typedef struct observer {
    bench_scorer *scorer;
    bench_pose *poses;
    unsigned char *record;
    bench_work work;
} observer;

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static unsigned char *record_pose(unsigned char *out, const bench_pose *pose)
{
    const double values[7] = {pose->center.x,   pose->center.y,   pose->center.z,  pose->rotation.x,
                              pose->rotation.y, pose->rotation.z, pose->rotation.w};
    for (size_t i = 0; i < 7; i++) {
        float value = (float)values[i];
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        for (int shift = 0; shift < 32; shift += 8)
            *out++ = (unsigned char)(bits >> shift);
    }
    return out;
}

static unsigned char *record_frame(unsigned char *out, const bench_scene *scene, const bench_pose *poses)
{
    for (uint32_t i = 0; i < scene->doll_count; i++) {
        const bench_doll *doll = scene->dolls[i].doll;
        for (uint32_t j = 0; j < doll->count + scene->hanging; j++) {
            uint32_t body = doll->file_order && j < doll->count ? doll->file_order[j] : j;
            out = record_pose(out, &poses[scene->dolls[i].first + body]);
        }
    }
    return out;
}

static bool observe(observer *watch, const bench_engine *engine, void *world, const bench_scene *scene, sn_error *error)
{
    engine->read(world, watch->poses);
    if (engine->add_work)
        engine->add_work(world, &watch->work);
    if (watch->record)
        watch->record = record_frame(watch->record, scene, watch->poses);
    return bench_scorer_add(watch->scorer, watch->poses, error);
}

static bool step_and_undo(const bench_engine *engine, void *world, uint32_t frames, bench_result *times,
                          sn_error *error)
{
    if (!engine->save)
        return bench_fail(error, SN_ERROR_ARGUMENT, "rollback is not measured for %s", engine->name);
    double start = now_ms();
    bool good = engine->save(world, error);
    times->save_ms += (now_ms() - start) / frames;
    good = good && engine->step(world, error);
    start = now_ms();
    good = good && engine->restore(world, error);
    times->restore_ms += (now_ms() - start) / frames;
    return good;
}

static bool run_once(const bench_engine *engine, const bench_scene *scene, const bench_settings *settings,
                     observer *watch, bench_result *times, sn_error *error)
{
    void *world = engine->create(scene, settings, error);
    if (!world)
        return false;
    uint32_t last_frames = scene->frames < LAST_FRAMES ? scene->frames : LAST_FRAMES;
    bool good = true;
    for (uint32_t frame = 0; good && frame < scene->frames; frame++) {
        good = !settings->rollback || step_and_undo(engine, world, scene->frames, times, error);
        double start = now_ms();
        good = good && engine->step(world, error);
        double ms = now_ms() - start;
        times->ms += ms / scene->frames;
        times->slowest_ms = fmax(times->slowest_ms, ms);
        if (frame + last_frames >= scene->frames)
            times->last_ms += ms / last_frames;
        good = good && (!watch || observe(watch, engine, world, scene, error));
    }
    engine->destroy(world);
    return good;
}

bool bench_run(const bench_engine *engine, const bench_scene *scene, const bench_settings *settings,
               unsigned char *record, bench_result *result, sn_error *error)
{
    observer watch = {bench_scorer_create(scene), calloc(scene->pose_count, sizeof(bench_pose)), NULL, {0}};
    watch.record = record;
    bool good = (watch.scorer && watch.poses) || bench_fail(error, SN_ERROR_MEMORY, "out of memory for the poses");
    for (uint32_t run = 0; good && run < settings->runs; run++) {
        bench_result times = {0};
        good = run_once(engine, scene, settings, run == 0 ? &watch : NULL, &times, error);
        if (run == 0 || times.ms < result->ms)
            *result = times;
    }
    if (good) {
        result->score = *bench_scorer_result(watch.scorer);
        result->work = watch.work;
    }
    bench_scorer_destroy(watch.scorer);
    free(watch.poses);
    return good;
}
