// A tree of bodies: a ragdoll, or a loose body as a tree of one. Each body's frame is at its centre of mass, along
// its principal axes. Structs that the solver gathers into lanes are laid out in rows of eight floats.
#ifndef SN_DYNAMICS_TREE_H
#define SN_DYNAMICS_TREE_H

#include "collision/bounds_tree.h"
#include "collision/solid.h"

#include <sinew/ragdoll.h>

/// A joint range this wide is free, and a slack this large is yet to be measured.
#define SN_UNBOUNDED 1e9f

/// A body's inertia, and the joint to its parent.
typedef struct sn_link {
    sn_vec3 anchor_in_parent; ///< In the parent's frame, m.
    sn_vec3 anchor;           ///< In its own frame, m. Zero for the root.
    float mass;               ///< kg.
    float friction;           ///< N m.

    sn_quat frame_in_parent; ///< The middle of the joint's ranges is where these two coincide.
    sn_quat frame;

    sn_vec3 inertia;    ///< kg m^2.
    sn_vec3 half_range; ///< Of twist, swing about Y and swing about Z, as tan(angle / 4).
    float limit_weight; ///< The least inertia that an active limit acts with, kg m^2.
    float half_length;  ///< Of a capsule's segment, m.
} sn_link;

typedef struct sn_link_pose {
    sn_quat rotation;
    sn_vec3 center; ///< From the tree's origin, m. Follows from the rotations, unless the tree is kinematic.
} sn_link_pose;

typedef struct sn_link_state {
    sn_link_pose pose;
    float tension; ///< How stiffly the forces in its joints resist its turning, N m/rad.

    sn_vec3 velocity;
    sn_vec3 spin;
    sn_vec3 limit_torque;    ///< On each limit row in the last substep, N m: where the next one starts from.
    sn_vec3 friction_torque; ///< In world space, N m.
    sn_vec3 slack;           ///< How far past each limit it was placed, rad. This eases out and gives no speed.
    float gaining;           ///< 1 if its joint slipped faster and faster in the last substep, else 0.
} sn_link_state;

/// What a contact needs of each of its bodies.
typedef struct sn_contact_traits {
    float root_friction; ///< The square root, so that a product is the geometric mean.
    float rolling_friction, spinning_friction, restitution;
    float mass, tree_mass; ///< kg.
    float weight;          ///< The least mass that a contact with an obstacle acts with, kg.
    float unit;            ///< Scales lengths that are tuned for a person; at most 1.
} sn_contact_traits;

typedef struct sn_collider {
    sn_contact_traits traits;
    sn_solid solid;
    sn_filter filter;
    float reach; ///< The radius of the sphere about its centre that holds it, m.
    float lever; ///< How far from its centre a turn moves its outline, m: 0 for a sphere.
} sn_collider;

/// A contact point. A tree keeps those of its last substep, to start the next from their forces.
typedef struct sn_contact {
    sn_vec3 point;  ///< From the island's origin, m.
    sn_vec3 normal; ///< From b toward a.
    float gap;      ///< m.
    float slack;    ///< The depth that it was first found at, m. This eases out and gives no speed.

    float force;      ///< Along the normal, N.
    sn_vec3 friction; ///< N.
    sn_vec3 torque;   ///< Of rolling and spinning friction, N m.
    float bounce;     ///< The speed at which it is to part in the next substep, m/s.

    float stiffness; ///< Between dynamic bodies: its row's weight over the substep squared, N/m.
    uint32_t owner;  ///< The island's member that a is in.
    uint64_t key;    ///< Names the two bodies among the owner's contacts; see sn_contact_key.
    uint32_t a, b;   ///< Among the island's bodies.
} sn_contact;

typedef SN_ARRAY(sn_contact) sn_contact_list;

/// Contacts with things that do not yield are solved apart from those between two dynamic bodies.
typedef enum sn_contact_kind { SN_CONTACT_OBSTACLE, SN_CONTACT_MUTUAL, SN_CONTACT_KINDS } sn_contact_kind;

/// Trees have serials from SN_FIRST_SERIAL up. Those below stand for the ground and for a contact's own tree.
enum { SN_SERIAL_GROUND, SN_SERIAL_SELF, SN_FIRST_SERIAL };

static inline uint64_t sn_contact_key(uint64_t other_serial, uint32_t part, uint32_t other_part)
{
    return other_serial << 20 | (uint64_t)part << 10 | other_part;
}

static inline uint64_t sn_contact_serial(uint64_t key)
{
    return key >> 20;
}

/// The first of a key's two parts: the owner's.
static inline uint32_t sn_contact_part(uint64_t key)
{
    return key >> 10 & 1023;
}

/// A part as its user gave it.
typedef struct sn_part {
    sn_part_desc desc; ///< Owns its name.
    sn_body_id id;
    sn_link_pose rest; ///< The body's frame in model space, after the scale.
    sn_vec3 stretch;   ///< How far a written pose has moved the joint's anchor, in the parent's model space, m.
} sn_part;

/// Two bodies that their user has told not to collide. Both trees hold one.
typedef struct sn_ignored_pair {
    uint32_t part;
    sn_body_id other;
    uint64_t key; ///< As a contact's, always with the other tree's own serial.
} sn_ignored_pair;

typedef struct sn_rest_overlap {
    uint64_t key;
    float depth; ///< m.
} sn_rest_overlap;

