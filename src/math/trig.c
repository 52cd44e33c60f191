// Power series in doubles, on arguments reduced until the series' remainder is far below a float's precision.
#include "math/trig.h"

#include <math.h>
#include <stdint.h>

static const double HALF_PI = 1.57079632679489661923;

// sin(angle + quarter_turns pi/2).
static double shifted_sine(double angle, int32_t quarter_turns)
{
    if (!(fabs(angle) <= 1e6))
        angle = 0;
    int32_t nearest = (int32_t)(angle / HALF_PI + (angle < 0 ? -0.5 : 0.5));
    double x = angle - nearest * HALF_PI;
    uint32_t quadrant = (uint32_t)(nearest + quarter_turns) & 3u;

    double s = x * x;
    double value = (quadrant & 1u)
                       ? 1 - s * (1.0 / 2 - s * (1.0 / 24 - s * (1.0 / 720 - s * (1.0 / 40320 - s / 3628800))))
                       : x * (1 - s * (1.0 / 6 - s * (1.0 / 120 - s * (1.0 / 5040 - s / 362880))));
    return (quadrant & 2u) ? -value : value;
}

float sn_sin(float angle)
{
    return (float)shifted_sine(angle, 0);
}

float sn_cos(float angle)
{
    return (float)shifted_sine(angle, 1);
}

float sn_tan(float angle)
{
    return (float)(shifted_sine(angle, 0) / shifted_sine(angle, 1));
}

// For t from 0 to 1. Halving the angle twice, by tan(a/2) = t / (1 + sqrt(1 + t^2)), brings t under 0.2.
static double unit_arctangent(double t)
{
    t = t / (1 + sqrt(1 + t * t));
    t = t / (1 + sqrt(1 + t * t));
    double s = t * t;
    return 4 * t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * (1.0 / 9 - s / 11)))));
}

static double arctangent(double y, double x)
{
    double across = fabs(x), up = fabs(y);
    if (across == 0 && up == 0)
        return 0;
    double angle = up <= across ? unit_arctangent(up / across) : HALF_PI - unit_arctangent(across / up);
    if (x < 0)
        angle = 2 * HALF_PI - angle;
    return y < 0 ? -angle : angle;
}

float sn_atan2(float y, float x)
{
    return (float)arctangent(y, x);
}

float sn_acos(float x)
{
    double c = x < -1 ? -1 : x > 1 ? 1 : (double)x;
    return (float)arctangent(sqrt(1 - c * c), c);
}
