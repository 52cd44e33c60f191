#include "dynamics/tree.h"

#include "collision/manifold.h"
#include "dynamics/tuning.h"
#include "math/trig.h"

// Floats cannot carry a body that is far lighter or thinner than these allow through the tree's factorisation.
static const float LEAST_MASS_SHARE = 1e-4f;    // Of the tree's heaviest body.
static const float LEAST_INERTIA_SHARE = 1e-3f; // Of mass times squared span.

// Takes the next `bytes` of a block. With no block it only measures.
static void *carve(char *block, size_t *used, size_t bytes)
{
    size_t start = *used;
    *used += (bytes + 31) / 32 * 32;
    return block ? block + start : NULL;
}

static size_t lay_out(sn_tree *tree, char *block)
{
    size_t used = 0, count = tree->count;
    carve(block, &used, sizeof *tree);
    tree->parents = carve(block, &used, count * sizeof *tree->parents);
    tree->self_pairs = carve(block, &used, count * sn_tree_row_bytes(tree));
    tree->links = carve(block, &used, count * sizeof *tree->links);
    tree->states = carve(block, &used, count * sizeof *tree->states);
    tree->colliders = carve(block, &used, count * sizeof *tree->colliders);
    tree->previous = carve(block, &used, count * sizeof *tree->previous);
    tree->targets = carve(block, &used, count * sizeof *tree->targets);
    tree->parts = carve(block, &used, count * sizeof *tree->parts);
    return used;
}

sn_tree *sn_tree_allocate(const sn_allocator *allocator, uint32_t count)
{
    sn_tree measured = {.count = count};
    sn_tree *tree = sn_allocate(allocator, lay_out(&measured, NULL), 1);
    if (tree) {
        tree->count = count;
        lay_out(tree, (char *)tree);
    }
    return tree;
}

void sn_tree_release(const sn_allocator *allocator, sn_tree *tree)
{
    for (uint32_t i = 0; i < tree->count; i++)
        sn_release(allocator, (void *)tree->parts[i].desc.name);
    for (int kind = 0; kind < SN_CONTACT_KINDS; kind++)
        sn_release(allocator, tree->contacts[kind].items);
    sn_release(allocator, tree->rest_overlaps.items);
    sn_release(allocator, tree->ignored.items);
    sn_release(allocator, tree->attached.items);
    sn_release(allocator, tree->name);
    sn_release(allocator, tree);
}

static float middle(sn_range range)
{
    return 0.5f * (range.min + range.max);
}

static bool is_full_turn(sn_range range)
{
    return range.max - range.min > 2 * SN_PI - 1e-4f;
}

static float half_range(sn_range range)
{
    return sn_tan((range.max - range.min) / 8);
}

static sn_quat joint_frame(const sn_joint *joint)
{
    sn_mat3 axes;
    axes.x = sn_normalize_or(joint->axis, sn_v3(0, 1, 0));
    sn_vec3 across = sn_cross(axes.x, sn_normalize_or(joint->swing_axis, axes.x));
    axes.z = sn_length(across) > 1e-4f ? sn_normalize_or(across, across) : sn_perpendicular(axes.x);
    axes.y = sn_cross(axes.z, axes.x);
    return sn_quat_from_mat3(&axes);
}

