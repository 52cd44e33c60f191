// Turns candidates into contact points, and starts each point from the force that it had a substep ago.
#include "collision/manifold.h"
#include "dynamics/solver/contacts.h"

#include <string.h>

// Slack under this share of the depth that is repaired is left to the velocities.
static const float LEAST_SLACK = 0.1f;

// Capsules whose axes have a squared sine under this may lie along each other, and need more than one point.
static const float NEARLY_PARALLEL = 0.03f;

// Writes one kind of a job's contacts, in the order of their keys, so the earlier ones are found by merging.
typedef struct writer {
    sn_job *job;
    sn_contact_list *contacts;
    const sn_contact *earlier, *earlier_end;
    float margin, repair_depth;
    bool mutual;
} writer;

// Leaves `earlier` at the pair's first earlier point, and returns their number.
SN_INLINE uint32_t find_earlier(writer *w, const sn_candidate *pair)
{
    const sn_contact *at = w->earlier;
    while (at < w->earlier_end && (at->owner < pair->owner || (at->owner == pair->owner && at->key < pair->key)))
        at++;
    w->earlier = at;
    while (at < w->earlier_end && at->owner == pair->owner && at->key == pair->key)
        at++;
    return w->job->fresh && pair->placed ? 0 : (uint32_t)(at - w->earlier);
}

// When points come or go, the new ones share the pair's load equally. A pair with no past may be at any depth.
static sn_contact share_of(const sn_contact *earlier, uint32_t earlier_count, uint32_t count)
{
    sn_contact sum = {.slack = earlier_count ? 0 : SN_UNBOUNDED};
    float share = 1 / (float)count;
    for (uint32_t k = 0; k < earlier_count; k++) {
        sum.force += earlier[k].force * share;
        sum.friction = sn_add_scaled(sum.friction, earlier[k].friction, share);
        sum.torque = sn_add_scaled(sum.torque, earlier[k].torque, share);
        sum.bounce = sn_max(sum.bounce, earlier[k].bounce);
        sum.slack = sn_max(sum.slack, earlier[k].slack);
    }
    return sum;
}

SN_INLINE void write_points(writer *w, const sn_candidate *pair, const sn_manifold_point *points, uint32_t count,
                            float allowed)
{
    uint32_t earlier_count = find_earlier(w, pair);
    for (uint32_t k = 0; k < count; k++) {
        sn_contact *contact = &w->contacts->items[w->contacts->count++];
        *contact = earlier_count == count ? w->earlier[k] : share_of(w->earlier, earlier_count, count);
        // Two dynamic bodies act on each other at one point, so that they keep their angular momentum.
        contact->point = sn_add_scaled(points[k].position, points[k].normal, w->mutual ? -0.5f * points[k].gap : 0);
        contact->normal = points[k].normal;
        contact->gap = points[k].gap + allowed;
        contact->key = pair->key;
        contact->owner = pair->owner;
        contact->a = pair->a;
        contact->b = pair->b;

        float slack = sn_min(contact->slack, -contact->gap);
        contact->slack = slack > LEAST_SLACK * w->repair_depth ? slack : 0;
        w->job->misplaced |= contact->slack > 0 || -contact->gap > w->repair_depth;
    }
}

