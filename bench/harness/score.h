// The benchmark's figures, from body poses alone, so that one piece of code judges every engine.
#ifndef BENCH_SCORE_H
#define BENCH_SCORE_H

#include "scene.h"

/// A largest value, and where it was. Frames count from 1, dolls and bodies from 0.
typedef struct bench_peak {
    double value;
    uint32_t frame, doll, body;
} bench_peak;

typedef struct bench_figure {
    bench_peak max; ///< Over all frames.
    bench_peak end; ///< In the last frame.
} bench_figure;

typedef struct bench_score {
    bench_figure joint_gap; ///< Between the two anchors of a doll's joint, mm.
    bench_figure pin_gap;   ///< The same at the two pins of `hang`, mm.
    bench_figure limit;     ///< Past a limit, degrees.
    bench_figure sink;      ///< Into the ground or a wall, mm.
    bench_peak overlap;     ///< Of two capsules that should collide, in the last frame, mm.
    bench_peak fastest;     ///< The highest speed of a centre in the last 30 frames, mm/s.
    double rest;            ///< The RMS speed of the centres over the last 30 frames, mm/s.
    uint32_t lost;          ///< Centres that end past a wall's far face or under the ground.
} bench_score;

typedef struct bench_scorer bench_scorer;

/// Borrows the scene. NULL if memory runs out.
bench_scorer *bench_scorer_create(const bench_scene *scene);
void bench_scorer_destroy(bench_scorer *scorer);

/// Takes the poses after the next step. Fails where one is not finite.
bool bench_scorer_add(bench_scorer *scorer, const bench_pose *poses, sn_error *error);

/// Complete once all the scene's frames were added.
const bench_score *bench_scorer_result(const bench_scorer *scorer);

#endif