// The middle of the swing goes into the parent's frame and the middle of the twist into the child's, so that the
// solver sees ranges that are centred on zero. A hinge is a ball whose swing is locked.
static void derive_joint(sn_tree *tree, uint32_t i)
{
    const sn_part *part = &tree->parts[i], *parent = &tree->parts[tree->parents[i]];
    sn_joint joint = part->desc.joint;
    if (joint.type != SN_JOINT_BALL)
        joint.swing_y = joint.swing_z = (sn_range){0, 0};
    if (joint.type == SN_JOINT_FIXED)
        joint.twist = (sn_range){0, 0};

    sn_quat frame = joint_frame(&joint);
    sn_quat swung = sn_quat_mul(frame, sn_quat_from_vector(sn_v3(0, middle(joint.swing_y), middle(joint.swing_z))));
    sn_quat twisted = sn_quat_mul(frame, sn_quat_from_vector(sn_v3(-middle(joint.twist), 0, 0)));
    sn_vec3 anchor = sn_scale(joint.anchor, tree->scale);
    bool free_swing = is_full_turn(joint.swing_y) && is_full_turn(joint.swing_z);
    float area = tree->scale * tree->scale;

    sn_link *link = &tree->links[i];
    link->anchor = sn_unrotate(part->rest.rotation, sn_sub(anchor, part->rest.center));
    link->anchor_in_parent =
        sn_unrotate(parent->rest.rotation, sn_sub(sn_add(anchor, part->stretch), parent->rest.center));
    link->frame = sn_quat_mul(sn_quat_conjugate(part->rest.rotation), twisted);
    link->frame_in_parent = sn_quat_mul(sn_quat_conjugate(parent->rest.rotation), swung);
    link->half_range = sn_v3(is_full_turn(joint.twist) ? SN_UNBOUNDED : half_range(joint.twist),
                             free_swing ? SN_UNBOUNDED : half_range(joint.swing_y),
                             free_swing ? SN_UNBOUNDED : half_range(joint.swing_z));
    link->friction = joint.friction * area * area;
}

static void derive_body(sn_tree *tree, uint32_t i, float least_mass)
{
    sn_part *part = &tree->parts[i];
    sn_placed_solid placed = sn_solid_from_shape(&part->desc.shape, tree->scale);
    part->rest = (sn_link_pose){placed.rotation, placed.center};

    sn_collider *collider = &tree->colliders[i];
    collider->solid = placed.solid;
    collider->filter = part->desc.filter;
    collider->lever = sn_length(placed.solid.half);
    collider->reach = collider->lever + placed.solid.radius;

    float mass = sn_max(part->desc.mass, least_mass) * tree->scale * tree->scale * tree->scale;
    tree->links[i] = (sn_link){.mass = mass,
                               .inertia = sn_scale(sn_solid_unit_inertia(&placed.solid), mass),
                               .frame = sn_quat_identity(),
                               .frame_in_parent = sn_quat_identity(),
                               .half_length = placed.solid.is_box ? 0 : placed.solid.half.x};
    if (i > 0)
        derive_joint(tree, i);
}

// `carried` is the mass of the body and of all that hangs from it.
static void derive_weights(sn_tree *tree, uint32_t i, float carried)
{
    sn_link *link = &tree->links[i];
    sn_collider *collider = &tree->colliders[i];
    float span = sn_length(link->anchor) + collider->reach;
    float least = LEAST_INERTIA_SHARE * link->mass * span * span;
    link->inertia = sn_max3(link->inertia, sn_v3(least, least, least));

    float firmest = SN_WEIGHT_RATIO * sn_min(link->inertia.x, sn_min(link->inertia.y, link->inertia.z));
    link->limit_weight = sn_max(firmest, SN_CARRIED_WEIGHT * carried * span * span);

    sn_surface surface = tree->parts[i].desc.surface;
    collider->traits = (sn_contact_traits){.root_friction = sqrtf(surface.friction),
                                           .rolling_friction = surface.rolling_friction,
                                           .spinning_friction = surface.spinning_friction,
                                           .restitution = surface.restitution,
                                           .mass = link->mass,
                                           .tree_mass = tree->mass,
                                           .weight = sn_min(3 * firmest / (span * span), 1000 * link->mass),
                                           .unit = sn_min(1, tree->size / SN_PERSON_SIZE)};
}

