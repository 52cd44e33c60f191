// Poses, from the skeleton to the bodies and back.
#include "support/figures.h"

#include <string.h>

// Gives every bone a random turn, and with `freely` also moves and scales it, as some clips do.
static void pose_at_random(const figure *f, uint32_t *seed, bool freely, sn_mat4 *pose)
{
    memcpy(pose, f->rest, f->count * sizeof *pose);
    for (uint32_t i = 0; i < f->count; i++)
        figure_turn(f, pose, f->labels[i], random_vector(seed, 1.5f));
    for (uint32_t i = 0; freely && i < f->count; i++) {
        sn_vec3 scale = sn_add(sn_v3(1, 1, 1), random_vector(seed, 0.5f));
        for (size_t k = 0; k < 3; k++) {
            pose[i].m[k] *= scale.x;
            pose[i].m[4 + k] *= scale.y;
            pose[i].m[8 + k] *= scale.z;
            pose[i].m[12 + k] += random_between(seed, -0.05f, 0.05f);
        }
    }
}

static void scale_bones(figure *f, sn_vec3 scale)
{
    for (uint32_t i = 0; i < f->count; i++)
        for (size_t k = 0; k < 12; k++)
            f->rest[i].m[k] *= k < 4 ? scale.x : k < 8 ? scale.y : scale.z;
}

static void a_pose_written_to_bodies_reads_back_as_it_was(void **state)
{
    (void)state;
    const sn_vec3 bone_scales[] = {{1, 1, 1},  {0.01f, 0.01f, 0.01f}, {100, 100, 100},
                                   {-1, 1, 1}, {2, 0.5f, 1},          {1, 0, 1}};
    uint32_t seed = 3;
    for (size_t i = 0; i < 24; i++) {
        figure *f = figure_person(0.4f);
        scale_bones(f, bone_scales[i % 6]);
        sn_rig_desc desc = figure_desc(f);
        sn_rig *rig = rig_from(&desc);
        sn_mat4 written[FIGURE_BONES], read[FIGURE_BONES];
        pose_at_random(f, &seed, i >= 12, written);
        sn_placed_pose pose = {{{5000, 3, -5000}, random_rotation(&seed)}, 1.5f, {written, f->count, 0}};

        sn_world *world = NULL;
        assert_ok(sn_world_create(NULL, &world, NULL));
        sn_ragdoll_desc ragdoll;
        sn_ragdoll_defaults(&ragdoll, sizeof ragdoll);
        ragdoll.parts = info_of(rig).parts;
        uint32_t count = ragdoll.part_count = info_of(rig).part_count;
        ragdoll.scale = pose.scale;
        sn_ragdoll_id id;
        sn_transform in[FIGURE_BONES], out[FIGURE_BONES];
        assert_ok(sn_ragdoll_create(world, &ragdoll, &id, NULL));
        assert_ok(sn_rig_pose_to_parts(rig, &pose, in, count, 0, NULL));
        assert_ok(sn_ragdoll_set_pose(world, id, in, count, 0, NULL, NULL));
        assert_ok(sn_ragdoll_get_pose(world, id, out, count, 0, NULL));
        assert_ok(sn_rig_pose_from_parts(rig, &pose, (sn_array){out, count, 0}, read, f->count, 0, NULL));

        assert_below(largest_shift(written, read, f->count) * pose.scale, 1e-5);
        assert_below(largest_angle(written, read, f->count), 0.01);
        sn_world_destroy(world);
        sn_rig_destroy(rig);
        test_free(f);
    }
}

static void a_part_takes_its_rest_skin_to_where_its_bone_does(void **state)
{
    (void)state;
    figure *f = figure_person(0);
    scale_bones(f, sn_v3(-0.01f, 0.02f, 0.01f));
    sn_rig_desc desc = figure_desc(f);
    sn_rig *rig = rig_from(&desc);
    sn_mat4 bones[FIGURE_BONES];
    memcpy(bones, f->rest, sizeof bones);
    figure_turn(f, bones, "forearm.L", sn_v3(0, -SN_PI / 2, 0));
    sn_placed_pose pose = {{{10, 0, 0}, sn_quat_identity()}, 2, {bones, f->count, 0}};
    sn_transform parts[FIGURE_BONES];
    assert_ok(sn_rig_pose_to_parts(rig, &pose, parts, info_of(rig).part_count, 0, NULL));
    const sn_transform *forearm = &parts[part_of(f, rig, "forearm.L") - info_of(rig).parts];
    sn_point wrist = sn_transform_point(forearm, sn_scale(sn_v3(0.74f, 1.45f, 0), 2));
    assert_below(sn_length(sn_point_sub(wrist, (sn_point){10.96, 2.9, 0.52})), 1e-5);
    sn_rig_destroy(rig);
    test_free(f);
}

static void bones_without_a_body_keep_their_local_pose_when_the_parts_move(void **state)
{
    (void)state;
    figure *f = figure_person(0);
    sn_rig_desc desc = figure_desc(f);
    sn_rig *rig = rig_from(&desc);
    sn_mat4 before[FIGURE_BONES], after[FIGURE_BONES], read[FIGURE_BONES];
    figure_run(f, 0.3, before);
    memcpy(after, before, sizeof after);
    figure_turn(f, after, "hand.L", sn_v3(1, 0.5f, 0));
    figure_turn(f, after, "hips", sn_v3(0, 1, 2));
    sn_placed_pose pose = {{{0, 0, 0}, sn_quat_identity()}, 1, {after, f->count, 0}};
    sn_transform parts[FIGURE_BONES];
    uint32_t count = info_of(rig).part_count;
    assert_ok(sn_rig_pose_to_parts(rig, &pose, parts, count, 0, NULL));
    pose.bones.items = before;
    assert_ok(sn_rig_pose_from_parts(rig, &pose, (sn_array){parts, count, 0}, read, f->count, 0, NULL));
    assert_below(largest_shift(after, read, f->count), 1e-5);
    assert_below(largest_angle(after, read, f->count), 0.01);
    assert_int_equal(sn_rig_pose_to_parts(rig, &pose, parts, count - 1, 0, NULL), SN_ERROR_ARGUMENT);
    sn_rig_destroy(rig);
    test_free(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_written_to_bodies_reads_back_as_it_was),
        cmocka_unit_test(a_part_takes_its_rest_skin_to_where_its_bone_does),
        cmocka_unit_test(bones_without_a_body_keep_their_local_pose_when_the_parts_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
