// Smooth curves through tables, for the body's outlines and for the gaits.
#ifndef SN_MANNEQUIN_CURVE_H
#define SN_MANNEQUIN_CURVE_H

#include "common/tool.h"

enum { CURVE_WIDTH = 4 };

typedef struct key {
    float at;
    float value[CURVE_WIDTH];
} key;

typedef struct curve {
    const key *keys; ///< At least two, with `at` rising.
    size_t count;
} curve;

#define CURVE(keys)                                                                                                    \
    {                                                                                                                  \
        keys, G_N_ELEMENTS(keys)                                                                                       \
    }

/// A cubic through the keys. It is flat between two equal values, and constant outside the keys.
void curve_sample(curve c, float at, float value[CURVE_WIDTH]);

#endif
