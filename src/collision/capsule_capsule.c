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

// Both ends of the shared span, then the nearest point if it is deeper than they are.
static uint32_t contacts_along(const capsule_pair *pair, sn_range span, sn_manifold_point nearest, float margin,
                               sn_manifold_point *points)
{
    uint32_t count = 0;
    float least_gap = INFINITY;
    for (int end = 0; end < 2; end++) {
        sn_manifold_point point = contact_at(pair, end ? span.max : span.min, nearest.normal);
        // The ends of segments that cross lie on opposite sides, and would lock the capsules together.
        if (sn_dot(point.normal, nearest.normal) < 0.7f)
            continue;
        count = sn_manifold_add(points, count, point, margin);
        least_gap = sn_min(least_gap, point.gap);
    }
    if (count == 0 || nearest.gap < least_gap - NOISE * sn_min(pair->radius_a, pair->radius_b))
        points[count++] = nearest;
    return count;
}

uint32_t sn_collide_capsules(const sn_placed_solid *a, const sn_placed_solid *b, float margin,
                             sn_manifold_point *points)
{
    capsule_pair pair = {sn_capsule_segment(a), sn_capsule_segment(b), a->solid.radius, b->solid.radius};
    sn_vec3 across = sn_cross(pair.a.axis, pair.b.axis);
    float sine_squared = sn_dot(across, across);
    sn_vec3 way_out = sine_squared > 1e-8f ? sn_scale(across, 1 / sqrtf(sine_squared)) : sn_perpendicular(pair.a.axis);
    sn_manifold_point nearest = contact_at(&pair, nearest_on_a(&pair, across), way_out);
    if (nearest.gap < margin && sine_squared < NEARLY_PARALLEL) {
        sn_range span = shared_span(&pair);
        if (span.max - span.min > 0.1f * sn_min(pair.radius_a, pair.radius_b))
            return contacts_along(&pair, span, nearest, margin, points);
    }
    return sn_manifold_add(points, 0, nearest, margin);
}
