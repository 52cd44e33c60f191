// Rays against solids.
#ifndef SN_COLLISION_RAY_H
#define SN_COLLISION_RAY_H

#include "collision/solid.h"

/// Whether a ray along the unit `direction` enters the solid within `length`; if so, where and with what normal.
/// A ray that starts inside does not.
bool sn_ray_hits_solid(const sn_placed_solid *solid, sn_vec3 origin, sn_vec3 direction, float length, float *distance,
                       sn_vec3 *normal);

#endif
