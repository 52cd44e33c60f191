// Ray casts.
#include "base/float_mode.h"
#include "collision/ray.h"
#include "dynamics/world.h"

#include <sinew/query.h>

typedef struct ray_cast {
    const sn_world *world;
    sn_ray_desc ray; // With a unit direction, and cut short at each hit.
    sn_ray_hit hit;
} ray_cast;

void sn_ray_defaults(sn_ray_desc *desc, size_t size)
{
    sn_ray_desc defaults = {.mask = UINT32_MAX, .direction = {0, -1, 0}, .length = 1000};
    sn_struct_defaults(desc, size, &defaults, sizeof defaults);
}

static sn_point point_along(const sn_ray_desc *ray, double distance)
{
    return (sn_point){ray->origin.x + distance * ray->direction.x, ray->origin.y + distance * ray->direction.y,
                      ray->origin.z + distance * ray->direction.z};
}

static void cast_at_ground(ray_cast *cast)
{
    const sn_world_settings *settings = &cast->world->settings;
    double height = cast->ray.origin.y - settings->ground_height;
    if (!settings->ground || !(cast->ray.mask & SN_DEFAULT_FILTER.layers) || height < 0 || cast->ray.direction.y >= 0)
        return;
    double distance = height / -cast->ray.direction.y;
    if (distance <= cast->ray.length) {
        cast->hit = (sn_ray_hit){
            .hit = true, .distance = (float)distance, .point = point_along(&cast->ray, distance), .normal = {0, 1, 0}};
        cast->ray.length = cast->hit.distance;
    }
}

static float cast_at_tree(void *context, uint32_t index)
{
    ray_cast *cast = context;
    sn_ray_desc *ray = &cast->ray;
    const sn_tree *tree = cast->world->trees.items[index];
    if (tree->ragdoll.generation != 0 && tree->ragdoll.slot == ray->ignore.slot &&
        tree->ragdoll.generation == ray->ignore.generation)
        return ray->length;

    // Floats would blur a small body that is far off, so the ray is taken up from just before the tree.
    float span = sn_length(sn_point_sub(tree->bounds.max, tree->bounds.min));
    float skipped = sn_max(0, sn_dot(sn_point_sub(tree->origin, ray->origin), ray->direction) - 1.01f * span);
    sn_point start = point_along(ray, skipped);
    for (uint32_t i = 0; i < tree->count; i++) {
        sn_placed_solid solid = sn_tree_solid(tree, i, start);
        float distance;
        sn_vec3 normal;
        if (!(tree->colliders[i].filter.layers & ray->mask) ||
            !sn_ray_hits_solid(&solid, sn_v3(0, 0, 0), ray->direction, ray->length - skipped, &distance, &normal))
            continue;
        cast->hit = (sn_ray_hit){.hit = true,
                                 .body = tree->parts[i].id,
                                 .ragdoll = tree->ragdoll,
                                 .part = i,
                                 .distance = skipped + distance,
                                 .point = point_along(ray, (double)skipped + distance),
                                 .normal = normal};
        ray->length = cast->hit.distance;
    }
    return ray->length;
}

static sn_result cast_ray(sn_world *world, const sn_ray_desc *desc, sn_ray_hit *hit, sn_error *error)
{
    SN_REQUIRE(world, error);
    ray_cast cast = {.world = world};
    sn_ray_desc *ray = &cast.ray;
    sn_ray_defaults(ray, sizeof *ray);
    SN_TRY(sn_struct_read("ray", desc, ray, sizeof *ray, SN_SIZE_THROUGH(sn_ray_desc, ignore), error));
    SN_TRY(sn_check_point("origin", ray->origin, error));
    SN_TRY(sn_check_number("the length of direction", sn_length(ray->direction), 1e-12, 1e12, "", error));
    SN_TRY(sn_check_number("length", ray->length, 0, SN_MAX_COORDINATE, " m", error));
    if ((world->resting_stale || world->moving_stale) && !sn_world_refresh_bounds(world, 0))
        return SN_FAIL_MEMORY(error);

    ray->direction = sn_normalize_or(ray->direction, ray->direction);
    cast_at_ground(&cast);
    sn_bounds_tree_cast(&world->resting, ray->origin, ray->direction, ray->length, cast_at_tree, &cast);
    sn_bounds_tree_cast(&world->moving, ray->origin, ray->direction, ray->length, cast_at_tree, &cast);
    return sn_struct_write("hit", hit, &cast.hit, sizeof cast.hit, SN_SIZE_THROUGH(sn_ray_hit, normal), error);
}

sn_result sn_world_cast_ray(sn_world *world, const sn_ray_desc *ray, sn_ray_hit *hit, sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(cast_ray(world, ray, hit, error));
}
