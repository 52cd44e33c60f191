#include "base/sort.h"
#include "dynamics/tuning.h"
#include "dynamics/world.h"

// What the visits of a bounds tree work on.
typedef struct planner {
    sn_world *world;
    sn_plan *plan;
    const sn_allocator *allocator;
    float dt;
    sn_tree *tree; // Whose neighbours are being visited.
    bool out_of_memory;
} planner;

static sn_plan_node *node_of(const planner *p, const sn_tree *tree)
{
    return &p->plan->nodes.items[tree->index];
}

static bool is_dynamic(const sn_tree *tree)
{
    return tree && tree->motion == SN_MOTION_DYNAMIC;
}

static float speed_of(const sn_tree *tree)
{
    return sn_length(tree->velocity) + tree->inner_speed;
}

static bool stirs(const sn_tree *tree)
{
    return is_dynamic(tree) ? !tree->asleep : speed_of(tree) + tree->top_spin > 0;
}

// The speed of a pin's end that does not yield.
static float anchor_speed(const planner *p, const sn_pin *pin, int end)
{
    const sn_tree *tree = pin->ends[end].tree;
    return tree ? speed_of(tree) + tree->top_spin * tree->size : sn_length(sn_pin_velocity(p->world, pin, p->dt));
}

static void wake(planner *p, sn_tree *tree)
{
    sn_world_wake(p->world, tree);
    node_of(p, tree)->reach = sn_bounds_widen(tree->bounds, 2 * SN_CONTACT_MARGIN);
    p->plan->movers.items[p->plan->movers.count++] = tree->index;
}

static void wake_if_touched(void *context, uint32_t index)
{
    planner *p = context;
    sn_tree *other = p->world->trees.items[index];
    if (other->asleep && sn_trees_may_touch(p->tree, other, p->dt))
        wake(p, other);
}

static void wake_pinned(planner *p)
{
    for (uint32_t k = 0; k < p->world->pins.count; k++) {
        const sn_pin *pin = p->world->pins.items[k];
        for (int end = 0; end < 2; end++) {
            sn_tree *tree = pin->ends[end].tree, *other = pin->ends[1 - end].tree;
            if (tree && tree->asleep && (other ? stirs(other) : anchor_speed(p, pin, 1) > 0))
                wake(p, tree);
        }
    }
}

// Each tree that wakes joins the movers, and may wake others in turn.
static void wake_sleepers(planner *p)
{
    uint32_t next = 0;
    do {
        for (; next < p->plan->movers.count; next++) {
            p->tree = p->world->trees.items[p->plan->movers.items[next]];
            if (stirs(p->tree))
                sn_bounds_tree_query(&p->world->resting, &node_of(p, p->tree)->reach, wake_if_touched, p);
        }
        wake_pinned(p);
    } while (next < p->plan->movers.count);
}

static uint32_t leader_of(const planner *p, uint32_t index)
{
    sn_plan_node *nodes = p->plan->nodes.items;
    while (nodes[index].leader != index) {
        nodes[index].leader = nodes[nodes[index].leader].leader;
        index = nodes[index].leader;
    }
    return index;
}

static void join(const planner *p, const sn_tree *a, const sn_tree *b)
{
    uint32_t first = leader_of(p, a->index), second = leader_of(p, b->index);
    p->plan->nodes.items[first > second ? first : second].leader = first > second ? second : first;
}

static void note_speed(const planner *p, const sn_tree *tree, float speed)
{
    sn_plan_node *node = node_of(p, tree);
    node->speed = sn_max(node->speed, speed);
}

static float closing_speed(const sn_tree *a, const sn_tree *b)
{
    return sn_distance(a->velocity, b->velocity) + sn_max(a->inner_speed, b->inner_speed);
}

static void meet_mover(void *context, uint32_t index)
{
    planner *p = context;
    const sn_tree *other = p->world->trees.items[index];
    if (is_dynamic(other) && index <= p->tree->index)
        return;
    p->out_of_memory |= !SN_PUSH(p->allocator, p->plan->near, index);
}

