#include "collision/ray.h"

#include "collision/geometry.h"

// In the solid's frame. A miss is a negative distance.
typedef struct ray_hit {
    float distance;
    sn_vec3 normal;
} ray_hit;

static const ray_hit MISS = {-1, {0, 0, 0}};

static ray_hit enter_box(sn_vec3 half, sn_vec3 origin, sn_vec3 direction)
{
    sn_range inside = {-INFINITY, INFINITY};
    sn_vec3 normal = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        float rate = sn_component(direction, axis);
        sn_range clipped = sn_clip_to_slab(inside, sn_component(origin, axis), rate, sn_component(half, axis));
        if (clipped.min > inside.min)
            normal = sn_along_axis(axis, -sn_sign_of(rate));
        inside = clipped;
    }
    return inside.min <= inside.max ? (ray_hit){inside.min, normal} : MISS;
}

// Where a line enters a ball about the origin, behind its start or not. `direction` may have any length but 0.
// Working back from the line's nearest point keeps the precision of a long ray against a small ball.
static bool enter_ball(float radius, sn_vec3 origin, sn_vec3 direction, ray_hit *hit)
{
    float speed_squared = sn_dot(direction, direction), middle = -sn_dot(origin, direction) / speed_squared;
    sn_vec3 nearest = sn_add_scaled(origin, direction, middle);
    float depth = radius * radius - sn_dot(nearest, nearest);
    if (depth < 0)
        return false;
    float back = sqrtf(depth / speed_squared);
    *hit = (ray_hit){middle - back, sn_normalize_or(sn_add_scaled(nearest, direction, -back), sn_neg(direction))};
    return true;
}

static ray_hit enter_capsule(const sn_solid *capsule, sn_vec3 origin, sn_vec3 direction)
{
    // Seen along its axis, the endless cylinder is a ball. A line that enters it beyond an end can only hit that cap.
    ray_hit hit;
    sn_vec3 sideways = {0, direction.y, direction.z};
    float end = -direction.x;
    if (sn_dot(sideways, sideways) > 1e-14f) {
        if (!enter_ball(capsule->radius, sn_v3(0, origin.y, origin.z), sideways, &hit))
            return MISS;
        end = origin.x + direction.x * hit.distance;
        if (sn_abs(end) < capsule->half.x)
            return hit;
    }
    origin.x -= sn_sign_of(end) * capsule->half.x;
    return enter_ball(capsule->radius, origin, direction, &hit) ? hit : MISS;
}

bool sn_ray_hits_solid(const sn_placed_solid *solid, sn_vec3 origin, sn_vec3 direction, float length, float *distance,
                       sn_vec3 *normal)
{
    sn_vec3 start = sn_unrotate(solid->rotation, sn_sub(origin, solid->center));
    sn_vec3 heading = sn_unrotate(solid->rotation, direction);
    ray_hit hit = solid->solid.is_box ? enter_box(solid->solid.half, start, heading)
                                      : enter_capsule(&solid->solid, start, heading);
    if (hit.distance < 0 || hit.distance > length)
        return false;
    *distance = hit.distance;
    *normal = sn_rotate(solid->rotation, hit.normal);
    return true;
}
