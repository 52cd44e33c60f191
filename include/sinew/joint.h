/// The joint between a ragdoll's part and its parent.
///
/// A joint is given in the ragdoll's model space at the rest pose, and the rest pose is its zero. Its frame has X
/// along `axis`, Y along `swing_axis` and Z = X x Y. The child's rotation against its parent is split into a swing,
/// which carries X to where it now points by the shortest way, and then a twist about the carried X. Angles are
/// right-handed.
///
/// The two swing ranges span an elliptical cone. Its centre is the swing whose rotation vector is the middle of both
/// ranges, and swing and twist are measured from that centre. So {-0.3, 2.2} and {-0.5, 0.5} let a thigh go far one
/// way and little the other. A range of zero width locks. A twist range of 2 pi, or two swing ranges of 2 pi, are free.
#ifndef SINEW_JOINT_H
#define SINEW_JOINT_H

#include "base.h"

typedef enum sn_joint_type {
    SN_JOINT_BALL = 0,
    SN_JOINT_HINGE, ///< Turns only about `axis`, within `twist`.
    SN_JOINT_FIXED  ///< Holds the rest pose.
} sn_joint_type;

typedef struct sn_joint {
    sn_joint_type type; ///< Default: ball.
    sn_vec3 anchor;     ///< The point that parent and child share, m.
    sn_vec3 axis;       ///< A ball's twist axis, usually along the bone, or a hinge's axis. Not zero. Default: +Y.
    sn_vec3 swing_axis; ///< Made perpendicular to `axis`. Zero, the default, picks any: enough for a round cone.
    sn_range swing_y;   ///< About Y, rad, within -pi to pi. Default: +-pi/4.
    sn_range swing_z;   ///< About Z, rad, within -pi to pi. Default: +-pi/4.
    sn_range twist;     ///< About X, rad, within -2 pi to 2 pi and at most 2 pi wide. Default: +-pi/4.
    float friction;     ///< Dry friction: the length of the torque that resists turning, N m. Default: 0.
} sn_joint;

#endif
