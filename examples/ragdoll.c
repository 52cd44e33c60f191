// Makes a ragdoll from nothing but a skeleton, shoves it, and prints its height as it falls.
#include <sinew/sinew.h>
#include <stdio.h>

int main(void)
{
    // Hips, chest and head; two arms; two legs.
    enum { BONES = 15 };
    const int32_t parents[BONES] = {-1, 0, 1, 1, 3, 4, 1, 6, 7, 0, 9, 10, 0, 12, 13};
    const float x[BONES] = {0, 0, 0, .2f, .48f, .74f, -.2f, -.48f, -.74f, .1f, .1f, .1f, -.1f, -.1f, -.1f};
    const float y[BONES] = {1,     1.25f, 1.55f, 1.45f, 1.45f, 1.45f, 1.45f, 1.45f,
                            1.45f, .95f,  .52f,  .1f,   .95f,  .52f,  .1f};
    sn_mat4 rest[BONES];
    for (int i = 0; i < BONES; i++)
        rest[i] = (sn_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x[i], y[i], 0, 1}};

    sn_rig_desc skeleton;
    sn_rig_defaults(&skeleton, sizeof skeleton);
    skeleton.parents = (sn_array){.items = parents, .count = BONES};
    skeleton.rest_pose = (sn_array){.items = rest, .count = BONES};

    sn_error error;
    sn_world *world = NULL;
    sn_rig *rig = NULL;
    sn_character *character = NULL;
    bool failed = sn_world_create(NULL, &world, &error) || sn_rig_create(&skeleton, &rig, &error);

    sn_character_desc desc;
    sn_character_defaults(&desc, sizeof desc);
    desc.rig = rig;
    failed = failed || sn_character_create(world, &desc, &character, &error) ||
             sn_character_set_mode(character, SN_MODE_RAGDOLL, 0, &error) ||
             sn_character_apply_impulse(character, 1, (sn_vec3){0, 0, -60}, (sn_point){0, 1.3, 0}, &error);

    for (int frame = 1; frame <= 180 && !failed; frame++) {
        sn_mat4 pose[BONES]; // What a game would draw.
        failed = sn_world_advance(world, 1.0 / 60, NULL, &error) ||
                 sn_character_get_pose(character, NULL, pose, BONES, 0, &error);
        if (!failed && frame % 30 == 0)
            printf("%.1f s: the head is at %.2f m\n", frame / 60.0, pose[2].m[13]);
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    sn_character_destroy(character);
    sn_rig_destroy(rig);
    sn_world_destroy(world);
    return failed;
}
