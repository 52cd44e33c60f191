// A clip's insides, and sampling without the checks of the public call.
#ifndef SN_ANIM_CLIP_H
#define SN_ANIM_CLIP_H

#include <sinew/anim.h>

struct sn_clip {
    sn_allocator allocator;
    char *name;
    sn_channel *channels;
    float *numbers; ///< What the channels point into.
    uint32_t channel_count;
    uint32_t bones_needed; ///< One more than the highest bone that it moves.
    float start;           ///< The time of its first key, s.
    float duration;
};

/// Whether the clip, which may be NULL, moves only bones that the skeleton has.
sn_result sn_check_clip_fits(const sn_clip *clip, const sn_skeleton *skeleton, sn_error *error);

/// The time within a loop of `duration`, from 0 up to but not including it.
double sn_loop_time(double time, float duration);

/// Where a loop stands if it is stopped at `time`. On a seam it has not yet started again, so that is its end.
double sn_stop_time(double time, float duration);

/// `clip` may be NULL.
void sn_clip_pose(const sn_clip *clip, const sn_skeleton *skeleton, double time, sn_trs *local);

/// The rate that the clip was keyed at, frames a second, or 0 if its keys show none.
double sn_clip_frame_rate(const sn_clip *clip);

/// The floats of `trs` that a channel with this target writes.
float *sn_trs_part(sn_trs *trs, sn_channel_target target);

#endif
