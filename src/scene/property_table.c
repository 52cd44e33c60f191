#include "scene/property_table.h"

#include "base/check.h"

#include <string.h>

enum {
    WORLD = SN_OWNER_WORLD,
    BODY = SN_OWNER_BODY,
    JOINT = SN_OWNER_JOINT,
    WHOLE = SN_OWNER_RAGDOLL | SN_OWNER_CHARACTER,
    SOLID = SN_OWNER_BODY | SN_OWNER_PART,
    ROUND = 1 << SN_SHAPE_SPHERE | 1 << SN_SHAPE_CAPSULE,
    LONGEST_NAME = 40
};

static const char *const motions[] = {"dynamic", "kinematic", "static", NULL};
static const char *const joint_types[] = {"ball", "hinge", "fixed", NULL};

#define ROW(name_, type_, owners_, unit_, min_, max_, default_, field, store_, help_)                                  \
    .info.name = (name_), .info.type = SN_PROPERTY_##type_, .info.owners = (owners_), .info.unit = (unit_),            \
    .info.min = (min_), .info.max = (max_), .info.default_text = (default_), .info.help = (help_),                     \
    .offset = offsetof(sn_object_state, field), .store = sn_store_##store_

// clang-format off
const sn_property sn_properties[] = {
    {ROW("gravity", VECTOR, WORLD, "m/s^2", -1e4, 1e4, "0,-9.81,0", world.gravity, world,
         "The acceleration of a free fall.")},
    {ROW("ground", SWITCH, WORLD, "", 0, 1, "true", world.ground, world,
         "Whether there is an endless level ground.")},
    {ROW("ground_height", NUMBER, WORLD, "m", -1e9, 1e9, "0", world.ground_height, world,
         "The y of the ground."), .doubles = true},
    {ROW("ground_friction", NUMBER, WORLD, "", 0, 100, "0.6", world.ground_surface.friction, world,
         "The ground's sliding friction.")},
    {ROW("ground_rolling_friction", NUMBER, WORLD, "m", 0, 100, "0", world.ground_surface.rolling_friction, world,
         "The ground's rolling friction.")},
    {ROW("ground_spinning_friction", NUMBER, WORLD, "m", 0, 100, "0", world.ground_surface.spinning_friction, world,
         "The ground's spinning friction.")},
    {ROW("ground_restitution", NUMBER, WORLD, "", 0, 1, "0", world.ground_surface.restitution, world,
         "The ground's restitution.")},
    {ROW("sleep", SWITCH, WORLD, "", 0, 1, "true", world.sleep, world,
         "Whether bodies that lie still stop being simulated.")},
    {ROW("quality", NUMBER, WORLD, "", 0.1, 10, "1", world.quality, world,
         "Scales the solver's effort: errors fall as it rises.")},
    {ROW("step", NUMBER, WORLD, "s", 0.001, 0.1, "0.016666666666666666", world.step, world,
         "The simulation's fixed step."), .doubles = true},
    {ROW("max_frame_time", NUMBER, WORLD, "s", 0.001, 10, "0.1", world.max_frame_time, world,
         "What a frame has beyond this is not simulated."), .doubles = true},

    {ROW("mass", NUMBER, SOLID | WHOLE, "kg", 1e-6, 1e9, "1", mass, mass,
         "On a whole ragdoll it is the total, and parts' masses and joint friction keep their shares."),
     .scale_power = 3},
    {ROW("friction", NUMBER, SOLID | WHOLE, "", 0, 100, "0.6", body.surface.friction, surface,
         "Sliding friction. Two surfaces combine by the geometric mean.")},
    {ROW("rolling_friction", NUMBER, SOLID | WHOLE, "m", 0, 100, "0", body.surface.rolling_friction, surface,
         "Torque against rolling for each newton of load. The larger of two surfaces counts.")},
    {ROW("spinning_friction", NUMBER, SOLID | WHOLE, "m", 0, 100, "0", body.surface.spinning_friction, surface,
         "Torque against turning on the spot for each newton of load. The larger of two surfaces counts.")},
    {ROW("restitution", NUMBER, SOLID | WHOLE, "", 0, 1, "0", body.surface.restitution, surface,
         "The share of an impact's speed that is given back. The larger of two surfaces counts.")},
    {ROW("layers", BITS, SOLID | WHOLE, "", 0, UINT32_MAX, "0x1", body.filter.layers, filter,
         "The collision layers that it is on. The ground is on 0x1.")},
    {ROW("mask", BITS, SOLID | WHOLE, "", 0, UINT32_MAX, "0xffffffff", body.filter.mask, filter,
         "The collision layers that it collides with.")},
    {ROW("radius", NUMBER, SOLID, "m", 1e-5, 1e5, "0.5", body.shape.radius, shape,
         "Of a sphere or capsule."), .scale_power = 1, .shapes = ROUND},
    {ROW("size", VECTOR, SOLID, "m", 1e-5, 1e5, NULL, body.shape.size, shape,
         "The full extents of a box."), .scale_power = 1, .shapes = 1 << SN_SHAPE_BOX},

    {ROW("motion", CHOICE, BODY | SN_OWNER_RAGDOLL, "", 0, 2, "dynamic", body.motion, motion,
         "Whether forces move it, only its velocity does, or nothing does."), .info.choices = motions},
    {ROW("position", VECTOR, BODY, "m", -1e9, 1e9, "0,0,0", body.transform.position, transform,
         "Setting it moves the body at once, and gives it no velocity."), .doubles = true},
    {ROW("rotation", ROTATION, BODY, "deg", -1e6, 1e6, "0,0,0,1", body.transform.rotation, transform,
         "A quaternion, or angles about the world's X, then Y, then Z.")},
    {ROW("velocity", VECTOR, BODY, "m/s", -1e4, 1e4, "0,0,0", body.velocity.linear, velocity,
         "Of the centre of mass.")},
    {ROW("angular_velocity", VECTOR, BODY, "deg/s", -1e5, 1e5, "0,0,0", body.velocity.angular, velocity,
         "About the world's axes.")},

    {ROW("scale", NUMBER, WHOLE, "", 0.01, 100, "1", ragdoll.scale, scale,
         "Lengths grow by this, masses by its cube and torques by its fourth power.")},
    {ROW("height", NUMBER, SN_OWNER_CHARACTER, "m", 0.02, 100, NULL, height, height,
         "From lowest to highest point in the rest pose. It sets the scale.")},
    {ROW("self_collision", SWITCH, WHOLE, "", 0, 1, "true", ragdoll.self_collision, self_collision,
         "Whether its parts collide with each other. Neighbours never do.")},

    {ROW("joint", CHOICE, JOINT | WHOLE, "", 0, 2, "ball", body.joint.type, joint,
         "The kind of joint to the parent."), .info.choices = joint_types},
    {ROW("joint_friction", NUMBER, JOINT | WHOLE, "N m", 0, 1e9, "0", body.joint.friction, joint,
         "The torque that resists turning."), .scale_power = 4},
    {ROW("swing", NUMBER, JOINT | WHOLE, "deg", 0, 180, "45", swing, swing,
         "Sets both swing ranges to a round cone of this half angle. Reads as the furthest of their ends.")},
    {ROW("swing_y", RANGE, JOINT | WHOLE, "deg", -180, 180, "-45,45", body.joint.swing_y, joint,
         "A ball joint's swing about its swing axis. A range of zero width locks.")},
    {ROW("swing_z", RANGE, JOINT | WHOLE, "deg", -180, 180, "-45,45", body.joint.swing_z, joint,
         "A ball joint's swing about the third axis of its frame.")},
    {ROW("twist", RANGE, JOINT | WHOLE, "deg", -360, 360, "-45,45", body.joint.twist, joint,
         "A ball joint's twist, or a hinge's range. At most 360 wide.")},
    {ROW("axis", VECTOR, JOINT, "", -1e6, 1e6, "0,1,0", body.joint.axis, joint,
         "The axis of the twist or hinge, in model space at rest. Not zero.")},
    {ROW("swing_axis", VECTOR, JOINT, "", -1e6, 1e6, "0,0,0", body.joint.swing_axis, joint,
         "The axis of swing_y, in model space at rest. Zero picks any.")},
    {ROW("anchor", VECTOR, JOINT, "m", -1e5, 1e5, "0,0,0", body.joint.anchor, joint,
         "The point that parent and child share, in model space at rest."), .scale_power = 1},
};
// clang-format on

