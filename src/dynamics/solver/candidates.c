// The middle phase: each body's swept bounds, against eight others' at a time.
#include "dynamics/solver/contacts.h"

// The bounds of every body of a job, one array for each of low x, y, z and high x, y, z.
typedef struct bounds_table {
    float *columns[6];
} bounds_table;

typedef struct search {
    sn_workshop *workshop;
    sn_job *job;
    bounds_table table;
    bool out_of_memory;
} search;

typedef struct wbounds {
    wvec3 low, high;
} wbounds;

SN_INLINE wbounds bounds_from(const bounds_table *table, uint32_t body)
{
    float *const *c = table->columns;
    return (wbounds){{w_load(c[0] + body), w_load(c[1] + body), w_load(c[2] + body)},
                     {w_load(c[3] + body), w_load(c[4] + body), w_load(c[5] + body)}};
}

SN_INLINE wbounds bounds_of(const bounds_table *table, uint32_t body)
{
    float *const *c = table->columns;
    return (wbounds){{w_set(c[0][body]), w_set(c[1][body]), w_set(c[2][body])},
                     {w_set(c[3][body]), w_set(c[4][body]), w_set(c[5][body])}};
}

SN_INLINE uint32_t overlapping(wbounds a, wbounds b)
{
    wvec3 apart = w3_max(w3_sub(a.low, b.high), w3_sub(b.low, a.high));
    return w_bits(w_lt(w_max(apart.x, w_max(apart.y, apart.z)), w_zero()));
}

// The lanes from `first` that are below `count`.
SN_INLINE uint32_t lanes_below(uint32_t first, uint32_t count)
{
    return count - first >= W_LANES ? W_ALL_LANES : (1u << (count - first)) - 1;
}

// Half the extents of a box beyond its segment, which has no length; or a capsule's radius.
static sn_vec3 thickness_of(const sn_solver_body *body)
{
    if (body->radius == 0)
        return sn_solid_half_bounds(&body->collider->solid, body->rotation);
    return sn_v3(body->radius, body->radius, body->radius);
}

static void sweep_bodies(const sn_job *job, const bounds_table *table)
{
    wfloat h = w_set(job->h), margin = w_set(0.5f * sn_contact_margin(job, SN_CONTACT_MUTUAL));
    for (uint32_t first = 1; first < job->bodies.count; first += W_LANES) {
        void *records[W_LANES];
        float extra[4][W_LANES];
        for (uint32_t lane = 0; lane < W_LANES; lane++) {
            sn_solver_body *body = &job->bodies.items[first + lane < job->bodies.count ? first + lane : first];
            sn_vec3 thickness = thickness_of(body);
            records[lane] = body;
            extra[0][lane] = thickness.x;
            extra[1][lane] = thickness.y;
            extra[2][lane] = thickness.z;
            extra[3][lane] = body->lever;
        }
        wmotion motion;
        wsegment segment;
        wplace place;
        w_gather(&motion, records, offsetof(sn_solver_body, velocity));
        w_gather(&segment, records, offsetof(sn_solver_body, center));
        w_gather(&place, records, offsetof(sn_solver_body, rotation));

        wvec3 travel = w3_scale(w3_add(motion.velocity, w3_cross(motion.spin, w3_sub(segment.center, place.pivot))), h);
        wfloat swing = w_mul(w_min(w_mul(w3_length(motion.spin), h), w_set(1)), w_load(extra[3]));
        wvec3 half = w3_add(w3_abs(segment.half), (wvec3){w_load(extra[0]), w_load(extra[1]), w_load(extra[2])});
        half = w3_add(half, w3_splat(w_add(swing, margin)));
        wvec3 low = w3_add(w3_sub(segment.center, half), w3_min(travel, w3_zero()));
        wvec3 high = w3_add(w3_add(segment.center, half), w3_max(travel, w3_zero()));
        const wfloat values[6] = {low.x, low.y, low.z, high.x, high.y, high.z};
        for (int k = 0; k < 6; k++)
            w_store(table->columns[k] + first, values[k]);
    }
}

// An obstacle's bounds take on the rest of its wider margin.
static void widen_obstacle(const sn_job *job, const bounds_table *table, const sn_member *member)
{
    float margin = sn_contact_margin(job, SN_CONTACT_OBSTACLE) - sn_contact_margin(job, SN_CONTACT_MUTUAL);
    for (int k = 0; k < 6; k++)
        for (uint32_t i = 0; i < member->tree->count; i++)
            table->columns[k][member->first_body + i] += k < 3 ? -margin : margin;
}

static void bound_member(const bounds_table *table, sn_member *member)
{
    float *const *c = table->columns;
    sn_vec3 low = {INFINITY, INFINITY, INFINITY}, high = sn_neg(low);
    for (uint32_t body = member->first_body; body < member->first_body + member->tree->count; body++) {
        low = sn_min3(low, sn_v3(c[0][body], c[1][body], c[2][body]));
        high = sn_max3(high, sn_v3(c[3][body], c[4][body], c[5][body]));
    }
    member->low = low;
    member->high = high;
}

SN_INLINE void add(search *s, sn_contact_kind kind, sn_candidate candidate)
{
    if (!SN_PUSH(s->workshop->allocator, s->workshop->candidates[kind], candidate))
        s->out_of_memory = true;
}