void sn_tree_derive(sn_tree *tree)
{
    tree->revision = 0;
    float heaviest = 0;
    for (uint32_t i = 0; i < tree->count; i++)
        heaviest = sn_max(heaviest, tree->parts[i].desc.mass);

    float carried[SN_MAX_PARTS];
    tree->mass = tree->size = 0;
    tree->topology = tree->count;
    for (uint32_t i = 0; i < tree->count; i++) {
        derive_body(tree, i, LEAST_MASS_SHARE * heaviest);
        carried[i] = tree->links[i].mass;
        tree->mass += carried[i];
        tree->size += tree->colliders[i].reach / (float)tree->count;
        tree->topology = (tree->topology + tree->parents[i]) * 2654435761u;
    }
    for (uint32_t i = tree->count; i-- > 0;) {
        derive_weights(tree, i, carried[i]);
        carried[tree->parents[i]] += carried[i];
    }
}

bool sn_tree_ignores(const sn_tree *tree, uint64_t key)
{
    for (uint32_t k = 0; k < tree->ignored.count; k++)
        if (tree->ignored.items[k].key == key)
            return true;
    return false;
}

// For i < j.
static bool parts_collide(const sn_tree *tree, uint32_t i, uint32_t j)
{
    const sn_part_desc *a = &tree->parts[i].desc, *b = &tree->parts[j].desc;
    bool same_anchor =
        a->parent == b->parent && sn_distance(a->joint.anchor, b->joint.anchor) * tree->scale <= 0.01f * tree->size;
    return tree->parents[j] != i && !same_anchor && sn_filters_collide(a->filter, b->filter) &&
           !sn_tree_ignores(tree, sn_contact_key(tree->serial, i, j));
}

static float rest_depth(const sn_tree *tree, uint32_t i, uint32_t j)
{
    sn_placed_solid a = {tree->colliders[i].solid, tree->parts[i].rest.center, tree->parts[i].rest.rotation};
    sn_placed_solid b = {tree->colliders[j].solid, tree->parts[j].rest.center, tree->parts[j].rest.rotation};
    if (sn_distance(a.center, b.center) > tree->colliders[i].reach + tree->colliders[j].reach)
        return 0;
    sn_manifold_point points[SN_MAX_MANIFOLD_POINTS];
    float depth = 0;
    for (uint32_t k = sn_collide_solids(&a, &b, 0, points); k-- > 0;)
        depth = sn_max(depth, -points[k].gap);
    return depth;
}

void sn_tree_derive_self_pair(sn_tree *tree, uint32_t i, uint32_t j)
{
    uint8_t *byte = &tree->self_pairs[i * sn_tree_row_bytes(tree) + j / 8];
    uint32_t bit = 1u << j % 8;
    tree->revision = 0;
    *byte = (uint8_t)(parts_collide(tree, i, j) ? *byte | bit : *byte & ~bit);
}

bool sn_tree_derive_self_pairs(const sn_allocator *allocator, sn_tree *tree)
{
    // The new overlaps go after the old, which stay whole until nothing more can fail.
    uint32_t old_count = tree->rest_overlaps.count;
    for (uint32_t i = 0; i < tree->count; i++) {
        for (uint32_t j = i + 1; j < tree->count; j++) {
            sn_rest_overlap overlap = {sn_contact_key(SN_SERIAL_SELF, i, j),
                                       tree->parents[j] == i ? 0 : rest_depth(tree, i, j)};
            if (overlap.depth > 0 && !SN_PUSH(allocator, tree->rest_overlaps, overlap)) {
                tree->rest_overlaps.count = old_count;
                return false;
            }
        }
    }
    tree->rest_overlaps.count -= old_count;
    for (uint32_t k = 0; k < tree->rest_overlaps.count; k++)
        tree->rest_overlaps.items[k] = tree->rest_overlaps.items[old_count + k];

    for (uint32_t i = 0; i < tree->count; i++)
        for (uint32_t j = i + 1; j < tree->count; j++)
            sn_tree_derive_self_pair(tree, i, j);
    return true;
}
