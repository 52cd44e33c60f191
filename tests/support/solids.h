// Random solids, and slow but plain answers about them to hold the collision code against.
#ifndef SN_TESTS_SOLIDS_H
#define SN_TESTS_SOLIDS_H

#include "collision/solid.h"

/// A sphere, capsule or box up to about 1 m long, at any angle, with its centre within `spread` of the origin.
sn_placed_solid random_solid(uint32_t *seed, sn_shape_type type, float spread);

/// From the solid's surface; negative inside.
float signed_distance(const sn_placed_solid *solid, sn_vec3 point);

/// How far the solid reaches from its centre along a unit direction.
float reach_along(const sn_placed_solid *solid, sn_vec3 direction);

#endif
