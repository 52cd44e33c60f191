// Contact points as rows of the tree pass, eight to a vector. tree_pass.c says how a row works.
//
// Against an obstacle the row goes whole into its body's equations. Between two dynamic bodies it would tie two
// trees, or two limbs, together, so each body takes it against the other's last velocity, at twice the weight, which
// makes the two halves converge (the alternating direction method of multipliers). That weight is also inertia until
// they have, so it is kept near the mass that the contact really carries.
#include "dynamics/solver/contacts.h"

// A slipping row needs no weight to stay stable while its secant is under this share of its body's mass. Leaving it
// out gives Coulomb's exact force in one pass.
static const float OWN_MASS_SHARE = 0.1f;

// This share of a row's weight is added in every direction, which is more than rounding can take away.
static const float ROUNDING = 5e-7f;

// The first two rows of sn_contact, and sn_contact_traits.
typedef struct wgeometry {
    wvec3 point, normal;
    wfloat gap, slack;
} wgeometry;

typedef struct wmemory {
    wfloat force;
    wvec3 friction, torque;
    wfloat bounce;
} wmemory;

typedef struct wtraits {
    wfloat root_friction, rolling_friction, spinning_friction, restitution, mass, tree_mass, weight, unit;
} wtraits;

typedef struct rows {
    void *bodies[2][W_LANES];
    wvec3 arms[2]; // From the pivots. For an obstacle, the second is its velocity at the point.
    wvec3 normal;
    wvec3 velocity; // Of a against b, at the point.
    wfloat bias;    // The row is met when velocity . normal + bias >= 0.
    wone_sided push;
    wfloat weight, least_weight, most_weight, weight_per_impulse;
    wfloat common; // The sum of both bodies' speeds along the normal.
    wfloat mass, tree_mass, tolerance;

    wfloat friction, grip_per_impulse;
    wvec3 friction_impulse;
    wvec3 applied_friction; // In this pass, at `velocity`; it falls by `grip` times any change in that.
    wfloat grip;

    wfloat bounce;
    wfloat lasting; // 1, or less in an impact.
    wfloat give;    // The speed at which a leaking row may close.
    uint32_t lanes;
    bool resists_turning;
    wfloat rolling, spinning;
    wfloat radius; // Turns the lengths that tune sliding into angles.
    wvec3 spin;    // Of a against b.
    wvec3 torque_impulse, applied_torque;
} rows;

SN_INLINE uint32_t vector_count(const sn_job *job, int kind)
{
    return (job->contacts[kind].count + W_LANES - 1) / W_LANES;
}

SN_INLINE rows *rows_of(const sn_job *job, int kind)
{
    return (rows *)job->rows[kind].items;
}

SN_INLINE uint32_t contact_records(const sn_job *job, int kind, uint32_t vector, void *records[W_LANES])
{
    uint32_t first = vector * W_LANES, count = job->contacts[kind].count - first;
    for (uint32_t lane = 0; lane < W_LANES; lane++)
        records[lane] = &job->contacts[kind].items[first + (lane < count ? lane : 0)];
    return count >= W_LANES ? W_ALL_LANES : (1u << count) - 1;
}

SN_INLINE wvec3 velocity_at(const wmotion *motion, wvec3 arm)
{
    return w3_add(motion->velocity, w3_cross(motion->spin, arm));
}

SN_INLINE void read_motion(rows *r, bool mutual)
{
    wmotion a, b;
    w_gather(&a, r->bodies[0], offsetof(sn_solver_body, velocity));
    if (mutual || r->resists_turning)
        w_gather(&b, r->bodies[1], offsetof(sn_solver_body, velocity));
    wvec3 first = velocity_at(&a, r->arms[0]), second = mutual ? velocity_at(&b, r->arms[1]) : r->arms[1];
    r->velocity = w3_sub(first, second);
    if (mutual)
        r->common = w3_dot(w3_add(first, second), r->normal);
    if (r->resists_turning)
        r->spin = w3_sub(a.spin, b.spin);
}

SN_INLINE void begin_arms(rows *r, wvec3 point, float h, bool mutual, bool repairing)
{
    for (int side = 0; side < 2; side++) {
        wplace place;
        w_gather(&place, r->bodies[side], offsetof(sn_solver_body, rotation));
        r->arms[side] = w3_sub(point, place.pivot);
    }
    if (!mutual) {
        wmotion obstacle;
        w_gather(&obstacle, r->bodies[1], offsetof(sn_solver_body, velocity));
        // The chord of the arc that a turning obstacle's surface follows, or it would fling what it carries.
        wvec3 chord = w3_scale(w3_cross(obstacle.spin, w3_cross(obstacle.spin, r->arms[1])), w_set(0.5f * h));
        r->arms[1] = repairing ? w3_zero() : w3_add(velocity_at(&obstacle, r->arms[1]), w3_reject(chord, r->normal));
    }
}

