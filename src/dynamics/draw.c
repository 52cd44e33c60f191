// The world as lines.
#include "base/float_mode.h"
#include "dynamics/world.h"
#include "math/trig.h"

#include <sinew/draw.h>

enum { CIRCLE_SEGMENTS = 24, CONE_SEGMENTS = 32, CONE_RIBS = 4, ALL_FLAGS = 2 * SN_DRAW_BOUNDS - 1 };

static const uint32_t COLORS[] = {
    [SN_LINE_DYNAMIC] = 0xf0a848, [SN_LINE_ASLEEP] = 0x8090a8,      [SN_LINE_KINEMATIC] = 0x50a8f0,
    [SN_LINE_STATIC] = 0x70b070,  [SN_LINE_SWING] = 0xffffff,       [SN_LINE_SWING_LIMIT] = 0x40e0d0,
    [SN_LINE_TWIST] = 0xffc8f0,   [SN_LINE_TWIST_LIMIT] = 0xe060d0, [SN_LINE_CONTACT] = 0xff4040,
    [SN_LINE_PIN] = 0xf8f040,     [SN_LINE_BOUNDS] = 0x686868};

static const sn_vec3 ZERO = {0, 0, 0}, AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef struct pen {
    const sn_draw_desc *desc;
    sn_transform frame; // That points are given in.
    sn_line_kind kind;
    sn_body_id body;
} pen;

void sn_draw_defaults(sn_draw_desc *desc, size_t size)
{
    sn_draw_desc defaults = {.flags = SN_DRAW_SHAPES | SN_DRAW_JOINTS, .marker_scale = 1};
    sn_struct_defaults(desc, size, &defaults, sizeof defaults);
}

static void stroke(const pen *p, sn_vec3 from, sn_vec3 to)
{
    sn_line line = {sn_transform_point(&p->frame, from), sn_transform_point(&p->frame, to), p->kind, COLORS[p->kind],
                    p->body};
    p->desc->line(p->desc->context, &line);
}

static sn_vec3 on_circle(sn_vec3 u, sn_vec3 v, float angle)
{
    return sn_add_scaled(sn_scale(u, sn_cos(angle)), v, sn_sin(angle));
}

// From -half_angle to half_angle about `u`, turning toward `v`.
static void arc(const pen *p, sn_vec3 center, sn_vec3 u, sn_vec3 v, float half_angle)
{
    int segments = 2 * (int)(half_angle * CIRCLE_SEGMENTS / (2 * SN_PI) + 0.99f);
    sn_vec3 from = sn_add(center, on_circle(u, v, -half_angle));
    for (int k = 1; k <= segments; k++) {
        sn_vec3 to = sn_add(center, on_circle(u, v, half_angle * (float)(2 * k - segments) / (float)segments));
        stroke(p, from, to);
        from = to;
    }
}

static sn_vec3 corner(sn_vec3 half, unsigned bits)
{
    return sn_v3(bits & 1 ? half.x : -half.x, bits & 2 ? half.y : -half.y, bits & 4 ? half.z : -half.z);
}

static void draw_box(const pen *p, sn_vec3 half)
{
    for (unsigned bits = 0; bits < 8; bits++)
        for (unsigned along = 1; along < 8; along *= 2)
            if (!(bits & along))
                stroke(p, corner(half, bits), corner(half, bits | along));
}

static void draw_capsule(const pen *p, sn_vec3 half, float radius)
{
    sn_vec3 y = sn_scale(AXES[1], radius), z = sn_scale(AXES[2], radius);
    for (int end = -1; end <= 1; end += 2) {
        sn_vec3 center = sn_scale(half, (float)end), outward = sn_scale(AXES[0], radius * (float)end);
        arc(p, center, outward, y, SN_PI / 2);
        arc(p, center, outward, z, SN_PI / 2);
        if (half.x > 0 || end > 0)
            arc(p, center, y, z, SN_PI);
    }
    const sn_vec3 sides[] = {y, z, sn_neg(y), sn_neg(z)};
    for (int k = 0; half.x > 0 && k < 4; k++)
        stroke(p, sn_sub(sides[k], half), sn_add(sides[k], half));
}

