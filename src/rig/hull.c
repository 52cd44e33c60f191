#include "rig/hull.h"

// Skin in the ground shows more than skin a little above it.
#define OUTSIDE_WEIGHT 3.0f
enum { CAPSULE_ROUNDS = 80 };

void sn_hull_start(sn_hull *hull, sn_vec3 origin, const sn_mat3 *axes)
{
    hull->origin = origin;
    hull->axes = *axes;
    hull->count = 0;
    int count = 0;
    for (int i = 0; i < 125; i++) {
        int x = i % 5 - 2, y = i / 5 % 5 - 2, z = i / 25 - 2;
        if (x * x == 4 || y * y == 4 || z * z == 4)
            hull->directions[count++] =
                sn_normalize_or(sn_mat3_apply(axes, sn_v3((float)x, (float)y, (float)z)), axes->x);
    }
}

void sn_hull_add(sn_hull *hull, sn_vec3 point)
{
    sn_vec3 offset = sn_sub(point, hull->origin);
    for (int i = 0; i < SN_HULL_DIRECTIONS; i++) {
        float reach = sn_dot(offset, hull->directions[i]);
        if (reach > hull->reach[i] || hull->count == 0) {
            hull->reach[i] = reach;
            hull->points[i] = offset;
        }
    }
    hull->count++;
}

float sn_shape_reach(const sn_shape *shape, sn_vec3 origin, sn_vec3 direction)
{
    float reach = sn_dot(sn_sub(shape->a, origin), direction);
    if (shape->type == SN_SHAPE_BOX)
        return reach + 0.5f * sn_dot(sn_abs3(sn_unrotate(shape->rotation, direction)), shape->size);
    if (shape->type == SN_SHAPE_CAPSULE)
        reach = sn_max(reach, sn_dot(sn_sub(shape->b, origin), direction));
    return reach + shape->radius;
}

float sn_hull_misfit(const sn_hull *hull, const sn_shape *shape)
{
    float sum = 0;
    for (int i = 0; i < SN_HULL_DIRECTIONS; i++) {
        float gap = hull->reach[i] - sn_shape_reach(shape, hull->origin, hull->directions[i]);
        sum += (gap > 0 ? OUTSIDE_WEIGHT : 1) * gap * gap;
    }
    return sum / SN_HULL_DIRECTIONS;
}

float sn_hull_clearance(const sn_hull *hull, const sn_shape *round)
{
    sn_vec3 axis = round->type == SN_SHAPE_CAPSULE ? sn_sub(round->b, round->a) : sn_v3(0, 0, 0);
    float most = 0;
    for (int i = 0; i < SN_HULL_DIRECTIONS; i++)
        if (sn_abs(sn_dot(axis, hull->directions[i])) < 0.7f * round->radius)
            most = sn_max(most, sn_shape_reach(round, hull->origin, hull->directions[i]) - hull->reach[i]);
    return most;
}

// The points' bounds along `axes`: their middle from the hull's origin, and their sides.
static void bound(const sn_hull *hull, const sn_mat3 *axes, sn_vec3 *middle, sn_vec3 *sides)
{
    sn_vec3 low = sn_mat3_apply_transposed(axes, hull->points[0]), high = low;
    for (int i = 1; i < SN_HULL_DIRECTIONS; i++) {
        sn_vec3 point = sn_mat3_apply_transposed(axes, hull->points[i]);
        low = sn_min3(low, point);
        high = sn_max3(high, point);
    }
    *middle = sn_mat3_apply(axes, sn_lerp(low, high, 0.5f));
    *sides = sn_sub(high, low);
}

// Least squares, by descent: each end answers for the directions in which it is outermost, and the radius for all.
// A capsule lies on its side, so the directions across it count most.
static void refine_capsule(const sn_hull *hull, sn_vec3 ends[2], float *radius, float least_radius)
{
    sn_vec3 pulls[2] = {{0, 0, 0}, {0, 0, 0}};
    sn_vec3 axis = sn_normalize_or(sn_sub(ends[1], ends[0]), hull->axes.x);
    float swell = 0, total = 0;
    for (int i = 0; i < SN_HULL_DIRECTIONS; i++) {
        sn_vec3 direction = hull->directions[i];
        float along = sn_dot(axis, direction);
        float gap = hull->reach[i] - sn_dot(ends[along > 0], direction) - *radius;
        float weight = (gap > 0 ? OUTSIDE_WEIGHT : 1) * (1.2f - sn_abs(along));
        float share = sn_clamp(0.5f + 5 * along, 0, 1);
        pulls[0] = sn_add_scaled(pulls[0], direction, weight * gap * (1 - share));
        pulls[1] = sn_add_scaled(pulls[1], direction, weight * gap * share);
        swell += weight * gap;
        total += weight;
    }
    for (int i = 0; i < 2; i++)
        ends[i] = sn_add_scaled(ends[i], pulls[i], 2.5f / total);
    *radius = sn_max(*radius + 0.7f * swell / total, least_radius);
}

sn_shape sn_hull_capsule(const sn_hull *hull, float least_radius)
{
    sn_vec3 middle, sides;
    bound(hull, &hull->axes, &middle, &sides);
    float longest = sn_max(sides.x, sn_max(sides.y, sides.z));
    sn_vec3 axis = sides.x >= longest ? hull->axes.x : sides.y >= longest ? hull->axes.y : hull->axes.z;
    float radius = (sides.x + sides.y + sides.z - longest) / 4, half = sn_max(longest / 2 - radius, 0.1f * radius);
    sn_vec3 ends[2] = {sn_add_scaled(middle, axis, -half), sn_add_scaled(middle, axis, half)};
    for (int round = 0; round < CAPSULE_ROUNDS; round++)
        refine_capsule(hull, ends, &radius, least_radius);
    sn_vec3 a = sn_add(hull->origin, ends[0]), b = sn_add(hull->origin, ends[1]);
    if (sn_distance(a, b) < 0.2f * radius)
        return sn_shape_sphere(sn_lerp(a, b, 0.5f), radius + sn_distance(a, b) / 4);
    return sn_shape_capsule(a, b, radius);
}

static sn_shape box_around(const sn_hull *hull, sn_quat rotation, float least_radius)
{
    sn_mat3 axes = sn_mat3_from_quat(rotation);
    sn_vec3 middle, sides;
    bound(hull, &axes, &middle, &sides);
    sn_shape box = sn_shape_box(sn_add(hull->origin, middle), sn_max3(sides, sn_scale(sn_v3(2, 2, 2), least_radius)));
    box.rotation = rotation;
    return box;
}

sn_shape sn_hull_box(const sn_hull *hull, float least_radius, bool may_turn)
{
    static const sn_vec3 turns[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    sn_shape best = box_around(hull, sn_quat_normalize(sn_quat_from_mat3(&hull->axes)), least_radius);
    float least = sn_hull_misfit(hull, &best), angle = 0.5f;
    for (int round = 0; may_turn && round < 6; round++) {
        for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
            sn_quat turned = sn_quat_mul(best.rotation, sn_quat_from_vector(sn_scale(turns[i], angle)));
            sn_shape box = box_around(hull, sn_quat_normalize(turned), least_radius);
            float misfit = sn_hull_misfit(hull, &box);
            if (misfit < 0.9f * least) {
                best = box;
                least = misfit;
            }
        }
        angle *= 0.6f;
    }
    return best;
}
