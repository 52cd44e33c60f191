#include "collision/geometry.h"

// Half the derivative of the squared distance from the box.
static float distance_slope(const sn_segment *segment, sn_vec3 half, float t)
{
    return sn_dot(sn_box_excess(half, sn_segment_at(segment, t)), segment->axis);
}

// The slope rises with t, and is linear between the places where the segment crosses the box's six planes. So those
// places bracket its zero, and one interpolation finds it.
float sn_segment_nearest_to_box(const sn_segment *segment, sn_vec3 half)
{
    float low = -segment->half_length, high = segment->half_length;
    float low_slope = distance_slope(segment, half, low), high_slope = distance_slope(segment, half, high);
    if (low_slope >= 0)
        return low;
    if (high_slope <= 0)
        return high;
    for (int plane = 0; plane < 6; plane++) {
        int axis = plane / 2;
        float rate = sn_component(segment->axis, axis), reach = sn_component(half, axis);
        if (rate == 0)
            continue;
        float t = ((plane % 2 ? reach : -reach) - sn_component(segment->center, axis)) / rate;
        if (t <= low || t >= high)
            continue;
        float slope = distance_slope(segment, half, t);
        if (slope < 0) {
            low = t;
            low_slope = slope;
        } else {
            high = t;
            high_slope = slope;
        }
    }
    return low + (high - low) * (low_slope / (low_slope - high_slope));
}

sn_range sn_clip_to_slab(sn_range span, float start, float rate, float half)
{
    if (rate == 0)
        return sn_abs(start) <= half ? span : (sn_range){1, -1};
    float first = (-half - start) / rate, second = (half - start) / rate;
    return (sn_range){sn_max(span.min, sn_min(first, second)), sn_min(span.max, sn_max(first, second))};
}

int sn_support_places(sn_range span, float nearest, float reach, float places[3])
{
    bool nearer_start = nearest - span.min < span.max - nearest;
    if (nearer_start && nearest < span.min + reach)
        span.min = nearest;
    else if (!nearer_start && nearest > span.max - reach)
        span.max = nearest;
    places[0] = span.min;
    places[1] = span.max;
    places[2] = nearest;
    return 1 + (span.max > span.min) + (nearest > span.min && nearest < span.max);
}

static void crop_axis(float *half, float *center, float radius)
{
    float beyond = sn_abs(*center) - *half, cropped = sn_max(-beyond, 0) + 2 * radius;
    if (cropped < *half) {
        *half = cropped;
        *center = sn_sign_of(*center) * (cropped + beyond);
    }
}

void sn_crop_box(sn_vec3 *half, sn_vec3 *center, float radius)
{
    crop_axis(&half->x, &center->x, radius);
    crop_axis(&half->y, &center->y, radius);
    crop_axis(&half->z, &center->z, radius);
}

void sn_box_face(const sn_mat3 *axes, sn_vec3 half, sn_vec3 direction, sn_vec3 corners[4])
{
    sn_vec3 local = sn_mat3_apply_transposed(axes, direction);
    int face = sn_greatest_axis(sn_abs3(local));
    sn_vec3 arms[3] = {sn_scale(axes->x, half.x), sn_scale(axes->y, half.y), sn_scale(axes->z, half.z)};
    sn_vec3 middle = sn_scale(arms[face], sn_sign_of(sn_component(local, face)));
    sn_vec3 u = arms[(face + 1) % 3], v = arms[(face + 2) % 3];
    corners[0] = sn_add(middle, sn_add(u, v));
    corners[1] = sn_add(middle, sn_sub(v, u));
    corners[2] = sn_sub(middle, sn_add(u, v));
    corners[3] = sn_sub(middle, sn_sub(v, u));
}