static sn_line_kind outline_kind(const sn_tree *tree)
{
    if (tree->motion == SN_MOTION_DYNAMIC)
        return tree->asleep ? SN_LINE_ASLEEP : SN_LINE_DYNAMIC;
    return tree->motion == SN_MOTION_KINEMATIC ? SN_LINE_KINEMATIC : SN_LINE_STATIC;
}

static float marker_size(const sn_draw_desc *desc, const sn_tree *tree)
{
    return 0.5f * tree->size * desc->marker_scale;
}

// The limit is an ellipse in s = tan(angle / 4), and the swing of a given s is (0, 2 s, 1 - s.s) / (1 + s.s).
static sn_vec3 cone_edge(sn_vec3 half_range, int k)
{
    sn_vec3 s = sn_mul(half_range, on_circle(AXES[1], AXES[2], 2 * SN_PI * (float)k / CONE_SEGMENTS));
    return sn_rotate(sn_quat_normalize((sn_quat){0, 2 * s.y, 2 * s.z, 1 - sn_dot(s, s)}), AXES[0]);
}

static void draw_cone(const pen *p, sn_vec3 half_range, float size)
{
    if (half_range.y >= SN_UNBOUNDED || half_range.y + half_range.z == 0)
        return;
    for (int k = 0; k < CONE_SEGMENTS; k++) {
        sn_vec3 edge = sn_scale(cone_edge(half_range, k), size);
        stroke(p, edge, sn_scale(cone_edge(half_range, k + 1), size));
        if (k % (CONE_SEGMENTS / CONE_RIBS) == 0)
            stroke(p, ZERO, edge);
    }
}

static void draw_twist_limit(const pen *p, float half_range, sn_vec3 middle)
{
    bool is_free = half_range >= SN_UNBOUNDED;
    float half_angle = is_free ? SN_PI : 4 * sn_atan2(half_range, 1);
    sn_vec3 across = sn_cross(AXES[0], middle);
    arc(p, ZERO, middle, across, half_angle);
    for (int side = -1; half_range > 0 && !is_free && side <= 1; side += 2)
        stroke(p, ZERO, on_circle(middle, across, half_angle * (float)side));
}

// `p` is at the child.
static void draw_joint(pen p, const sn_link *link, sn_quat parent_rotation, float size)
{
    sn_quat base = sn_quat_mul(parent_rotation, link->frame_in_parent);
    sn_quat child = sn_quat_mul(p.frame.rotation, link->frame);
    sn_quat swing = sn_quat_between(AXES[0], sn_unrotate(base, sn_rotate(child, AXES[0])));
    sn_vec3 limb = sn_unrotate(link->frame, sn_neg(link->anchor));
    bool is_hinge = link->half_range.y + link->half_range.z == 0 && sn_abs(limb.x) < 0.9f * sn_length(limb);
    sn_vec3 hand =
        is_hinge ? sn_scale(sn_normalize_or(sn_v3(0, limb.y, limb.z), AXES[1]), size) : sn_scale(AXES[1], 0.5f * size);

    p.frame = (sn_transform){sn_transform_point(&p.frame, link->anchor), child};
    p.kind = SN_LINE_SWING;
    stroke(&p, ZERO, sn_scale(AXES[0], is_hinge ? 0.5f * size : size));
    p.kind = SN_LINE_TWIST;
    stroke(&p, ZERO, hand);
    p.frame.rotation = base;
    p.kind = SN_LINE_SWING_LIMIT;
    draw_cone(&p, link->half_range, size);
    p.frame.rotation = sn_quat_mul(base, swing);
    p.kind = SN_LINE_TWIST_LIMIT;
    draw_twist_limit(&p, link->half_range.x, hand);
}

static void draw_bodies(const sn_world *world, const sn_draw_desc *desc, const sn_tree *tree)
{
    sn_link_pose poses[SN_MAX_PARTS];
    sn_point origin = sn_tree_shown_pose(world, tree, poses);
    for (uint32_t i = 0; i < tree->count; i++) {
        pen p = {
            desc, {sn_point_add(origin, poses[i].center), poses[i].rotation}, outline_kind(tree), tree->parts[i].id};
        const sn_solid *solid = &tree->colliders[i].solid;
        if (desc->flags & SN_DRAW_SHAPES && solid->is_box)
            draw_box(&p, solid->half);
        else if (desc->flags & SN_DRAW_SHAPES)
            draw_capsule(&p, solid->half, solid->radius);
        if (desc->flags & SN_DRAW_JOINTS && i > 0)
            draw_joint(p, &tree->links[i], poses[tree->parents[i]].rotation, marker_size(desc, tree));
    }
}

