#include "support/solids.h"

#include "support/testing.h"

sn_placed_solid random_solid(uint32_t *seed, sn_shape_type type, float spread)
{
    sn_placed_solid placed = {.center = random_vector(seed, spread)};
    placed.rotation = random_rotation(seed);
    sn_vec3 half = sn_add(sn_abs3(random_vector(seed, 0.4f)), sn_v3(0.01f, 0.01f, 0.01f));
    if (type == SN_SHAPE_BOX)
        placed.solid = (sn_solid){.is_box = true, .half = half};
    else
        placed.solid = (sn_solid){.half = {type == SN_SHAPE_CAPSULE ? half.x : 0, 0, 0}, .radius = half.y / 2};
    return placed;
}

float signed_distance(const sn_placed_solid *solid, sn_vec3 point)
{
    sn_vec3 beyond = sn_sub(sn_abs3(sn_unrotate(solid->rotation, sn_sub(point, solid->center))), solid->solid.half);
    float inside = sn_min(sn_max(beyond.x, sn_max(beyond.y, beyond.z)), 0);
    return sn_length(sn_max3(beyond, sn_v3(0, 0, 0))) + inside - solid->solid.radius;
}

float reach_along(const sn_placed_solid *solid, sn_vec3 direction)
{
    return sn_dot(sn_abs3(sn_unrotate(solid->rotation, direction)), solid->solid.half) + solid->solid.radius;
}
