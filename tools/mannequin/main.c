// Writes the mannequin as a binary glTF file. Node i is bone i, and the mesh's node comes last.
#include "mannequin/clips.h"
#include "mannequin/glb.h"
#include "mannequin/skin.h"

#include <stdlib.h>

static json_t *json_vector(vec3s v)
{
    return json_pack("[fff]", (double)v.x, (double)v.y, (double)v.z);
}

static int add_floats(glb *file, const void *data, size_t count, size_t size, const char *type)
{
    return glb_accessor(file, glb_view(file, data, count * size, 0, GLB_NO_TARGET), 0, count, type, GLB_FLOAT);
}

static void add_skeleton(glb *file)
{
    json_t *joints = json_array(), *nodes[BONE_COUNT];
    mat4s inverse_binds[BONE_COUNT];
    for (int bone = 0; bone < BONE_COUNT; bone++) {
        char name[32];
        bone_name(bone, name, sizeof name);
        nodes[bone] = json_pack("{ss so}", "name", name, "translation", json_vector(bone_offset(bone)));
        json_array_append_new(joints, json_integer(glb_add(file, "nodes", nodes[bone])));
        inverse_binds[bone] = glms_translate_make(glms_vec3_negate(bone_origin(bone)));
        if (bone == HIPS)
            continue;
        json_t *parent = nodes[bone_parent(bone)];
        if (!json_object_get(parent, "children"))
            json_object_set_new(parent, "children", json_array());
        json_array_append_new(json_object_get(parent, "children"), json_integer(bone));
    }
    glb_add(file, "skins",
            json_pack("{so si si}", "joints", joints, "skeleton", HIPS, "inverseBindMatrices",
                      add_floats(file, inverse_binds, BONE_COUNT, sizeof(mat4s), "MAT4")));
}

static json_t *add_attributes(glb *file, const skin_vertex *vertices, size_t count)
{
    int view = glb_view(file, vertices, count * sizeof *vertices, sizeof *vertices, GLB_VERTICES);
    int position = glb_accessor(file, view, offsetof(skin_vertex, position), count, "VEC3", GLB_FLOAT);
    int normal = glb_accessor(file, view, offsetof(skin_vertex, normal), count, "VEC3", GLB_FLOAT);
    int bones = glb_accessor(file, view, offsetof(skin_vertex, bones), count, "VEC4", GLB_UINT8);
    int weights = glb_accessor(file, view, offsetof(skin_vertex, weights), count, "VEC4", GLB_UINT8);
    vec3s low = vertices[0].position, high = low;
    for (size_t i = 1; i < count; i++) {
        low = glms_vec3_minv(low, vertices[i].position);
        high = glms_vec3_maxv(high, vertices[i].position);
    }
    glb_annotate(file, position, "min", json_vector(low));
    glb_annotate(file, position, "max", json_vector(high));
    glb_annotate(file, weights, "normalized", json_true());
    return json_pack("{si si si si}", "POSITION", position, "NORMAL", normal, "JOINTS_0", bones, "WEIGHTS_0", weights);
}

static int add_material(glb *file, int material)
{
    static const struct {
        const char *name;
        double red, green, blue, metallic, roughness;
    } looks[MATERIAL_COUNT] = {
        [SHELL] = {"Shell", 0.83, 0.74, 0.6, 0, 0.42}, [CORE] = {"Core", 0.035, 0.045, 0.06, 0.3, 0.45}};
    return glb_add(file, "materials",
                   json_pack("{ss s{s[ffff] sf sf}}", "name", looks[material].name, "pbrMetallicRoughness",
                             "baseColorFactor", looks[material].red, looks[material].green, looks[material].blue, 1.0,
                             "metallicFactor", looks[material].metallic, "roughnessFactor", looks[material].roughness));
}

static json_t *add_primitive(glb *file, int material)
{
    skin s = skin_build(material);
    json_t *attributes = add_attributes(file, (const void *)s.vertices->data, s.vertices->len / sizeof(skin_vertex));
    int view = glb_view(file, s.indices->data, s.indices->len, 0, GLB_INDICES);
    int indices = glb_accessor(file, view, 0, s.indices->len / sizeof(uint16_t), "SCALAR", GLB_UINT16);
    g_byte_array_unref(s.vertices);
    g_byte_array_unref(s.indices);
    return json_pack("{so si si}", "attributes", attributes, "indices", indices, "material",
                     add_material(file, material));
}

static void add_mesh(glb *file)
{
    json_t *primitives = json_array();
    for (int material = 0; material < MATERIAL_COUNT; material++)
        json_array_append_new(primitives, add_primitive(file, material));
    int mesh = glb_add(file, "meshes", json_pack("{ss so}", "name", "Mannequin", "primitives", primitives));
    int node = glb_add(file, "nodes", json_pack("{ss si si}", "name", "Mannequin", "mesh", mesh, "skin", 0));
    glb_add(file, "scenes", json_pack("{s[ii]}", "nodes", HIPS, node));
}

static void add_channel(json_t *animation, int bone, const char *path, int times, int values)
{
    json_t *samplers = json_object_get(animation, "samplers");
    json_array_append_new(
        json_object_get(animation, "channels"),
        json_pack("{si s{si ss}}", "sampler", (int)json_array_size(samplers), "target", "node", bone, "path", path));
    json_array_append_new(samplers, json_pack("{si si}", "input", times, "output", values));
}

static void add_clip(glb *file, const clip *c)
{
    size_t keys = (size_t)c->frames + 1; // The last key repeats the first.
    float *seconds = g_malloc0_n(keys, sizeof *seconds);
    vec3s *hips = g_malloc0_n(keys, sizeof *hips);
    versors *rotations = g_malloc0_n(keys * BONE_COUNT, sizeof *rotations);
    for (size_t k = 0; k < keys; k++) {
        float phase = (float)k / (float)c->frames;
        posture stance = c->sample(fmodf(phase, 1));
        pose p = pose_from_posture(&stance);
        seconds[k] = phase * c->seconds;
        hips[k] = p.hips;
        for (size_t bone = 0; bone < BONE_COUNT; bone++)
            rotations[bone * keys + k] = glms_quat_normalize(p.rotations[bone]);
    }

    int times = add_floats(file, seconds, keys, sizeof *seconds, "SCALAR");
    glb_annotate(file, times, "min", json_pack("[f]", 0.0));
    glb_annotate(file, times, "max", json_pack("[f]", (double)c->seconds));
    json_t *animation = json_pack("{ss s[] s[]}", "name", c->name, "channels", "samplers");
    add_channel(animation, HIPS, "translation", times, add_floats(file, hips, keys, sizeof *hips, "VEC3"));
    for (int bone = 0; bone < BONE_COUNT; bone++)
        add_channel(animation, bone, "rotation", times,
                    add_floats(file, rotations + (size_t)bone * keys, keys, sizeof *rotations, "VEC4"));
    glb_add(file, "animations", animation);
    g_free(seconds);
    g_free(hips);
    g_free(rotations);
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] == '-')
        stop(EXIT_BAD_INPUT, "usage: sinew-mannequin OUT.glb");
    glb file = {.binary = g_byte_array_new(),
                .root =
                    json_pack("{s{ss ss} si}", "asset", "version", "2.0", "generator", "sinew-mannequin", "scene", 0)};
    add_skeleton(&file);
    add_mesh(&file);
    for (int i = 0; i < CLIP_COUNT; i++)
        add_clip(&file, &clips[i]);
    glb_finish(&file, argv[1]);
    return EXIT_SUCCESS;
}
