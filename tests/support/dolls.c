#include "support/dolls.h"

#include "engines/sinew.h"

#include <string.h>

test_doll standing_doll(sn_point soles)
{
    test_doll doll = {0};
    memcpy(doll.bodies, bench_humanoid()->bodies, sizeof doll.bodies);
    sn_ragdoll_defaults(&doll.desc, sizeof doll.desc);
    doll.desc.transform.position = soles;
    return doll;
}

test_doll lying_doll(sn_point under)
{
    test_doll doll = standing_doll(at(under.x, under.y + 0.13, under.z + 1));
    doll.desc.transform.rotation = sn_quat_from_vector(sn_v3(-SN_PI / 2, 0, 0));
    return doll;
}

test_doll tumbling_doll(sn_point under, uint32_t *seed)
{
    sn_quat rotation = random_rotation(seed);
    test_doll doll = standing_doll(sn_point_add(under, sn_sub(sn_v3(0, 1.5f, 0), sn_rotate(rotation, sn_v3(0, 1, 0)))));
    doll.desc.transform.rotation = rotation;
    doll.desc.velocity = sn_mul(random_vector(seed, 2), sn_v3(1, 0, 1));
    return doll;
}

static void read_poses(const test_doll *doll, bench_pose poses[DOLL_PARTS])
{
    sn_transform pose[DOLL_PARTS];
    doll_get_pose(doll, pose);
    for (int i = 0; i < DOLL_PARTS; i++) {
        poses[i] = bench_sinew_pose(&doll->bodies[i], &pose[i]);
        assert_true(isfinite(bench_length(poses[i].center)));
    }
}

void doll_add(test_doll *doll, sn_world *world)
{
    sn_part_desc parts[DOLL_PARTS];
    bench_sinew_parts(&(bench_doll){DOLL_PARTS, doll->bodies, NULL}, parts);
    sn_ragdoll_desc desc = doll->desc;
    desc.parts = parts;
    desc.part_count = DOLL_PARTS;
    doll->world = world;
    assert_ok((doll->siblings_collide ? sn_ragdoll_create : bench_sinew_add_ragdoll)(world, &desc, &doll->id, NULL));

    // From here on the bodies serve to measure, so they take on the ragdoll's scale.
    for (bench_body *body = doll->bodies; body < doll->bodies + DOLL_PARTS; body++) {
        body->a = bench_scale(body->a, desc.scale);
        body->b = bench_scale(body->b, desc.scale);
        body->joint.anchor = bench_scale(body->joint.anchor, desc.scale);
        body->radius *= desc.scale;
    }
    read_poses(doll, doll->last);
}

sn_body_id doll_part(const test_doll *doll, uint32_t part)
{
    sn_body_id id = {0, 0};
    assert_ok(sn_ragdoll_get_part(doll->world, doll->id, part, &id, NULL));
    return id;
}

void doll_get_pose(const test_doll *doll, sn_transform pose[DOLL_PARTS])
{
    assert_ok(sn_ragdoll_get_pose(doll->world, doll->id, pose, DOLL_PARTS, 0, NULL));
}

void doll_bend(const test_doll *doll, uint32_t part, sn_vec3 turn)
{
    sn_transform pose[DOLL_PARTS];
    doll_get_pose(doll, pose);
    bench_vec anchor = doll->bodies[part].joint.anchor;
    sn_point pivot = sn_transform_point(&pose[part], sn_v3((float)anchor.x, (float)anchor.y, (float)anchor.z));
    sn_quat rotation = sn_quat_from_vector(sn_rotate(pose[part].rotation, turn));
    bool carried[DOLL_PARTS] = {false};
    for (uint32_t i = part; i < DOLL_PARTS; i++) {
        carried[i] = i == part || carried[doll->bodies[i].parent];
        if (carried[i])
            pose[i] = (sn_transform){sn_point_add(pivot, sn_rotate(rotation, sn_point_sub(pose[i].position, pivot))),
                                     sn_quat_mul(rotation, pose[i].rotation)};
    }
    assert_ok(sn_ragdoll_set_pose(doll->world, doll->id, pose, DOLL_PARTS, 0, NULL, NULL));
}

doll_errors doll_measure(test_doll *doll)
{
    const bench_doll model = {DOLL_PARTS, doll->bodies, NULL};
    bench_pose poses[DOLL_PARTS];
    bench_capsule capsules[DOLL_PARTS];
    read_poses(doll, poses);
    doll_errors worst = {0, 0, -INFINITY, -INFINITY, 0};
    for (uint32_t i = 0; i < DOLL_PARTS; i++) {
        const bench_body *body = &doll->bodies[i];
        capsules[i] = bench_posed_capsule(body, &poses[i]);
        worst.sink = fmax(worst.sink, body->radius - fmin(capsules[i].a.y, capsules[i].b.y));
        worst.speed = fmax(worst.speed, bench_distance(poses[i].center, doll->last[i].center) / FRAME);
        for (uint32_t j = 0; j < i; j++)
            if (bench_bodies_collide(&model, i, j))
                worst.overlap = fmax(worst.overlap, bench_capsule_overlap(&capsules[i], &capsules[j]));
        if (body->parent < 0)
            continue;
        const bench_pose *parent = &poses[body->parent];
        bench_vec on_parent = bench_body_point(&doll->bodies[body->parent], parent, body->joint.anchor);
        worst.gap = fmax(worst.gap, bench_distance(on_parent, bench_body_point(body, &poses[i], body->joint.anchor)));
        worst.limit = fmax(worst.limit, bench_limit_error(&body->joint, parent->rotation, poses[i].rotation));
    }
    memcpy(doll->last, poses, sizeof poses);
    return worst;
}

doll_errors doll_run(test_doll *doll, int frames)
{
    read_poses(doll, doll->last);
    doll_errors worst = {0, 0, -INFINITY, -INFINITY, 0};
    for (int i = 0; i < frames; i++) {
        run_frames(doll->world, 1);
        doll_errors now = doll_measure(doll);
        worst = (doll_errors){fmax(worst.gap, now.gap), fmax(worst.limit, now.limit), fmax(worst.sink, now.sink),
                              fmax(worst.overlap, now.overlap), fmax(worst.speed, now.speed)};
    }
    return worst;
}

double doll_distance(test_doll *doll, test_doll *twin, sn_point offset)
{
    read_poses(doll, doll->last);
    read_poses(twin, twin->last);
    double farthest = 0;
    for (int i = 0; i < DOLL_PARTS; i++) {
        bench_vec moved = bench_add(twin->last[i].center, bench_v(offset.x, offset.y, offset.z), 1);
        farthest = fmax(farthest, bench_distance(doll->last[i].center, moved));
    }
    return farthest;
}