// How far the contact is to open in this substep if it is closed, m.
SN_INLINE wfloat recovery(const sn_substep *substep, const sn_job *job, const wgeometry *geometry, wfloat unit,
                          bool mutual)
{
    wfloat depth = w_positive(w_neg(geometry->gap));
    wfloat by_motion = w_set(SN_RECOVERY_SHARE * job->island->speed);
    if (substep->repairing) {
        wfloat eased = w_times(w_add_mul(by_motion, w_sqrt(unit), w_set(SN_EASE_SPEED)), substep->easing);
        return w_sub(depth, w_positive(w_sub(geometry->slack, eased)));
    }
    wfloat most = w_times(w_add_mul(by_motion, unit, w_set(SN_RECOVERY_SPEED)), job->h);
    return w_min(w_times(w_sub(depth, geometry->slack), mutual ? SN_MUTUAL_RECOVERY : SN_RECOVERY), most);
}

SN_INLINE void begin_weights(rows *r, const sn_job *job, const wtraits *a, const wtraits *b, wfloat unit, bool mutual)
{
    wfloat closing = w_positive(w_neg(w_add(w3_dot(r->velocity, r->normal), r->bias)));
    float give = (mutual ? SN_MUTUAL_GIVE : SN_CONTACT_GIVE) / job->h;
    r->weight_per_impulse = w_inverse(w_add_mul(closing, unit, w_set(give)));
    r->grip_per_impulse = w_div(w_set(job->h / (mutual ? SN_MUTUAL_GRIP : SN_CONTACT_GRIP)), unit);
    r->mass = mutual ? w_div(w_mul(a->mass, b->mass), w_add(a->mass, b->mass)) : a->mass;
    r->least_weight = mutual ? w_times(r->mass, SN_MUTUAL_WEIGHT) : a->weight;
    r->most_weight = mutual ? w_set(SN_MUTUAL_WEIGHT_CAP * job->mass) : w_max(a->weight, w_set(10 * job->mass));
    r->tree_mass = w_min(a->tree_mass, b->tree_mass);

    // What stops an impact is no guide to the next substep's force.
    r->lasting = w_min(w_set(1), w_div(w_times(unit, SN_IMPACT / job->h), w_max(closing, w_set(1e-12f))));
}

// A contact stops its bodies in one substep, and sends them apart in the next.
// `fall` is what gravity adds to the closing speed in a substep: the speed at the impact follows from the energy.
SN_INLINE void begin_bounce(rows *r, wfloat restitution, wfloat due, wfloat fall, wfloat unit)
{
    wfloat speed = w_sub(w_neg(w3_dot(r->velocity, r->normal)), fall);
    wfloat impact = w_sqrt(w_positive(w_add_mul(w_square(speed), w_add(fall, fall), w_positive(r->bias))));
    r->bounce = w_and(w_gt(speed, w_times(unit, SN_BOUNCE_SPEED)), w_mul(restitution, impact));
    wfloat parting = w_gt(due, w_zero());
    r->bias = w_select(parting, w_min(r->bias, w_sub(w_positive(fall), due)), r->bias);
    r->bounce = w_unless(parting, r->bounce);
}

