// Fits a shape to a cloud of points by their outermost ones. What matters to a body on the ground is how far its skin
// reaches in each direction, and that does not depend on where the mesh happens to be dense.
#ifndef SN_RIG_HULL_H
#define SN_RIG_HULL_H

#include "math/rotation.h"

#include <sinew/shape.h>

/// The whole-numbered points on a cube of side 4, which are about 25 degrees apart.
enum { SN_HULL_DIRECTIONS = 98 };

typedef struct sn_hull {
    sn_vec3 origin;
    sn_mat3 axes;
    uint32_t count;
    sn_vec3 directions[SN_HULL_DIRECTIONS]; ///< Unit, in model space.
    sn_vec3 points[SN_HULL_DIRECTIONS];     ///< The outermost in each direction, from `origin`,
    float reach[SN_HULL_DIRECTIONS];        ///< and how far out it is.
} sn_hull;

/// The fit is closest where `axes` are the cloud's own.
void sn_hull_start(sn_hull *hull, sn_vec3 origin, const sn_mat3 *axes);
void sn_hull_add(sn_hull *hull, sn_vec3 point);

// No shape is thinner than `least_radius`.
sn_shape sn_hull_capsule(const sn_hull *hull, float least_radius);

/// Along the hull's axes, or with `may_turn` as suits the points.
sn_shape sn_hull_box(const sn_hull *hull, float least_radius, bool may_turn);

/// The mean square of the gap between shape and hull, m^2. Points outside the shape count more.
float sn_hull_misfit(const sn_hull *hull, const sn_shape *shape);

/// How far above the ground a sphere, or a capsule on its side, can hold the points, m.
float sn_hull_clearance(const sn_hull *hull, const sn_shape *round);

/// How far a shape reaches from `origin` along a unit direction.
float sn_shape_reach(const sn_shape *shape, sn_vec3 origin, sn_vec3 direction);

#endif