static bool touched_before(const sn_tree *tree, const sn_tree *newer)
{
    const sn_contact_list *contacts = &tree->contacts[SN_CONTACT_MUTUAL];
    for (uint32_t k = 0; k < contacts->count; k++)
        if (contacts->items[k].key >> 20 == newer->serial)
            return true;
    return false;
}

// Asking whether two trees may touch is slow, and most pairs of a pile are joined through old contacts before it.
static void join_near_trees(const planner *p, bool by_old_contacts)
{
    for (uint32_t k = 0; k < p->plan->movers.count; k++) {
        const sn_tree *tree = p->world->trees.items[p->plan->movers.items[k]];
        sn_span near = node_of(p, tree)->near;
        for (uint32_t n = near.first; n < near.first + near.count; n++) {
            const sn_tree *other = p->world->trees.items[p->plan->near.items[n]];
            if (is_dynamic(other) && leader_of(p, other->index) != leader_of(p, tree->index) &&
                (by_old_contacts ? touched_before(tree, other) : sn_trees_may_touch(tree, other, p->dt)))
                join(p, tree, other);
        }
    }
}

static void join_trees(planner *p)
{
    sn_plan *plan = p->plan;
    plan->near.count = 0;
    for (uint32_t k = 0; k < plan->movers.count; k++) {
        p->tree = p->world->trees.items[plan->movers.items[k]];
        sn_plan_node *node = node_of(p, p->tree);
        node->near.first = plan->near.count;
        if (is_dynamic(p->tree))
            sn_bounds_tree_query(&p->world->moving, &node->reach, meet_mover, p);
        node->near.count = plan->near.count - node->near.first;
    }
    join_near_trees(p, true);
    join_near_trees(p, false);
    for (uint32_t k = 0; k < p->world->pins.count; k++) {
        const sn_pin_end *ends = p->world->pins.items[k]->ends;
        if (is_dynamic(ends[0].tree) && is_dynamic(ends[1].tree) && !ends[0].tree->asleep)
            join(p, ends[0].tree, ends[1].tree);
    }
}

static sn_island *island_of(const planner *p, const sn_tree *tree)
{
    return &p->plan->islands.items[node_of(p, tree)->island];
}

// The awake dynamic tree whose island solves the pin, or NULL.
static const sn_tree *holder_of(const sn_pin *pin)
{
    const sn_tree *tree = is_dynamic(pin->ends[0].tree) ? pin->ends[0].tree : pin->ends[1].tree;
    return is_dynamic(tree) && !tree->asleep ? tree : NULL;
}

// A leader is the oldest tree of its island, so it comes before the others.
static void list_members(const planner *p)
{
    sn_plan *plan = p->plan;
    plan->islands.count = 0;
    for (uint32_t k = 0; k < plan->movers.count; k++) {
        const sn_tree *tree = p->world->trees.items[plan->movers.items[k]];
        if (!is_dynamic(tree))
            continue;
        uint32_t leader = leader_of(p, tree->index);
        if (leader == tree->index) {
            node_of(p, tree)->island = plan->islands.count;
            plan->islands.items[plan->islands.count++] = (sn_island){.size = tree->size};
        }
        node_of(p, tree)->island = plan->nodes.items[leader].island;
        node_of(p, tree)->member = island_of(p, tree)->trees.count++;
    }
    for (uint32_t k = 0; k < p->world->pins.count; k++)
        if (holder_of(p->world->pins.items[k]))
            island_of(p, holder_of(p->world->pins.items[k]))->pins.first++;

    uint32_t trees = 0, pins = 0;
    for (uint32_t k = 0; k < plan->islands.count; k++) {
        sn_island *island = &plan->islands.items[k];
        uint32_t pin_count = island->pins.first;
        island->trees.first = trees;
        island->pins.first = pins;
        trees += island->trees.count;
        pins += pin_count;
    }
    for (uint32_t k = 0; k < plan->movers.count; k++) {
        const sn_tree *tree = p->world->trees.items[plan->movers.items[k]];
        if (is_dynamic(tree))
            plan->members.items[island_of(p, tree)->trees.first + node_of(p, tree)->member] = tree->index;
    }
}

