#include "mannequin/curve.h"

static float chord(const key *k, int column)
{
    return (k[1].value[column] - k[0].value[column]) / (k[1].at - k[0].at);
}

// The slope of the parabola through a key and its neighbours.
static float slope(curve c, size_t index, int column)
{
    const key *k = &c.keys[index];
    if (index == 0 || index == c.count - 1)
        return chord(index == 0 ? k : k - 1, column);
    float before = chord(k - 1, column), after = chord(k, column);
    if (before == 0 || after == 0)
        return 0;
    return glm_lerp(before, after, glm_percent(k[-1].at, k[1].at, k->at));
}

void curve_sample(curve c, float at, float value[CURVE_WIDTH])
{
    size_t i = 0;
    while (i + 2 < c.count && at > c.keys[i + 1].at)
        i++;
    const key *k = &c.keys[i];
    float span = k[1].at - k[0].at, t = glm_clamp_zo((at - k->at) / span);
    for (int column = 0; column < CURVE_WIDTH; column++)
        value[column] = glm_hermite(t, k[0].value[column], span * slope(c, i, column), span * slope(c, i + 1, column),
                                    k[1].value[column]);
}
