#include "report.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

static const char *body_name(const bench_scene *scene, bench_peak peak)
{
    return scene->dolls[peak.doll].doll->bodies[peak.body].name;
}

static bench_peak higher(bench_peak a, bench_peak b)
{
    return a.value >= b.value ? a : b;
}

/// The benchmark's `gap` counts joints and pins alike.
static bench_figure whole_gap(const bench_score *score)
{
    return (bench_figure){higher(score->joint_gap.max, score->pin_gap.max),
                          higher(score->joint_gap.end, score->pin_gap.end)};
}

static double per_body_step(const bench_work *work, uint64_t sum)
{
    return work->body_steps ? (double)sum / (double)work->body_steps : 0;
}

static void print_peak(const bench_scene *scene, const char *label, const char *unit, bench_peak peak)
{
    if (peak.value > 0)
        printf("%-14s %10.3f %-5s frame %u, doll %u, %s\n", label, peak.value, unit, peak.frame, peak.doll,
               body_name(scene, peak));
    else
        printf("%-14s %10.3f %s\n", label, peak.value, unit);
}

static void print_figure(const bench_scene *scene, const char *name, const char *unit, bench_figure figure)
{
    char label[32];
    (void)snprintf(label, sizeof label, "%s max", name);
    print_peak(scene, label, unit, figure.max);
    (void)snprintf(label, sizeof label, "%s end", name);
    print_peak(scene, label, unit, figure.end);
}

void bench_print_table(const bench_engine *engine, const bench_scene *scene, const bench_settings *settings,
                       const bench_result *result)
{
    const bench_score *score = &result->score;
    printf("%s on %s: %u doll%s, %u frames, seed %u, %u thread%s\n", engine->name, scene->name, scene->doll_count,
           scene->doll_count == 1 ? "" : "s", scene->frames, scene->seed, settings->threads,
           settings->threads == 1 ? "" : "s");
    printf("%-14s %10.4f ms    best of %u; %.2f us a doll; slowest step %.3f ms, last 30 %.3f ms\n", "step", result->ms,
           settings->runs, 1000 * result->ms / scene->doll_count, result->slowest_ms, result->last_ms);
    if (settings->rollback)
        printf("%-14s %10.4f ms\n%-14s %10.4f ms\n", "save", result->save_ms, "restore", result->restore_ms);
    print_figure(scene, scene->hanging ? "joint gap" : "gap", "mm", score->joint_gap);
    if (scene->hanging)
        print_figure(scene, "pin gap", "mm", score->pin_gap);
    print_figure(scene, "limit", "deg", score->limit);
    print_figure(scene, "sink", "mm", score->sink);
    print_peak(scene, "overlap", "mm", score->overlap);
    printf("%-14s %10.3f mm/s\n", "rest", score->rest);
    print_peak(scene, "rest, fastest", "mm/s", score->fastest);
    printf("%-14s %10u\n", "lost", score->lost);
    const bench_work *work = &result->work;
    if (engine->add_work)
        printf("%.2f substeps and %.2f passes a body and step; %.1f kB a doll; hash %016" PRIx64 "\n",
               per_body_step(work, work->body_substeps), per_body_step(work, work->body_passes),
               (double)work->peak_bytes / 1000 / scene->doll_count, work->hash);
}

/// Adds the value under `key`, and its place under the same key of "where". Returns how many additions failed.
static int add_peak(json_t *root, const bench_scene *scene, const char *key, bench_peak peak)
{
    int failures = json_object_set_new(root, key, json_real(peak.value)) != 0;
    if (peak.value > 0)
        failures += json_object_set_new(json_object_get(root, "where"), key,
                                        json_pack("{sI sI ss}", "frame", (json_int_t)peak.frame, "doll",
                                                  (json_int_t)peak.doll, "body", body_name(scene, peak))) != 0;
    return failures;
}

static int add_figure(json_t *root, const bench_scene *scene, const char *name, bench_figure figure)
{
    char key[32];
    (void)snprintf(key, sizeof key, "%s_max", name);
    int failures = add_peak(root, scene, key, figure.max);
    (void)snprintf(key, sizeof key, "%s_end", name);
    return failures + add_peak(root, scene, key, figure.end);
}

static int add_work(json_t *root, const bench_work *work)
{
    char hash[17];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, work->hash);
    return json_object_update_new(
               root, json_pack("{sf sf sI sI ss}", "substeps", per_body_step(work, work->body_substeps), "passes",
                               per_body_step(work, work->body_passes), "bytes", (json_int_t)work->peak_bytes, "awake",
                               (json_int_t)work->awake, "hash", hash)) != 0;
}

bool bench_print_json(const bench_engine *engine, const bench_scene *scene, const bench_settings *settings,
                      const bench_result *result)
{
    const bench_score *score = &result->score;
    json_t *root = json_pack("{ss ss sI sI sI sI sf sf sf sf sf sI s{}}", "engine", engine->name, "scene", scene->name,
                             "dolls", (json_int_t)scene->doll_count, "frames", (json_int_t)scene->frames, "seed",
                             (json_int_t)scene->seed, "threads", (json_int_t)settings->threads, "effort",
                             settings->effort, "ms", result->ms, "ms_slowest", result->slowest_ms, "ms_last",
                             result->last_ms, "rest", score->rest, "lost", (json_int_t)score->lost, "where");
    int failures = add_figure(root, scene, "gap", whole_gap(score));
    failures += add_figure(root, scene, "joint_gap", score->joint_gap);
    failures += add_figure(root, scene, "pin_gap", score->pin_gap);
    failures += add_figure(root, scene, "limit", score->limit);
    failures += add_figure(root, scene, "sink", score->sink);
    failures += add_peak(root, scene, "overlap", score->overlap);
    failures += add_peak(root, scene, "fastest", score->fastest);
    if (settings->rollback)
        failures += json_object_update_new(
                        root, json_pack("{sf sf}", "ms_save", result->save_ms, "ms_restore", result->restore_ms)) != 0;
    if (engine->add_work)
        failures += add_work(root, &result->work);
    bool good = failures == 0 && json_dumpf(root, stdout, JSON_REAL_PRECISION(6)) == 0 && putchar('\n') != EOF;
    json_decref(root);
    return good;
}