static void list_pins(const planner *p)
{
    for (uint32_t k = 0; k < p->world->pins.count; k++) {
        sn_pin *pin = p->world->pins.items[k];
        const sn_tree *holder = holder_of(pin);
        if (holder == NULL)
            continue;
        sn_island *island = island_of(p, holder);
        p->plan->pins.items[island->pins.first + island->pins.count++] = pin;
        int far_end = holder == pin->ends[0].tree;
        const sn_tree *other = pin->ends[far_end].tree;
        float pulled = is_dynamic(other) ? 0 : anchor_speed(p, pin, far_end);
        island->driven |= pulled > 0;
        note_speed(p, holder, other ? closing_speed(holder, other) : speed_of(holder) + pulled);
    }
}

static bool is_partner(const planner *p, const sn_tree *tree, const sn_tree *other)
{
    return !is_dynamic(other) || node_of(p, other)->island == node_of(p, tree)->island;
}

// Finds how fast the moving things of an island close on each other.
static void meet_moving_partners(const planner *p, sn_island *island, const sn_tree *tree)
{
    sn_span near = node_of(p, tree)->near;
    note_speed(p, tree, tree->inner_speed);
    for (uint32_t k = 0; k < near.count; k++) {
        const sn_tree *other = p->world->trees.items[p->plan->near.items[near.first + k]];
        if (!is_partner(p, tree, other))
            continue;
        note_speed(p, tree, closing_speed(tree, other));
        if (is_dynamic(other))
            note_speed(p, other, closing_speed(tree, other));
        else
            island->driven |= stirs(other);
    }
    island->speed = sn_max(island->speed, node_of(p, tree)->speed);
}

static void meet_static(void *context, uint32_t index)
{
    planner *p = context;
    if (p->world->trees.items[index]->motion != SN_MOTION_STATIC)
        return;
    p->out_of_memory |= !SN_PUSH(p->allocator, p->plan->partners, index);
    note_speed(p, p->tree, speed_of(p->tree));
}

static bool may_reach_ground(const planner *p, const sn_tree *tree)
{
    return p->world->settings.ground && node_of(p, tree)->reach.min.y < p->world->settings.ground_height;
}

// `struck` is how fast something else may send the tree off during the step.
static void list_partners(planner *p, sn_tree *tree, float struck)
{
    sn_plan *plan = p->plan;
    sn_plan_node *node = node_of(p, tree);
    node->partners.first = plan->partners.count;
    for (uint32_t k = 0; k < node->near.count; k++) {
        uint32_t index = plan->near.items[node->near.first + k];
        if (is_partner(p, tree, p->world->trees.items[index]))
            p->out_of_memory |= !SN_PUSH(p->allocator, plan->partners, index);
    }
    sn_bounds reach = sn_bounds_widen(node->reach, struck * p->dt);
    p->tree = tree;
    sn_bounds_tree_query(&p->world->resting, &reach, meet_static, p);
    if (may_reach_ground(p, tree))
        note_speed(p, tree, speed_of(tree));
    node->partners.count = plan->partners.count - node->partners.first;
    if (node->partners.count > 1)
        sn_sort_keys(plan->partners.items + node->partners.first, node->partners.count);
}

// Substeps each second.
static float pace_of(const planner *p, const sn_tree *tree, bool flies)
{
    float travel = tree->size * SN_SUBSTEP_TRAVEL, turn = flies ? SN_FLIGHT_TURN : SN_SUBSTEP_TURN;

    return sn_max(node_of(p, tree)->speed / travel, sn_tree_is_ball(tree) ? 0 : tree->top_spin / turn);
}

