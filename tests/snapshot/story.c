#include "story.h"

#include "base/codec.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BODIES = 512, PIN_SLOTS = 4, PIN_GENERATIONS = 8 };

static uint32_t pick(uint32_t *seed, uint32_t count)
{
    return (uint32_t)random_between(seed, 0, 65536) % count;
}

static sn_point somewhere(uint32_t *seed)
{
    return sn_point_add(at(0, 1.2, 0), random_vector(seed, 1));
}

void story_begin(sn_world *world)
{
    add_box(world, SN_MOTION_STATIC, at(1, 0.1, 1), sn_v3(1, 0.2f, 1));
    sn_body_id crate = add_box(world, SN_MOTION_DYNAMIC, at(0, 0.2, 1.5), sn_v3(0.4f, 0.4f, 0.4f));
    for (int k = 0; k < 6; k++)
        add_box(world, SN_MOTION_DYNAMIC, at(5 + k, 0.2, 0), sn_v3(0.4f, 0.4f, 0.4f));
    run_frames(world, 60);
    uint32_t seed = 5;
    test_doll lower = lying_doll(at(0, 0, 0)), upper = tumbling_doll(at(0, 0, 0), &seed);
    lower.desc.name = "lower";
    doll_add(&lower, world);
    doll_add(&upper, world);
    pin_to_world(world, doll_part(&upper, HAND_L), body_info(world, doll_part(&upper, HAND_L)).center);
    assert_ok(sn_body_set_collision(world, crate, doll_part(&lower, HEAD), false, NULL));
    sn_body_id lift = add_box(world, SN_MOTION_KINEMATIC, at(-1.5, 0.2, 0), sn_v3(0.4f, 0.4f, 1));
    assert_ok(sn_body_set_target(world, lift, &(sn_transform){{0, 0.2, 0}, {0, 1, 0, 2}}, 3, NULL));
}

// In the functions below, a call that does not suit its object is refused, and that is a part of the story too.

static void change_body(sn_world *world, sn_body_id id, sn_body_id other, uint32_t *seed)
{
    sn_body_info info = body_info(world, id);
    sn_transform place = {somewhere(seed), random_rotation(seed)};
    info.shape.radius *= 1.05f;
    info.joint.twist.max *= 0.9f;
    info.surface.friction *= 0.8f;
    switch (pick(seed, 12)) {
    case 0:
        sn_body_destroy(world, id, NULL);
        break;
    case 1:
        sn_body_set_shape(world, id, &info.shape, NULL);
        break;
    case 2:
        sn_body_set_mass(world, id, 1.2f * info.mass, NULL);
        break;
    case 3:
        sn_body_set_surface(world, id, &info.surface, NULL);
        break;
    case 4:
        sn_body_set_filter(world, id, (sn_filter){2, 1}, NULL);
        break;
    case 5:
        sn_body_set_joint(world, id, &info.joint, NULL);
        break;
    case 6:
        sn_body_set_collision(world, id, other, pick(seed, 4) == 0, NULL);
        break;
    case 7:
        sn_body_apply_impulse(world, id, random_vector(seed, 3), info.center, NULL);
        break;
    case 8:
        sn_body_set_motion(world, id, (sn_motion)pick(seed, 3), NULL);
        break;
    case 9:
        sn_body_set_transform(world, id, &place, NULL);
        break;
    case 10:
        sn_body_set_velocity(world, id, &(sn_velocity){{0, 1, 0}, {1, 0, 0}}, NULL);
        break;
    default:
        sn_body_set_target(world, id, &place, world_info(world).time + 2, NULL);
    }
}

static void change_ragdoll(sn_world *world, sn_ragdoll_id id, uint32_t *seed)
{
    sn_transform pose[DOLL_PARTS];
    if (sn_ragdoll_get_pose(world, id, pose, DOLL_PARTS, 0, NULL) != SN_OK)
        return;
    pose[HEAD].position.y += 0.01;
    switch (pick(seed, 9)) {
    case 0:
        sn_ragdoll_destroy(world, id, NULL);
        break;
    case 1:
        sn_ragdoll_set_pose(world, id, pose, DOLL_PARTS, 0, NULL, NULL);
        break;
    case 2:
        sn_ragdoll_set_target(world, id, pose, DOLL_PARTS, 0, world_info(world).time + 0.2, NULL);
        break;
    case 3:
        sn_ragdoll_translate(world, id, at(0.1, 0.1, 0), NULL);
        break;
    case 4:
        sn_ragdoll_add_velocity(world, id, random_vector(seed, 1), NULL);
        break;
    case 5:
        sn_ragdoll_set_scale(world, id, random_between(seed, 0.9f, 1.1f), NULL);
        break;
    case 6:
        sn_ragdoll_set_self_collision(world, id, pick(seed, 2), NULL);
        break;
    default:
        sn_ragdoll_set_motion(world, id, (sn_motion)pick(seed, 2), NULL);
    }
}

static void change_pins(sn_world *world, sn_body_id body, sn_body_id other, uint32_t *seed)
{
    sn_pin_desc desc;
    sn_pin_defaults(&desc, sizeof desc);
    desc.body = body;
    desc.other = pick(seed, 2) ? other : (sn_body_id){0, 0};
    desc.point = body_info(world, body).center;
    desc.max_force = pick(seed, 2) ? 300 : desc.max_force;
    uint32_t choice = pick(seed, 3), slot = pick(seed, PIN_SLOTS);
    sn_pin_id id;
    if (choice == 0 && point_distance(desc.point, body_info(world, other).center) < 2)
        sn_pin_create(world, &desc, &id, NULL);
    for (id = (sn_pin_id){slot, 1}; choice > 0 && id.generation <= PIN_GENERATIONS; id.generation++) {
        if (choice == 1)
            sn_pin_destroy(world, id, NULL);
        else
            sn_pin_set_target(world, id, desc.point, world_info(world).time + 3, NULL);
    }
}

