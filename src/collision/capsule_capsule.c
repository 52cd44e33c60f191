#include "collision/pairs.h"

// Capsules whose axes are within about 15 degrees can lie along each other. This is the squared sine.
static const float NEARLY_PARALLEL = 0.07f;

// Under this share of a radius, a length is lost in rounding.
static const float NOISE = 1e-4f;

typedef struct capsule_pair {
    sn_segment a, b;
    float radius_a, radius_b;
} capsule_pair;

// The t of the point of a that is nearest to b. `across` is the cross product of their axes.
static float nearest_on_a(const capsule_pair *pair, sn_vec3 across)
{
    float sine_squared = sn_dot(across, across), t = 0;
    if (sine_squared > 1e-12f)
        t = sn_dot(sn_cross(sn_sub(pair->b.center, pair->a.center), pair->b.axis), across) / sine_squared;
    sn_vec3 on_a = sn_segment_at(&pair->a, sn_clamp(t, -pair->a.half_length, pair->a.half_length));
    return sn_segment_nearest(&pair->a, sn_segment_at(&pair->b, sn_segment_nearest(&pair->b, on_a)));
}

// The contact of the ball at a's t. `fallback` is the normal where that lies on b's segment.
static sn_manifold_point contact_at(const capsule_pair *pair, float t, sn_vec3 fallback)
{
    sn_vec3 on_a = sn_segment_at(&pair->a, t);
    sn_vec3 apart = sn_sub(on_a, sn_segment_at(&pair->b, sn_segment_nearest(&pair->b, on_a)));
    float distance = sn_length(apart);
    bool has_direction = distance > NOISE * (pair->radius_a + pair->radius_b);
    sn_vec3 normal = has_direction ? sn_scale(apart, 1 / distance) : fallback;
    return sn_ball_contact(on_a, pair->radius_a, normal, distance - pair->radius_b);
}

// The stretch of a that has b beside it.
static sn_range shared_span(const capsule_pair *pair)
{
    float first = sn_segment_nearest(&pair->a, sn_segment_at(&pair->b, -pair->b.half_length));
    float second = sn_segment_nearest(&pair->a, sn_segment_at(&pair->b, pair->b.half_length));
    return (sn_range){sn_min(first, second), sn_max(first, second)};
}

static uint32_t contacts_along(const capsule_pair *pair, float nearest, sn_vec3 normal, float margin,
                               sn_manifold_point *points)
{
    float places[3], reach = SN_SAME_PLACE * sn_min(pair->radius_a, pair->radius_b);
    int place_count = sn_support_places(shared_span(pair), nearest, reach, places);
    uint32_t count = 0;
    for (int i = 0; i < place_count; i++) {
        sn_manifold_point point = contact_at(pair, places[i], normal);
        // The ends of segments that cross lie on opposite sides, and would lock the capsules together.
        if (sn_dot(point.normal, normal) > 0.7f)
            count = sn_manifold_add(points, count, point, margin);
    }
    return count;
}

uint32_t sn_collide_capsules(const sn_placed_solid *a, const sn_placed_solid *b, float margin,
                             sn_manifold_point *points)
{
    capsule_pair pair = {sn_capsule_segment(a), sn_capsule_segment(b), a->solid.radius, b->solid.radius};
    sn_vec3 across = sn_cross(pair.a.axis, pair.b.axis);
    float sine_squared = sn_dot(across, across);
    sn_vec3 way_out = sine_squared > 1e-8f ? sn_scale(across, 1 / sqrtf(sine_squared)) : sn_perpendicular(pair.a.axis);
    float t = nearest_on_a(&pair, across);
    sn_manifold_point nearest = contact_at(&pair, t, way_out);
    if (nearest.gap < margin && sine_squared < NEARLY_PARALLEL && pair.a.half_length > 0 && pair.b.half_length > 0)
        return contacts_along(&pair, t, nearest.normal, margin, points);
    return sn_manifold_add(points, 0, nearest, margin);
}
