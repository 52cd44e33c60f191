#include "collision/pairs.h"

static float girth(const sn_solid *box)
{
    return box->half.x + box->half.y + box->half.z;
}

// Capsules come before boxes, and small boxes before large ones.
static bool in_order(const sn_solid *a, const sn_solid *b)
{
    return !a->is_box || (b->is_box && girth(a) <= girth(b));
}

static uint32_t collide_in_order(const sn_placed_solid *a, const sn_placed_solid *b, float margin,
                                 sn_manifold_point *points)
{
    if (a->solid.is_box)
        return sn_collide_boxes(a, b, margin, points);
    return b->solid.is_box ? sn_collide_capsule_box(a, b, margin, points) : sn_collide_capsules(a, b, margin, points);
}

uint32_t sn_collide_solids(const sn_placed_solid *a, const sn_placed_solid *b, float margin,
                           sn_manifold_point points[SN_MAX_MANIFOLD_POINTS])
{
    if (in_order(&a->solid, &b->solid))
        return collide_in_order(a, b, margin, points);
    uint32_t count = collide_in_order(b, a, margin, points);
    for (uint32_t i = 0; i < count; i++) {
        points[i].normal = sn_neg(points[i].normal);
        points[i].position = sn_add_scaled(points[i].position, points[i].normal, points[i].gap);
    }
    return count;
}

uint32_t sn_collide_ground(const sn_placed_solid *a, float height, float margin,
                           sn_manifold_point points[SN_MAX_MANIFOLD_POINTS])
{
    const sn_vec3 up = {0, 1, 0};
    sn_mat3 axes = sn_mat3_from_quat(a->rotation);
    sn_vec3 arms[4] = {sn_scale(axes.x, -a->solid.half.x), sn_scale(axes.x, a->solid.half.x)};
    int arm_count = a->solid.half.x > 0 ? 2 : 1;
    if (a->solid.is_box) {
        sn_box_face(&axes, a->solid.half, sn_neg(up), arms);
        arm_count = 4;
    }
    uint32_t count = 0;
    for (int i = 0; i < arm_count; i++) {
        float above = (a->center.y - height) + arms[i].y;
        count = sn_manifold_add(points, count, sn_ball_contact(sn_add(a->center, arms[i]), a->solid.radius, up, above),
                                margin);
    }
    return count;
}
