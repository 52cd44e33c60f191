// Dry friction, of a joint or a contact: a stiff row whose impulse is cut to its bound. A slipping row keeps the weight
// of the secant, so that it acts as a damper, which can stop a motion but never throw it back.
#ifndef SN_SOLVER_FRICTION_H
#define SN_SOLVER_FRICTION_H

#include "math/wide_vector.h"

/// Writes the impulse at this `rate` of slip. Returns the share of it, and of the weight, that the bound leaves.
SN_INLINE wfloat w_resist(wvec3 stored, wvec3 rate, wfloat weight, wfloat bound, wvec3 *impulse)
{
    wvec3 wanted = w3_sub_scaled(stored, rate, weight);
    wfloat share = w_min(w_set(1), w_div(bound, w_sqrt(w_add(w3_square(wanted), w_set(1e-30f)))));
    *impulse = w3_scale(wanted, share);
    return share;
}

#endif