SN_INLINE void begin_rows(const sn_substep *substep, sn_job *job, int kind, uint32_t vector)
{
    bool mutual = kind == SN_CONTACT_MUTUAL;
    rows *r = &rows_of(job, kind)[vector];
    void *contacts[W_LANES];
    r->lanes = contact_records(job, kind, vector, contacts);
    float stiffness[W_LANES];
    for (int lane = 0; lane < W_LANES; lane++) {
        stiffness[lane] = ((const sn_contact *)contacts[lane])->stiffness;
        r->bodies[0][lane] = &job->bodies.items[((const sn_contact *)contacts[lane])->a];
        r->bodies[1][lane] = &job->bodies.items[((const sn_contact *)contacts[lane])->b];
    }
    wgeometry geometry;
    wmemory memory;
    wtraits a, b;
    w_gather(&geometry, contacts, offsetof(sn_contact, point));
    w_gather(&memory, contacts, offsetof(sn_contact, force));
    w_gather(&a, r->bodies[0], offsetof(sn_solver_body, traits));
    w_gather(&b, r->bodies[1], offsetof(sn_solver_body, traits));

    // A repair has no friction, and starts from no force.
    wfloat moving = w_set(substep->repairing ? 0.0f : 1.0f), h = w_times(moving, job->h);
    wfloat unit = mutual ? w_min(a.unit, b.unit) : a.unit;
    r->normal = geometry.normal;
    r->weight = w_mul(w_load(stiffness), w_square(h));
    r->friction = w_mul(w_mul(a.root_friction, b.root_friction), moving);
    r->rolling = w_mul(w_max(a.rolling_friction, b.rolling_friction), moving);
    r->spinning = w_mul(w_max(a.spinning_friction, b.spinning_friction), moving);
    r->resists_turning = w_bits(w_gt(w_max(r->rolling, r->spinning), w_zero())) != 0;
    wfloat crushed = w_lt(geometry.gap, w_times(unit, mutual ? -SN_REPAIR_MUTUAL_DEPTH : -SN_REPAIR_DEPTH));
    r->push.impulse = w_mul(w_mul(memory.force, h), w_select(crushed, w_set(1 - SN_LEAK), w_set(1)));
    r->give = w_zero();
    r->friction_impulse = w3_scale(w3_reject(memory.friction, r->normal), h);
    r->torque_impulse = w3_scale(memory.torque, h);
    begin_arms(r, geometry.point, job->h, mutual, substep->repairing);
    read_motion(r, mutual);

    r->bias = w_times(w_sub(w_positive(geometry.gap), recovery(substep, job, &geometry, unit, mutual)), 1 / job->h);
    wfloat fall =
        mutual ? w_zero() : w_times(w3_dot(w3_set(substep->workshop->world->settings.gravity), r->normal), -job->h);
    begin_bounce(r, w_max(a.restitution, b.restitution), w_mul(memory.bounce, moving), fall, unit);
    begin_weights(r, job, &a, &b, unit, mutual);
    wfloat opening = w3_dot(r->velocity, r->normal);
    r->push.on = w_or(w_gt(r->push.impulse, w_zero()), w_lt(w_add(opening, r->bias), w_zero()));
    r->push.excess = w_positive(w_add(r->bias, w_min(opening, w_zero())));
    r->radius = w_times(unit, SN_PERSON_SIZE / 2);

    float per_unit, base;
    sn_job_tolerance(substep->workshop, job, &per_unit, &base);
    wfloat jointed = w_or(w_gt(a.tree_mass, a.mass), w_gt(b.tree_mass, b.mass));
    r->tolerance =
        w_mul(w_add_mul(w_set(base), unit, w_set(per_unit)), w_select(jointed, w_set(1), w_set(SN_LOOSE_TOLERANCE)));
}

bool sn_contact_rows_begin(const sn_substep *substep, sn_job *job)
{
    for (int kind = 0; kind < SN_CONTACT_KINDS; kind++)
        if (!SN_RESERVE(substep->workshop->allocator, job->rows[kind], vector_count(job, kind) * sizeof(rows)))
            return false;
    for (uint32_t vector = 0; vector < vector_count(job, SN_CONTACT_OBSTACLE); vector++)
        begin_rows(substep, job, SN_CONTACT_OBSTACLE, vector);
    for (uint32_t vector = 0; vector < vector_count(job, SN_CONTACT_MUTUAL); vector++)
        begin_rows(substep, job, SN_CONTACT_MUTUAL, vector);
    return true;
}

SN_INLINE wfloat residual_of(const rows *r)
{
    return w_add(w3_dot(r->velocity, r->normal), w_add(r->bias, r->give));
}

// Dry friction, as in a joint: a stiff row whose impulse is cut to `bound`. Returns the weight of its secant.
SN_INLINE wfloat resist(wvec3 stored, wvec3 rate, wfloat weight, wfloat bound, wvec3 *impulse)
{
    wvec3 wanted = w3_sub_scaled(stored, rate, weight);
    wfloat share = w_min(w_set(1), w_div(bound, w_sqrt(w_add(w3_square(wanted), w_set(1e-30f)))));
    *impulse = w3_scale(wanted, share);
    return w_mul(weight, share);
}

SN_INLINE wfloat resist_sliding(const rows *r, wvec3 *impulse)
{
    wfloat bound = w_mul(r->friction, r->push.impulse);
    wfloat weight = w_min(w_mul(bound, r->grip_per_impulse), r->weight);
    return resist(r->friction_impulse, w3_reject(r->velocity, r->normal), weight, bound, impulse);
}