typedef struct sn_tree {
    sn_motion motion;
    bool asleep;
    bool self_collision;
    bool has_target;
    uint32_t count;
    uint32_t index;    ///< In the world's list; true unless the world's `resting_stale` is set.
    uint64_t serial;   ///< Rises with each tree made: the order of all work.
    uint64_t placed;   ///< The world's `steps` when its user last put it somewhere. Its contacts' past ends there.
    uint32_t topology; ///< A hash of `parents`.

    sn_point origin;  ///< The centre of mass.
    sn_bounds bounds; ///< These four follow from the state: see sn_tree_measure.
    sn_vec3 velocity;
    float inner_speed; ///< The fastest that an outline moves against the centre of mass, m/s.
    float top_spin;    ///< rad/s.

    float mass;       ///< kg.
    float size;       ///< The mean reach of its bodies, m.
    float falling;    ///< The share of gravity that it last accelerated by, 0 to 1: the next substep's first guess.
    float still_time; ///< s.
    uint32_t passes;  ///< In the last step. Lanes are filled with trees of like cost.

    uint16_t *parents;
    sn_link *links;
    sn_link_state *states;
    sn_collider *colliders;
    uint8_t *self_pairs; ///< Bit j of row i says that parts i < j collide. Rows are sn_tree_row_bytes long.
    SN_ARRAY(sn_rest_overlap) rest_overlaps;
    SN_ARRAY(sn_ignored_pair) ignored;
    sn_contact_list contacts[SN_CONTACT_KINDS]; ///< Sorted by key. Of two dynamic trees, the older owns a contact.
    sn_point contact_origin;                    ///< That their points are measured from.

    sn_link_pose *previous; ///< Where it was at `previous_time`, to read poses between two steps.
    sn_point previous_origin;
    double previous_time;

    sn_link_pose *targets; ///< Where a kinematic tree is to be at `target_time`.
    sn_point target_origin;
    double target_time;

    sn_part *parts;
    float scale;
    sn_ragdoll_id ragdoll; ///< Null for a loose body.
    char *name;
    void *user_data;

    // For snapshots, which copy a tree as little as they can: see sn_revise. A new array must be added to
    // snapshot_copy.c, and any new field that a step reads to snapshot_caches.c.
    uint64_t birth;         ///< Names the tree itself, and is never reset.
    uint64_t revision;      ///< Set it to 0 with any change to parts, links, colliders, self_pairs or rest_overlaps.
    uint64_t rest_revision; ///< Set it to 0 with any change at all to a resting tree, as sn_world_wake does.
    struct sn_attachment *attachment; ///< See attachment.h.
    SN_ARRAY(uint32_t) attached;
} sn_tree;

static inline uint32_t sn_tree_row_bytes(const sn_tree *tree)
{
    return (tree->count + 7) / 8;
}

/// A ball is the same however far it turns.
static inline bool sn_tree_is_ball(const sn_tree *tree)
{
    return tree->count == 1 && tree->colliders[0].lever == 0;
}

/// Body `part` at its place, from `origin`.
static inline sn_placed_solid sn_tree_solid(const sn_tree *tree, uint32_t part, sn_point origin)
{
    const sn_link_pose *pose = &tree->states[part].pose;
    return (sn_placed_solid){tree->colliders[part].solid, sn_add(sn_point_sub(tree->origin, origin), pose->center),
                             pose->rotation};
}

static inline bool sn_filters_collide(sn_filter a, sn_filter b)
{
    return (a.mask & b.layers) != 0 && (b.mask & a.layers) != 0;
}

// tree.c: storage, and what follows from the parts.

/// A tree with room for `count` parts, all zero. NULL if the allocator refuses.
sn_tree *sn_tree_allocate(const sn_allocator *allocator, uint32_t count);
void sn_tree_release(const sn_allocator *allocator, sn_tree *tree);

/// Works out links and colliders from the parts and the scale.
void sn_tree_derive(sn_tree *tree);

/// Works out which of its own parts collide. False if the allocator refuses, and then nothing has changed.
bool sn_tree_derive_self_pairs(const sn_allocator *allocator, sn_tree *tree);

/// The same for parts i < j alone, when their shapes are as they were.
void sn_tree_derive_self_pair(sn_tree *tree, uint32_t i, uint32_t j);

bool sn_tree_ignores(const sn_tree *tree, uint64_t key);

// tree_state.c: poses and motion.

/// Moves the origin to the centre of mass, and brings bounds and speeds up to date.
void sn_tree_measure(sn_tree *tree);

/// Derives each centre from the rotations, and leaves the root where it is.
void sn_tree_close_joints(const sn_tree *tree, sn_link_pose *poses, size_t stride);

/// Takes the tree's present pose as the one that it had at `time`.
void sn_tree_remember_pose(sn_tree *tree, double time);

/// Moves each body on at its own velocity.
void sn_tree_coast(sn_tree *tree, float time);

/// Gives a kinematic tree with a target its velocities for the step from `now`.
void sn_tree_aim(sn_tree *tree, double now, double dt);

/// Moves a kinematic tree through the step from `now`.
void sn_tree_drive(sn_tree *tree, double now, double dt);

/// About a point that moves at `velocity`.
sn_vec3 sn_tree_angular_momentum(const sn_tree *tree, sn_point center, sn_vec3 velocity);

/// A body's angular momentum about its own centre, and the spin that gives it that much.
sn_vec3 sn_link_momentum(const sn_link *link, const sn_link_state *state);
sn_vec3 sn_link_spin_for(const sn_link *link, const sn_link_state *state, sn_vec3 momentum);

#endif
