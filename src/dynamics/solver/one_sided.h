// A row that only pushes: a contact's normal, or one end of a joint's range. It is met when its residual, the speed
// at which it opens plus its gap for each substep, is zero or more.
//
// While it is on, it applies  stored - weight * residual  at the end of the substep, and that becomes its stored
// impulse (an augmented Lagrangian), so a steady load is carried with no residual at all. It goes off when it pulls.
//
// But passes can run out while a row is wrongly on, and a row with a gap would then haul its bodies across that gap.
// So where the gap is wider than they were closing by at the start, by `excess`, the weight is cut until the row is a
// damper on that first speed. Then a row that is wrongly on can only take energy away.
#ifndef SN_SOLVER_ONE_SIDED_H
#define SN_SOLVER_ONE_SIDED_H

#include "math/wide.h"

/// A row with a cut weight stops its bodies short. That will do once its impulse changes by under this share a pass.
static const float SETTLED_SHARE = 0.3f;

typedef struct wone_sided {
    wfloat on;      ///< A mask.
    wfloat impulse; ///< Zero or more; zero also when it has just come on.
    wfloat excess;
    wfloat stored, weight; ///< For this pass. Both are zero while it is off.
} wone_sided;

/// `full_weight` is what the row has when nothing is cut.
SN_INLINE void w_one_sided_prepare(wone_sided *row, wfloat full_weight)
{
    wfloat enough = w_mul(full_weight, row->excess), kept = row->impulse;
    wfloat loaded = w_gt(kept, w_zero()), cut = w_and(loaded, w_lt(kept, enough));
    row->weight = w_and(row->on, w_select(cut, w_div(kept, w_max(row->excess, w_set(1e-20f))), full_weight));
    row->stored = w_and(row->on, w_select(loaded, kept, enough));
}

SN_INLINE wfloat w_one_sided_impulse(const wone_sided *row, wfloat residual)
{
    return w_sub_mul(row->stored, row->weight, residual);
}

/// Takes the result of a pass, in the `solved` lanes. `mass` is about the least that the row's bodies can have along
/// it. Returns a mask of the lanes in which the row is not yet met to within `tolerance`.
SN_INLINE wfloat w_one_sided_update(wone_sided *row, wfloat residual, wfloat mass, wfloat tolerance, wfloat releasing,
                                    wfloat solved)
{
    wfloat impulse = w_one_sided_impulse(row, residual), kept = w_positive(impulse);

    // Without the row the residual would fall by impulse / mass at most, so one with half of that is not needed.
    wfloat idle = w_lt(impulse, w_mul(w_times(mass, 0.5f), w_positive(residual)));
    wfloat released = w_and(w_and(row->on, idle), releasing);
    wfloat dragged = w_and(released, w_gt(w_abs(impulse), w_mul(tolerance, mass)));
    wfloat change = w_abs(w_sub(kept, row->impulse));
    wfloat hesitant = w_and(
        w_gt(residual, tolerance),
        w_gt(change, w_add_mul(w_and(w_lt(residual, row->excess), w_times(kept, SETTLED_SHARE)), tolerance, mass)));

    wfloat unmet = w_or(w_or(dragged, hesitant), w_lt(residual, w_neg(tolerance)));

    row->on = w_select(solved, w_select(row->on, w_unless(released, row->on), w_lt(residual, w_zero())), row->on);
    row->impulse = w_select(solved, w_unless(released, w_and(w_gt(kept, w_set(1e-15f)), kept)), row->impulse);
    return unmet;
}

#endif