// Rolling and spinning friction. Returns their weight, and writes their angular impulse.
static wsym3 resist_turning(const rows *r, wvec3 *impulse)
{
    wfloat per_bound = w_mul(r->grip_per_impulse, r->radius), most = w_mul(r->weight, w_square(r->radius));
    wfloat rolling = w_mul(r->rolling, r->push.impulse), spinning = w_mul(r->spinning, r->push.impulse);
    wvec3 stored = w3_reject(r->torque_impulse, r->normal), roll = w3_reject(r->spin, r->normal), across, along;
    wfloat across_weight = resist(stored, roll, w_min(w_mul(rolling, per_bound), most), rolling, &across);
    wfloat along_weight = resist(w3_sub(r->torque_impulse, stored), w3_sub(r->spin, roll),
                                 w_min(w_mul(spinning, per_bound), most), spinning, &along);
    *impulse = w3_add(across, along);
    wfloat own = w_mul(w_times(r->mass, OWN_MASS_SHARE), w_square(r->radius));
    across_weight = w_positive(w_sub(across_weight, own));
    along_weight = w_positive(w_sub(along_weight, own));
    return ws_add_diagonal(ws_outer(r->normal, w_sub(along_weight, across_weight)), across_weight);
}

SN_INLINE void add_to_bodies(const wload *load, void *const bodies[W_LANES], uint32_t lanes)
{
    static const sn_body_load nothing;
    wfloat by_lane[4][W_LANES];
    for (size_t row = 0; row < 4; row++)
        w_transpose(by_lane[row], (const wfloat *)load + row * W_LANES);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = w_first_lane(lanes);
        sn_solver_body *body = bodies[lane];
        const float *so_far = (const float *)(body->loaded != 0 ? &body->load : &nothing);
        for (size_t row = 0; row < 4; row++)
            w_store((float *)&body->load + row * W_LANES, w_add(w_load(so_far + row * W_LANES), by_lane[row][lane]));
        body->loaded = 1;
    }
}

SN_INLINE void load_rows(rows *r, bool mutual)
{
    uint32_t lanes = w_bits(r->push.on) & r->lanes;
    wfloat wanted = w_min(w_add_mul(r->least_weight, r->push.impulse, r->weight_per_impulse), r->most_weight);
    r->weight =
        mutual ? w_clamp(r->weight, w_times(wanted, 1 / SN_WEIGHT_BAND), w_times(wanted, SN_WEIGHT_BAND)) : wanted;
    w_one_sided_prepare(&r->push, r->weight);
    if (mutual)
        r->give = w_div(w_mul(r->push.impulse, w_times(r->lasting, SN_MUTUAL_LEAK)), r->weight);
    wfloat secant = resist_sliding(r, &r->applied_friction);
    r->grip = w_positive(w_sub(secant, w_times(r->mass, OWN_MASS_SHARE)));
    r->applied_torque = w3_zero();
    if (lanes == 0)
        return;

    float sides = mutual ? 2 : 1;
    wfloat rounding = w_times(r->push.weight, ROUNDING), across = w_times(w_add(r->grip, rounding), sides);
    wvec3 impulse = w3_add_scaled(r->applied_friction, r->normal, w_one_sided_impulse(&r->push, residual_of(r)));
    wsym3 turning = r->resists_turning ? resist_turning(r, &r->applied_torque) : ws_diagonal(w_zero());
    wload load = {.linear =
                      ws_add_diagonal(ws_outer(r->normal, w_sub(w_times(r->push.weight, sides), across)), across)};
    for (int side = 0; side < (mutual ? 2 : 1); side++) {
        wvec3 arm = r->arms[side];
        load.coupling = wm_cross(arm, ws_rows(load.linear));
        load.angular = ws_from_rows(wm_cross(arm, wm_transpose(load.coupling)));
        load.impulse = side == 0 ? impulse : w3_neg(impulse);
        load.angular_impulse = w3_cross(arm, load.impulse);
        if (r->resists_turning) {
            load.angular = ws_add(load.angular, mutual ? ws_add(turning, turning) : turning);
            load.angular_impulse =
                w3_add(load.angular_impulse, side == 0 ? r->applied_torque : w3_neg(r->applied_torque));
        }
        add_to_bodies(&load, r->bodies[side], lanes);
    }
}

