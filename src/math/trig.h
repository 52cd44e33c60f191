// Our own trigonometry, because each C library rounds its own differently. Errors are under one float ulp or so.
#ifndef SN_MATH_TRIG_H
#define SN_MATH_TRIG_H

/// For angles within +-1e6 rad; 0 and 1 beyond.
float sn_sin(float angle);
float sn_cos(float angle);
float sn_tan(float angle);

/// In -pi to pi; 0 for (0, 0).
float sn_atan2(float y, float x);

/// `x` is clamped to -1 to 1.
float sn_acos(float x);

#endif