static void change_world(sn_world *world, uint32_t *seed)
{
    test_doll doll = tumbling_doll(at(0, 0.5, 0), seed);
    uint32_t choice = pick(seed, 8);
    if (choice == 0)
        set_setting(world, quality, random_between(seed, 0.5f, 1));
    else if (choice < 4 && world_info(world).ragdoll_count < 3)
        doll_add(&doll, world);
    else
        add_body(world, ball_desc(somewhere(seed), 0.15f));
}

static uint32_t list_bodies(const sn_world *world, sn_body_id ids[MOST_BODIES])
{
    uint32_t count;
    assert_ok(sn_world_list_bodies(world, ids, MOST_BODIES, &count, NULL));
    assert_in_range(count, 1, MOST_BODIES);
    return count;
}

void story_play(sn_world *world, uint32_t seed)
{
    seed *= 2654435761u;
    sn_body_id ids[MOST_BODIES];
    uint32_t count = list_bodies(world, ids);
    sn_body_id body = ids[pick(&seed, count)], other = ids[pick(&seed, count)];
    switch (pick(&seed, 7)) {
    case 0:
        change_world(world, &seed);
        break;
    case 1:
        change_ragdoll(world, body_info(world, body).ragdoll, &seed);
        break;
    case 2:
        change_pins(world, body, other, &seed);
        break;
    case 3:
        change_body(world, ids[pick(&seed, count < 8 ? count : 8)], other, &seed);
        break; // The props.
    case 4:
        change_body(world, body, other, &seed);
        break;
    default:
        break;
    }
    assert_ok(sn_world_advance(world, random_between(&seed, 0.005f, 0.03f), NULL, NULL));
}

static uint64_t add_to(uint64_t hash, const void *data, size_t size)
{
    for (size_t k = 0; k < size; k++)
        hash = (hash ^ ((const unsigned char *)data)[k]) * 0x100000001b3u;
    return hash;
}

#define ADD(field) (hash = add_to(hash, &(field), sizeof(field)))

uint64_t fingerprint(sn_world *world)
{
    sn_body_id ids[MOST_BODIES];
    sn_world_info whole = world_info(world);
    uint64_t hash = whole.contact_count;
    ADD(whole.time);
    for (uint32_t k = list_bodies(world, ids); k-- > 0;) {
        sn_body_info info = body_info(world, ids[k]);
        sn_ray_desc ray;
        sn_ray_defaults(&ray, sizeof ray);
        ray.origin = sn_point_add(info.center, sn_v3(0, 2, 0));
        sn_ray_hit hit = {.size = sizeof hit};
        assert_ok(sn_world_cast_ray(world, &ray, &hit, NULL));
        ADD(hit.distance), ADD(ids[k]), ADD(info.ragdoll), ADD(info.transform), ADD(info.velocity), ADD(info.shape);
        ADD(info.mass), ADD(info.surface), ADD(info.filter), ADD(info.motion), ADD(info.asleep);
        hash = add_to(hash, info.name, strlen(info.name));
    }
    for (uint32_t k = 0; k < PIN_SLOTS * PIN_GENERATIONS; k++) {
        sn_pin_info info = {.size = sizeof info};
        if (sn_pin_get_info(world, (sn_pin_id){k % PIN_SLOTS, 1 + k / PIN_SLOTS}, &info, NULL) == SN_OK)
            ADD(k), ADD(info.body), ADD(info.other_point), ADD(info.force);
    }
    return hash;
}

static void *spend(void *context, size_t bytes)
{
    budget *memory = context;
    if (memory->left == 0)
        return NULL;
    memory->left--;
    memory->live++;
    return malloc(bytes);
}

static void give_back(void *context, void *block)
{
    ((budget *)context)->live--;
    free(block);
}

sn_world *new_world_on(budget *memory)
{
    sn_world_desc desc;
    sn_world_defaults(&desc, sizeof desc);
    desc.allocator = (sn_allocator){spend, give_back, memory};
    sn_world *world;
    assert_ok(sn_world_create(&desc, &world, NULL));
    return world;
}

sn_snapshot *take_snapshot(sn_world *world)
{
    sn_snapshot *snapshot;
    assert_ok(sn_snapshot_create(world, &snapshot, NULL));
    assert_ok(sn_snapshot_save(snapshot, NULL));
    return snapshot;
}

stored write_world(const sn_world *world)
{
    size_t size;
    assert_ok(sn_world_write(world, NULL, 0, &size, NULL));
    stored data = {malloc(size), 0};
    assert_ok(sn_world_write(world, data.bytes, size, &data.size, NULL));
    return data;
}

void reseal(stored data)
{
    uint64_t size = data.size;
    memcpy(data.bytes + 12, &size, sizeof size);
    sn_codec codec = {.mode = SN_CODEC_HASH};
    sn_code_bytes(&codec, data.bytes, data.size - 8);
    uint64_t checksum = sn_codec_hash(&codec);
    memcpy(data.bytes + data.size - 8, &checksum, sizeof checksum);
}