void sn_contact_rows_load(sn_job *job)
{
    for (uint32_t vector = 0; vector < vector_count(job, SN_CONTACT_OBSTACLE); vector++)
        load_rows(&rows_of(job, SN_CONTACT_OBSTACLE)[vector], false);
    for (uint32_t vector = 0; vector < vector_count(job, SN_CONTACT_MUTUAL); vector++)
        load_rows(&rows_of(job, SN_CONTACT_MUTUAL)[vector], true);
}

// The functions below return a mask of the rows that are unmet.

SN_INLINE wfloat update_friction(rows *r, wvec3 old_velocity)
{
    wvec3 applied =
        w3_sub_scaled(r->applied_friction, w3_reject(w3_sub(r->velocity, old_velocity), r->normal), r->grip);
    resist_sliding(r, &r->friction_impulse);
    wfloat allowed = w_mul(w_times(r->tolerance, SN_FRICTION_TOLERANCE), w_add(r->mass, r->grip));
    return w_gt(w3_square(w3_sub(r->friction_impulse, applied)), w_square(allowed));
}

static wfloat update_turning(rows *r, wvec3 old_spin)
{
    wsym3 weight = resist_turning(r, &r->torque_impulse);
    wvec3 lag = w3_sub(r->torque_impulse, w3_sub(r->applied_torque, ws_apply(weight, w3_sub(r->spin, old_spin))));
    return w_gt(w3_square(lag), w_square(w_mul(w_mul(r->tolerance, r->radius), w_add(r->mass, r->grip))));
}

SN_INLINE uint32_t update_rows(rows *r, bool mutual, wfloat releasing)
{
    wvec3 old_velocity = r->velocity, old_spin = r->resists_turning ? r->spin : w3_zero();
    wfloat old_common = mutual ? r->common : w_zero();
    read_motion(r, mutual);
    wfloat unmet = w_one_sided_update(&r->push, residual_of(r), w_times(r->mass, 0.3f), r->tolerance, releasing);
    unmet = w_or(unmet, update_friction(r, old_velocity));
    if (r->resists_turning)
        unmet = w_or(unmet, update_turning(r, old_spin));
    if (mutual) {
        // Where both bodies changed speed together, the two halves of the row differ by this much.
        wfloat mismatch = w_mul(r->push.weight, w_abs(w_sub(r->common, old_common)));
        unmet = w_or(unmet, w_gt(mismatch, w_mul(r->tolerance, r->tree_mass)));
    }
    return w_count_lanes(w_bits(unmet) & r->lanes);
}

void sn_contact_rows_update(sn_job *job, bool releasing)
{
    wfloat mask = w_mask(releasing ? W_ALL_LANES : 0);
    for (uint32_t vector = 0; vector < vector_count(job, SN_CONTACT_OBSTACLE); vector++)
        job->unmet += update_rows(&rows_of(job, SN_CONTACT_OBSTACLE)[vector], false, mask);
    for (uint32_t vector = 0; vector < vector_count(job, SN_CONTACT_MUTUAL); vector++)
        job->unmet_mutual += update_rows(&rows_of(job, SN_CONTACT_MUTUAL)[vector], true, mask);
}

void sn_contact_rows_end(sn_job *job)
{
    wfloat per_h = w_set(1 / job->h);
    job->island->contacts = 0;
    for (int kind = 0; kind < SN_CONTACT_KINDS; kind++) {
        for (uint32_t vector = 0; vector < vector_count(job, kind); vector++) {
            const rows *r = &rows_of(job, kind)[vector];
            wfloat loaded = w_gt(r->push.impulse, w_zero());
            wfloat rate = w_mul(per_h, r->lasting);
            wmemory memory = {w_drop_tiny(w_mul(r->push.impulse, rate)),
                              w3_drop_tiny(w3_scale(r->friction_impulse, rate)),
                              w3_drop_tiny(w3_scale(r->torque_impulse, rate)), w_and(loaded, r->bounce)};
            void *contacts[W_LANES];
            contact_records(job, kind, vector, contacts);
            w_scatter(&memory, contacts, offsetof(sn_contact, force), r->lanes);
            float stiffness[W_LANES];
            w_store(stiffness, w_mul(r->weight, w_square(per_h)));
            for (uint32_t lane = 0; kind == SN_CONTACT_MUTUAL && (r->lanes >> lane) != 0; lane++)
                ((sn_contact *)contacts[lane])->stiffness = stiffness[lane];
            job->island->contacts += w_count_lanes(w_bits(loaded) & r->lanes);
            job->supported |= kind == SN_CONTACT_OBSTACLE && (w_bits(w_or(loaded, r->push.on)) & r->lanes) != 0;
        }
    }
}