uint32_t sn_property_count(void)
{
    return sizeof sn_properties / sizeof *sn_properties;
}

sn_result sn_property_get_info(uint32_t index, sn_property_info *info, sn_error *error)
{
    SN_TRY(sn_check_number("index", index, 0, sn_property_count() - 1, "", error));
    return sn_struct_write("info", info, &sn_properties[index].info, sizeof *info,
                           SN_SIZE_THROUGH(sn_property_info, choices), error);
}

// Levenshtein's, over no more than the first LONGEST_NAME characters.
static size_t edit_distance(const char *typed, const char *known)
{
    size_t row[LONGEST_NAME + 1], length = 0;
    for (row[0] = 0; length < LONGEST_NAME && known[length] != '\0'; length++)
        row[length + 1] = length + 1;
    for (size_t i = 0; i < LONGEST_NAME && typed[i] != '\0'; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (typed[i] != known[j - 1]);
            size_t shifted = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < shifted ? changed : shifted;
        }
    }
    return row[length];
}

sn_result sn_property_find(const char *name, const sn_property **property, sn_error *error)
{
    for (*property = sn_properties; *property < sn_properties + sn_property_count(); ++*property)
        if (strcmp(name, (*property)->info.name) == 0)
            return SN_OK;
    const char *nearest = sn_properties[0].info.name;
    for (uint32_t i = 1; i < sn_property_count(); i++)
        if (edit_distance(name, sn_properties[i].info.name) < edit_distance(name, nearest))
            nearest = sn_properties[i].info.name;
    return SN_FAIL(error, SN_ERROR_ARGUMENT, "there is no property \"%.60s\"; the nearest is \"%s\"", name, nearest);
}