static void draw_contacts(const sn_world *world, const sn_draw_desc *desc, const sn_tree *tree)
{
    if (tree->placed == world->steps) // They lie where it was before.
        return;
    for (int kind = 0; kind < SN_CONTACT_KINDS; kind++) {
        for (uint32_t k = 0; k < tree->contacts[kind].count; k++) {
            const sn_contact *contact = &tree->contacts[kind].items[k];
            sn_body_id body = tree->parts[sn_contact_part(contact->key)].id;
            pen p = {desc, {tree->contact_origin, sn_quat_identity()}, SN_LINE_CONTACT, body};
            if (contact->force > 0)
                stroke(&p, contact->point, sn_add_scaled(contact->point, contact->normal, marker_size(desc, tree)));
        }
    }
}

static void draw_bounds(const sn_draw_desc *desc, const sn_tree *tree)
{
    sn_point middle = sn_point_lerp(tree->bounds.min, tree->bounds.max, 0.5);
    draw_box(&(pen){desc, {middle, sn_quat_identity()}, SN_LINE_BOUNDS, tree->parts[0].id},
             sn_point_sub(tree->bounds.max, middle));
}

static sn_point shown_end(const sn_world *world, const sn_pin *pin, const sn_pin_end *end)
{
    if (end->tree == NULL)
        return pin->place;
    sn_link_pose poses[SN_MAX_PARTS];
    sn_point origin = sn_tree_shown_pose(world, end->tree, poses);
    return sn_point_add(origin, sn_add(poses[end->part].center, sn_rotate(poses[end->part].rotation, sn_pin_arm(end))));
}

static void draw_pin(const sn_world *world, const sn_draw_desc *desc, const sn_pin *pin)
{
    const sn_pin_end *held = &pin->ends[0];
    pen p = {desc, {shown_end(world, pin, held), sn_quat_identity()}, SN_LINE_PIN, held->tree->parts[held->part].id};
    sn_vec3 other = sn_point_sub(shown_end(world, pin, &pin->ends[1]), p.frame.position);
    stroke(&p, ZERO, other);
    for (int k = 0; k < 3; k++) {
        sn_vec3 arm = sn_scale(AXES[k], 0.5f * marker_size(desc, held->tree));
        stroke(&p, sn_neg(arm), arm);
        stroke(&p, sn_sub(other, arm), sn_add(other, arm));
    }
}

static sn_result draw(const sn_world *world, const sn_draw_desc *given, sn_error *error)
{
    SN_REQUIRE(world, error);
    sn_draw_desc desc;
    sn_draw_defaults(&desc, sizeof desc);
    SN_TRY(sn_struct_read("desc", given, &desc, sizeof desc, SN_SIZE_THROUGH(sn_draw_desc, marker_scale), error));
    SN_REQUIRE(desc.line, error);
    SN_TRY(sn_check_number("flags", desc.flags, 0, ALL_FLAGS, "", error));
    SN_TRY(sn_check_number("marker_scale", desc.marker_scale, 0, 1000, "", error));
    for (uint32_t k = 0; k < world->trees.count; k++) {
        const sn_tree *tree = world->trees.items[k];
        if (desc.flags & (SN_DRAW_SHAPES | SN_DRAW_JOINTS))
            draw_bodies(world, &desc, tree);
        if (desc.flags & SN_DRAW_CONTACTS)
            draw_contacts(world, &desc, tree);
        if (desc.flags & SN_DRAW_BOUNDS)
            draw_bounds(&desc, tree);
    }
    for (uint32_t k = 0; desc.flags & SN_DRAW_PINS && k < world->pins.count; k++)
        draw_pin(world, &desc, world->pins.items[k]);
    return SN_OK;
}

sn_result sn_world_draw(const sn_world *world, const sn_draw_desc *desc, sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(draw(world, desc, error));
}