// How deep two parts of one tree lie in each other in the rest pose.
SN_INLINE float allowed_depth(const sn_job *job, const sn_candidate *pair)
{
    const sn_tree *tree = job->members.items[pair->owner].tree;
    uint32_t low = 0, high = tree->rest_overlaps.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (tree->rest_overlaps.items[middle].key == pair->key)
            return tree->rest_overlaps.items[middle].depth;
        if (tree->rest_overlaps.items[middle].key < pair->key)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

SN_INLINE sn_vec3 center_velocity(const sn_solver_body *body)
{
    return sn_add(body->velocity, sn_cross(body->spin, sn_sub(body->center, body->pivot)));
}

SN_INLINE sn_placed_solid placed_solid(const sn_solver_body *body)
{
    return (sn_placed_solid){body->collider->solid, body->center, body->rotation};
}

// Any pair of shapes, one pair at a time.
static void collide_solids(writer *w, const sn_candidate *pair)
{
    const sn_solver_body *a = &w->job->bodies.items[pair->a], *b = &w->job->bodies.items[pair->b];
    sn_vec3 closing = sn_sub(center_velocity(b), center_velocity(a));
    float swing = sn_length(a->spin) * a->lever + sn_length(b->spin) * b->lever;
    float margin = w->margin + (sn_length(closing) + swing) * w->job->h;

    sn_manifold_point points[SN_MAX_MANIFOLD_POINTS];
    sn_placed_solid solid = placed_solid(a);
    uint32_t count;
    if (pair->b == SN_GROUND_BODY) {
        count = sn_collide_ground(&solid, w->job->ground, margin, points);
    } else {
        sn_placed_solid other = placed_solid(b);
        count = sn_collide_solids(&solid, &other, margin, points);
    }
    if (count > 0)
        write_points(w, pair, points, count, w->mutual ? allowed_depth(w->job, pair) : 0);
}

// The commonest contact of all.
SN_INLINE void collide_capsule_with_ground(writer *w, const sn_candidate *pair)
{
    const sn_solver_body *body = &w->job->bodies.items[pair->a];
    sn_manifold_point points[2];
    uint32_t count = 0;
    for (int end = body->lever > 0 ? -1 : 1; end <= 1; end += 2) {
        sn_vec3 at = sn_add_scaled(body->center, body->half_segment, (float)end), arm = sn_sub(at, body->pivot);
        float rise = body->velocity.y + (body->spin.z * arm.x - body->spin.x * arm.z);
        at.y -= body->radius;
        points[count] = (sn_manifold_point){at, {0, 1, 0}, at.y - w->job->ground};
        count += points[count].gap + sn_min(rise, 0) * w->job->h < w->margin;
    }
    if (count > 0)
        write_points(w, pair, points, count, 0);
}

typedef struct wcapsule {
    wsegment segment;
    wmotion motion;
    wplace place;
    wfloat radius;
} wcapsule;

// sn_manifold_point, and a row's worth of padding.
typedef struct wclosest {
    wvec3 position, normal;
    wfloat gap, unused;
} wclosest;

SN_INLINE void gather_capsules(wcapsule *capsules, void *const records[W_LANES])
{
    w_gather(&capsules->motion, records, offsetof(sn_solver_body, velocity));
    w_gather(&capsules->segment, records, offsetof(sn_solver_body, center));
    w_gather(&capsules->place, records, offsetof(sn_solver_body, rotation));
    float radii[W_LANES];
    for (int lane = 0; lane < W_LANES; lane++)
        radii[lane] = ((const sn_solver_body *)records[lane])->radius;
    capsules->radius = w_load(radii);
}

SN_INLINE wvec3 velocity_at(const wcapsule *capsule, wvec3 point)
{
    return w3_add(capsule->motion.velocity, w3_cross(capsule->motion.spin, w3_sub(point, capsule->place.pivot)));
}

SN_INLINE wfloat clamped_ratio(wfloat above, wfloat below)
{
    return w_clamp(w_div(above, w_max(below, w_set(1e-30f))), w_set(-1), w_set(1));
}

// Writes the closest points of eight pairs of capsules. Returns the lanes that are near enough for a contact, and
// in `general` those that need the general routine: boxes, capsules side by side, and segments that cross.
SN_INLINE uint32_t closest_points(const writer *w, const wcapsule *a, const wcapsule *b, wclosest *closest,
                                  uint32_t *general)
{
    wvec3 u = a->segment.half, v = b->segment.half, apart = w3_sub(a->segment.center, b->segment.center);
    wfloat uu = w3_square(u), vv = w3_square(v), uv = w3_dot(u, v), ua = w3_dot(u, apart), va = w3_dot(v, apart);
    wfloat lengths = w_mul(uu, vv), crossing = w_sub_mul(lengths, uv, uv);
    wfloat s = clamped_ratio(w_sub_mul(w_mul(uv, va), ua, vv), crossing);
    wfloat t = clamped_ratio(w_add_mul(va, uv, s), vv);
    s = clamped_ratio(w_sub(w_mul(uv, t), ua), uu);

    wvec3 on_a = w3_add_scaled(a->segment.center, u, s), on_b = w3_add_scaled(b->segment.center, v, t);
    wvec3 between = w3_sub(on_a, on_b);
    wfloat distance = w3_length(between), radii = w_add(a->radius, b->radius);
    closest->normal = w3_scale(between, w_inverse(w_max(distance, w_set(1e-20f))));
    closest->position = w3_sub_scaled(on_a, closest->normal, a->radius);
    closest->gap = w_sub(distance, radii);
    closest->unused = w_zero();

    wfloat closing = w_positive(w3_dot(w3_sub(velocity_at(b, on_b), velocity_at(a, on_a)), closest->normal));
    wfloat near = w_lt(closest->gap, w_add_mul(w_set(w->margin), closing, w_set(w->job->h)));
    wfloat awkward = w_or(w_lt(crossing, w_times(lengths, NEARLY_PARALLEL)), w_lt(distance, w_times(radii, 1e-3f)));
    *general = w_bits(w_and(near, awkward)) | (w_bits(w_gt(w_min(a->radius, b->radius), w_zero())) ^ W_ALL_LANES);
    return w_bits(near);
}

static void collide_eight(writer *w, const sn_candidate *pairs, uint32_t count)
{
    void *first[W_LANES], *second[W_LANES];
    for (uint32_t lane = 0; lane < W_LANES; lane++) {
        first[lane] = &w->job->bodies.items[pairs[lane < count ? lane : 0].a];
        second[lane] = &w->job->bodies.items[pairs[lane < count ? lane : 0].b];
    }
    wcapsule a, b;
    gather_capsules(&a, first);
    gather_capsules(&b, second);
    wclosest closest;
    uint32_t general, near = closest_points(w, &a, &b, &closest, &general);
    wfloat rows[W_LANES];
    w_transpose(rows, (const wfloat *)&closest);

    for (uint32_t rest = (near | general) & ((1u << count) - 1); rest; rest &= rest - 1) {
        uint32_t lane = w_first_lane(rest);
        if ((general >> lane) & 1u) {
            collide_solids(w, &pairs[lane]);
        } else {
            sn_manifold_point point;
            memcpy(&point, &rows[lane], sizeof point);
            write_points(w, &pairs[lane], &point, 1, allowed_depth(w->job, &pairs[lane]));
        }
    }
}

static bool find_kind(sn_workshop *workshop, sn_job *job, sn_contact_kind kind)
{
    sn_contact_list earlier = job->contacts[kind];
    job->contacts[kind] = job->earlier[kind];
    job->contacts[kind].count = 0;
    job->earlier[kind] = earlier;
    bool mutual = kind == SN_CONTACT_MUTUAL;
    writer w = {.job = job,
                .contacts = &job->contacts[kind],
                .earlier = earlier.items,
                .earlier_end = earlier.count ? earlier.items + earlier.count : earlier.items,
                .margin = sn_contact_margin(job, kind),
                .repair_depth = job->unit * (mutual ? SN_REPAIR_MUTUAL_DEPTH : SN_REPAIR_DEPTH),
                .mutual = mutual};

    const sn_candidate *pairs = workshop->candidates[kind].items;
    uint32_t total = workshop->candidates[kind].count;
    for (uint32_t first = 0; first < total; first += W_LANES) {
        if (!SN_RESERVE(workshop->allocator, *w.contacts, w.contacts->count + W_LANES * SN_MAX_MANIFOLD_POINTS))
            return false;
        uint32_t count = total - first < W_LANES ? total - first : W_LANES;
        if (mutual) {
            collide_eight(&w, pairs + first, count);
            continue;
        }
        for (const sn_candidate *pair = pairs + first; pair < pairs + first + count; pair++) {
            if (pair->b == SN_GROUND_BODY && job->bodies.items[pair->a].radius > 0)
                collide_capsule_with_ground(&w, pair);
            else
                collide_solids(&w, pair);
        }
    }
    return true;
}

bool sn_find_contacts(sn_workshop *workshop, sn_job *job)
{
    bool found = sn_find_candidates(workshop, job) && find_kind(workshop, job, SN_CONTACT_OBSTACLE) &&
                 find_kind(workshop, job, SN_CONTACT_MUTUAL);
    job->fresh = false;
    return found;
}