static void search_ground(search *s, uint32_t owner)
{
    const sn_member *member = &s->job->members.items[owner];
    const sn_tree *tree = member->tree;
    float margin = sn_contact_margin(s->job, SN_CONTACT_OBSTACLE) - 0.5f * sn_contact_margin(s->job, SN_CONTACT_MUTUAL);
    wfloat level = w_set(s->job->ground + margin);
    for (uint32_t first = 0; first < tree->count; first += W_LANES) {
        uint32_t low = w_bits(w_lt(w_load(s->table.columns[1] + member->first_body + first), level));
        for (low &= lanes_below(first, tree->count); low; low &= low - 1) {
            uint32_t i = first + w_first_lane(low);
            if (sn_filters_collide(tree->colliders[i].filter, SN_DEFAULT_FILTER))
                add(s, SN_CONTACT_OBSTACLE,
                    (sn_candidate){sn_contact_key(SN_SERIAL_GROUND, i, 0), owner, member->first_body + i,
                                   SN_GROUND_BODY, member->placed});
        }
    }
}

static void search_self(search *s, uint32_t owner)
{
    const sn_member *member = &s->job->members.items[owner];
    const sn_tree *tree = member->tree;
    uint32_t base = member->first_body, row = sn_tree_row_bytes(tree);
    for (uint32_t i = 0; i + 1 < tree->count; i++) {
        wbounds own = bounds_of(&s->table, base + i);
        for (uint32_t block = i / W_LANES; block < row; block++) {
            uint32_t hits =
                overlapping(own, bounds_from(&s->table, base + block * W_LANES)) & tree->self_pairs[i * row + block];
            for (; hits; hits &= hits - 1) {
                uint32_t j = block * W_LANES + w_first_lane(hits);
                add(s, SN_CONTACT_MUTUAL,
                    (sn_candidate){sn_contact_key(SN_SERIAL_SELF, i, j), owner, base + i, base + j, member->placed});
            }
        }
    }
}

static void search_body(search *s, uint32_t owner, uint32_t i, const sn_member *other, bool picky)
{
    const sn_member *member = &s->job->members.items[owner];
    const sn_tree *tree = member->tree, *other_tree = other->tree;
    sn_contact_kind kind = other_tree->motion == SN_MOTION_DYNAMIC ? SN_CONTACT_MUTUAL : SN_CONTACT_OBSTACLE;
    wbounds own = bounds_of(&s->table, member->first_body + i);
    for (uint32_t first = 0; first < other_tree->count; first += W_LANES) {
        uint32_t hits = overlapping(own, bounds_from(&s->table, other->first_body + first));
        for (hits &= lanes_below(first, other_tree->count); hits; hits &= hits - 1) {
            uint32_t j = first + w_first_lane(hits);
            uint64_t key = sn_contact_key(other_tree->serial, i, j);
            if (sn_filters_collide(tree->colliders[i].filter, other_tree->colliders[j].filter) &&
                !(picky && sn_tree_ignores(tree, key)))
                add(s, kind,
                    (sn_candidate){key, owner, member->first_body + i, other->first_body + j,
                                   member->placed || other->placed});
        }
    }
}

static void search_partner(search *s, uint32_t owner, const sn_member *other)
{
    const sn_member *member = &s->job->members.items[owner];
    sn_vec3 apart = sn_max3(sn_sub(member->low, other->high), sn_sub(other->low, member->high));
    if (sn_max(apart.x, sn_max(apart.y, apart.z)) > 0)
        return;
    wbounds whole = {w3_set(other->low), w3_set(other->high)};
    for (uint32_t first = 0; first < member->tree->count; first += W_LANES) {
        uint32_t near = overlapping(whole, bounds_from(&s->table, member->first_body + first));
        for (near &= lanes_below(first, member->tree->count); near; near &= near - 1)
            search_body(s, owner, first + w_first_lane(near), other, member->picky && other->picky);
    }
}

bool sn_find_candidates(sn_workshop *workshop, sn_job *job)
{
    size_t column = (size_t)job->bodies.count + W_LANES;
    if (!SN_RESERVE(workshop->allocator, workshop->bounds, 6 * column))
        return false;
    search s = {.workshop = workshop, .job = job};
    for (size_t k = 0; k < 6; k++)
        s.table.columns[k] = workshop->bounds.items + k * column;

    sweep_bodies(job, &s.table);
    for (uint32_t m = job->tree_count; m < job->members.count; m++)
        widen_obstacle(job, &s.table, &job->members.items[m]);
    for (uint32_t m = 0; job->members.count > 1 && m < job->members.count; m++)
        bound_member(&s.table, &job->members.items[m]);

    for (int kind = 0; kind < SN_CONTACT_KINDS; kind++)
        workshop->candidates[kind].count = 0;
    for (uint32_t owner = 0; owner < job->tree_count; owner++) {
        const sn_member *member = &job->members.items[owner];
        if (workshop->world->settings.ground)
            search_ground(&s, owner);
        if (member->tree->self_collision)
            search_self(&s, owner);
        for (uint32_t k = 0; k < member->partners.count; k++)
            search_partner(&s, owner, &job->members.items[job->partners.items[member->partners.first + k]]);
    }
    return !s.out_of_memory;
}
