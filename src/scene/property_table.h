// The one table of properties, and how its rows reach the objects that have them.
#ifndef SN_SCENE_PROPERTY_TABLE_H
#define SN_SCENE_PROPERTY_TABLE_H

#include <sinew/property.h>

#define SN_DEGREES_PER_RADIAN 57.295779513082320877

/// One thing that a path can name.
typedef struct sn_object {
    sn_world *world;
    uint32_t kind; ///< sn_property_owner bits.
    sn_body_id body;
    sn_ragdoll_id ragdoll; ///< Also of a part.
    const sn_character *character;
} sn_object;

/// An object's values. A property is set by reading these, changing one field and storing that again.
typedef struct sn_object_state {
    sn_world_settings world;
    sn_body_info body;
    sn_ragdoll_info ragdoll;
    float mass, height, swing;
} sn_object_state;

typedef sn_result sn_property_store(const sn_object *object, const sn_object_state *state, sn_error *error);

typedef struct sn_property {
    sn_property_info info;
    size_t offset;   ///< In sn_object_state.
    bool doubles;    ///< Whether the field's numbers are doubles, not floats.
    int scale_power; ///< A part's field times its ragdoll's scale to this power is SI.
    uint32_t shapes; ///< If not 0, a bit for each sn_shape_type that has the property.
    sn_property_store *store;
} sn_property;

/// A property's value as numbers.
typedef struct sn_value {
    double numbers[SN_MAX_PROPERTY_NUMBERS];
    uint32_t count;
} sn_value;

extern const sn_property sn_properties[];

/// Fails with the nearest known name.
sn_result sn_property_find(const char *name, const sn_property **property, sn_error *error);

// property_object.c

sn_result sn_object_load(const sn_object *object, sn_object_state *state, sn_error *error);
sn_property_store sn_store_world, sn_store_mass, sn_store_surface, sn_store_filter, sn_store_shape, sn_store_motion,
    sn_store_transform, sn_store_velocity, sn_store_scale, sn_store_height, sn_store_self_collision, sn_store_joint,
    sn_store_swing;

// property_path.c

typedef sn_result sn_object_visitor(void *context, const sn_object *object, sn_error *error);

/// Finds the property that ends a path.
sn_result sn_path_property(const char *path, const sn_property **property, sn_error *error);

/// Visits each object that the path names and that has its property. It is an error if there is none.
sn_result sn_path_visit(const sn_scope *scope, const char *path, const sn_property *property, sn_object_visitor *visit,
                        void *context, sn_error *error);

// property_text.c

/// Gives the value in the units of text.
sn_result sn_value_parse(const sn_property *property, const char *text, sn_value *value, sn_error *error);

/// `factor` takes the value to the units of text.
sn_result sn_value_format(const sn_property *property, const sn_value *value, double factor, char *text,
                          size_t capacity, sn_error *error);

#endif