static void plan_island(planner *p, sn_island *island)
{
    const uint32_t *members = p->plan->members.items + island->trees.first;
    sn_tree **trees = p->world->trees.items;
    for (uint32_t m = 0; m < island->trees.count; m++)
        meet_moving_partners(p, island, trees[members[m]]);

    float struck = island->speed, pace = 0;
    for (uint32_t m = 0; m < island->trees.count; m++) {
        sn_tree *tree = trees[members[m]];
        list_partners(p, tree, struck);
        island->speed = sn_max(island->speed, node_of(p, tree)->speed);
        island->size = sn_min(island->size, tree->size);
        bool alone = island->trees.count == 1 && island->pins.count == 0 && node_of(p, tree)->partners.count == 0;
        pace = sn_max(pace, pace_of(p, tree, alone && !may_reach_ground(p, tree)));
    }
    float crowding = sn_clamp((float)island->trees.count, SN_SMALL_ISLAND, SN_CROWDED_ISLAND) / SN_SMALL_ISLAND;
    pace = sn_clamp(pace * (island->pins.count > 0 ? SN_PINNED_PACE : 1), 1 / SN_LONGEST_SUBSTEP,
                    1 / (SN_SHORTEST_SUBSTEP * crowding));
    island->shortest = SN_SHORTEST_SUBSTEP * crowding / p->world->settings.quality;
    island->substeps = (uint32_t)(pace * p->world->settings.quality * p->dt) + 1;
}

// Islands that share lanes wait for each other, so like goes with like: by topology, substeps and recent passes.
static void form_clusters(const planner *p)
{
    sn_plan *plan = p->plan;
    for (uint32_t k = 0; k < plan->islands.count; k++) {
        const sn_island *island = &plan->islands.items[k];
        const sn_tree *tree = p->world->trees.items[plan->members.items[island->trees.first]];
        uint64_t substeps = island->substeps < 63 ? island->substeps : 63,
                 passes = tree->passes < 127 ? tree->passes : 127;
        uint64_t kind = island->trees.count >= SN_LANES ? 0 : tree->topology >> 13 | 1;
        plan->order.items[k] = kind << 45 | (63 - substeps) << 39 | (127 - passes) << 32 | k;
    }
    sn_sort_keys(plan->order.items, plan->islands.count);

    plan->clusters.count = 0;
    uint32_t lanes = 0;
    for (uint32_t k = 0; k < plan->islands.count; k++) {
        uint32_t wanted = plan->islands.items[(uint32_t)plan->order.items[k]].trees.count;
        if (k == 0 || lanes + wanted > SN_LANES || plan->order.items[k] >> 45 != plan->order.items[k - 1] >> 45) {
            plan->clusters.items[plan->clusters.count++] = (sn_span){k, 0};
            lanes = 0;
        }
        plan->clusters.items[plan->clusters.count - 1].count++;
        lanes += wanted;
    }
}

bool sn_plan_step(sn_world *world, float dt)
{
    sn_plan *plan = &world->plan;
    planner p = {.world = world, .plan = plan, .allocator = &world->desc.allocator, .dt = dt};
    if (!sn_world_refresh_bounds(world, dt))
        return false;
    if (world->sleepers > 0)
        wake_sleepers(&p);
    if (world->resting_stale && !sn_world_refresh_bounds(world, dt))
        return false;

    uint32_t movers = plan->movers.count;
    if (!SN_RESERVE(p.allocator, plan->members, movers) || !SN_RESERVE(p.allocator, plan->islands, movers) ||
        !SN_RESERVE(p.allocator, plan->order, movers) || !SN_RESERVE(p.allocator, plan->clusters, movers) ||
        !SN_RESERVE(p.allocator, plan->pins, world->pins.count))
        return false;
    join_trees(&p);
    list_members(&p);
    list_pins(&p);
    plan->partners.count = 0;
    for (uint32_t k = 0; k < plan->islands.count; k++)
        plan_island(&p, &plan->islands.items[k]);
    form_clusters(&p);
    return !p.out_of_memory;
}

void sn_plan_release(sn_plan *plan, const sn_allocator *allocator)
{
    void *blocks[] = {plan->nodes.items,    plan->movers.items,  plan->near.items,
                      plan->partners.items, plan->members.items, (void *)plan->pins.items,
                      plan->islands.items,  plan->order.items,   plan->clusters.items};
    for (size_t k = 0; k < sizeof blocks / sizeof *blocks; k++)
        sn_release(allocator, blocks[k]);
}
