// The looping clips. They play in place, as on a treadmill.
#ifndef SN_MANNEQUIN_CLIPS_H
#define SN_MANNEQUIN_CLIPS_H

#include "mannequin/pose.h"

enum { CLIP_COUNT = 3 };

typedef struct clip {
    const char *name;
    float seconds;
    int frames;                     ///< In one loop.
    posture (*sample)(float phase); ///< For a phase from 0 to 1.
} clip;

extern const clip clips[CLIP_COUNT];

#endif
