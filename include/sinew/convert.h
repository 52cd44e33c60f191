/// Conversions for hosts whose space is Z-up, left-handed or not in metres.
///
/// | host                        | its (x, y, z) is Sinew's |
/// |-----------------------------|--------------------------|
/// | Y-up, left-handed (Unity)   | (x, y, -z)               |
/// | Z-up (Blender)              | (x, z, -y)               |
/// | Z-up, left-handed (Unreal)  | (x, z, y)                |
///
/// Convert what is given in an object's own space in the same way as what is given in the world's.
#ifndef SINEW_CONVERT_H
#define SINEW_CONVERT_H

#include "base.h"

typedef struct sn_host_space {
    /// 100 for centimetres. Unless it is finite and above 0, lengths come out as NaN, which other calls refuse.
    double units_per_metre;
    bool z_up;
    bool left_handed;
} sn_host_space;

SN_API sn_point sn_point_from_host(sn_host_space space, sn_point point);
SN_API sn_point sn_point_to_host(sn_host_space space, sn_point point);

/// For offsets, velocities and impulses. For a normal or a direction, set `units_per_metre` to 1.
SN_API sn_vec3 sn_vector_from_host(sn_host_space space, sn_vec3 vector);
SN_API sn_vec3 sn_vector_to_host(sn_host_space space, sn_vec3 vector);

/// For angular velocities, and the axes that joints turn about: they have no length, and a mirror reverses them.
SN_API sn_vec3 sn_spin_from_host(sn_host_space space, sn_vec3 spin);
SN_API sn_vec3 sn_spin_to_host(sn_host_space space, sn_vec3 spin);

SN_API sn_quat sn_rotation_from_host(sn_host_space space, sn_quat rotation);
SN_API sn_quat sn_rotation_to_host(sn_host_space space, sn_quat rotation);

/// For the bones of a pose.
SN_API sn_mat4 sn_matrix_from_host(sn_host_space space, sn_mat4 matrix);
SN_API sn_mat4 sn_matrix_to_host(sn_host_space space, sn_mat4 matrix);

#endif
