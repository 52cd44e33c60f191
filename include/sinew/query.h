/// Questions about what is where. They see the world as the last step left it.
#ifndef SINEW_QUERY_H
#define SINEW_QUERY_H

#include "body.h"

typedef struct sn_ray_desc {
    uint32_t size;
    uint32_t mask; ///< The layers that it can hit. Default: all.
    sn_point origin;
    sn_vec3 direction;    ///< Any length but zero. Default: down.
    float length;         ///< m, 0 to 1e9. Default: 1000.
    sn_ragdoll_id ignore; ///< A ragdoll to pass through, such as the one that shoots. Default: none.
} sn_ray_desc;

typedef struct sn_ray_hit {
    uint32_t size;
    bool hit;
    sn_body_id body;       ///< Null for the ground.
    sn_ragdoll_id ragdoll; ///< Null unless the body is a part,
    uint32_t part;         ///< and then its index.
    float distance;        ///< m.
    sn_point point;
    sn_vec3 normal;
} sn_ray_hit;

SN_API void sn_ray_defaults(sn_ray_desc *desc, size_t size);

/// Finds the first surface along a ray. A shape that the ray starts inside is not hit.
SN_API sn_result sn_world_cast_ray(sn_world *world, const sn_ray_desc *ray, sn_ray_hit *hit, sn_error *error);

#endif
