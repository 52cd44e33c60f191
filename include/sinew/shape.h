/// What a body collides as, and how its surface behaves.
#ifndef SINEW_SHAPE_H
#define SINEW_SHAPE_H

#include "base.h"

typedef enum sn_shape_type { SN_SHAPE_SPHERE = 0, SN_SHAPE_CAPSULE, SN_SHAPE_BOX } sn_shape_type;

/// A uniform solid in its body's own space. Make one with the functions below.
typedef struct sn_shape {
    sn_shape_type type;
    sn_vec3 a;            ///< The centre of a sphere or box, or one end of a capsule's segment, m.
    sn_vec3 b;            ///< The other end of a capsule's segment, m.
    float radius;         ///< Of a sphere or capsule, m.
    sn_vec3 size;         ///< A box's full extents, m.
    sn_quat rotation;     ///< Of a box about its centre.
    uint32_t reserved[4]; ///< Zero.
} sn_shape;

SN_API sn_shape sn_shape_sphere(sn_vec3 center, float radius);
SN_API sn_shape sn_shape_capsule(sn_vec3 a, sn_vec3 b, float radius);
SN_API sn_shape sn_shape_box(sn_vec3 center, sn_vec3 size);

/// Two surfaces combine sliding friction by the geometric mean, and each other value by the larger.
typedef struct sn_surface {
    float friction;          ///< Coulomb's coefficient, 0 or more. Default: 0.6.
    float rolling_friction;  ///< Torque against rolling for each newton of load, m. Default: 0.
    float spinning_friction; ///< Torque against turning about the normal for each newton of load, m. Default: 0.
    float restitution;       ///< The share of an impact's speed that is given back, 0 to 1. Default: 0.
} sn_surface;

/// Two bodies collide when each one's mask has a bit of the other's layers.
typedef struct sn_filter {
    uint32_t layers; ///< Default: 1, which is also the ground's layer.
    uint32_t mask;   ///< Default: all bits.
} sn_filter;

#endif
