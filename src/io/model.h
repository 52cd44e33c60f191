// A character from a file, as plain arrays in the file's units.
#ifndef SN_IO_MODEL_H
#define SN_IO_MODEL_H

#include <glib.h>
#include <sinew/anim.h>

/// A bone as one skin sees it. A vertex that it carries is at pose[bone] * inverse_bind * bind_position.
typedef struct sn_binding {
    uint32_t bone;
    sn_mat4 inverse_bind;
} sn_binding;

/// Triangles that the skeleton carries. A mesh that is fixed to a bone has one influence, of weight 1.
typedef struct sn_model_mesh {
    uint32_t vertex_count;
    uint32_t influence_count; ///< Entries for each vertex in `bones`, `bindings` and `weights`.
    uint32_t triangle_count;
    sn_vec3 *positions;      ///< In model space, in the rest pose, which need not be the bind pose.
    sn_vec3 *bind_positions; ///< As the file has them.
    uint32_t *bones;
    uint32_t *bindings;  ///< Indices of the model's bindings.
    float *weights;      ///< A vertex's add up to 1.
    uint32_t *triangles; ///< Three vertices each.
    float color[4];      ///< The material's base colour: linear red, green, blue and alpha.
} sn_model_mesh;

/// The bones are the first skin's joints in its order, then other skins' joints, then the nodes above them.
typedef struct sn_model {
    sn_skeleton *skeleton;
    uint32_t bone_count;
    uint32_t joint_count; ///< How many of the first bones are joints.
    uint32_t mesh_count;
    uint32_t binding_count;
    uint32_t clip_count;
    sn_mat4 *rest_pose; ///< In model space.
    sn_model_mesh *meshes;
    sn_binding *bindings;
    sn_clip **clips; ///< In the file's order.
} sn_model;

/// Writes a mesh's `vertex_count` positions for a pose in model space.
void sn_model_skin(const sn_model *model, const sn_model_mesh *mesh, const sn_mat4 *pose, sn_vec3 *positions);

/// Finds a clip by its name or, failing that, by its index in decimal. False if there is none.
bool sn_model_find_clip(const sn_model *model, const char *name, uint32_t *index);

/// The name of a clip, or "" if it has none.
const char *sn_model_clip_name(const sn_model *model, uint32_t index);

#endif
