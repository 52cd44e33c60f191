// A capsule against a box. Distances and normals are found in the box's frame. Positions are measured from the
// capsule, so they keep their precision beside a box of any size.
#include "collision/pairs.h"

// A segment within this share of the radius from the box gives no direction, and counts as touching it.
static const float TOUCHING = 1e-3f;

typedef struct capsule_box {
    sn_segment segment; ///< In the box's frame.
    sn_segment placed;  ///< In the caller's.
    sn_mat3 box_axes;
    sn_vec3 half;
    float radius, margin;
    sn_manifold_point *points;
    uint32_t count;
} capsule_box;

static inline void add_contact(capsule_box *pair, float t, sn_vec3 normal, float distance)
{
    if (distance - pair->radius < pair->margin)
        pair->points[pair->count++] = sn_ball_contact(sn_segment_at(&pair->placed, t), pair->radius,
                                                      sn_mat3_apply(&pair->box_axes, normal), distance);
}

// Both ends of a span, against the plane of the face on the segment's side.
static inline void add_face_contacts(capsule_box *pair, int face, sn_range span)
{
    float center = sn_component(pair->segment.center, face), side = sn_sign_of(center);
    float height = sn_abs(center) - sn_component(pair->half, face);
    float rise = side * sn_component(pair->segment.axis, face);
    sn_vec3 normal = sn_along_axis(face, side);
    add_contact(pair, span.min, normal, height + rise * span.min);
    if (span.max > span.min)
        add_contact(pair, span.max, normal, height + rise * span.max);
}

// The ball at t, which is outside the box, against the box's nearest point.
static void add_nearest_contact(capsule_box *pair, float t)
{
    sn_vec3 excess = sn_box_excess(pair->half, sn_segment_at(&pair->segment, t));
    float distance = sn_length(excess);
    if (distance > 0)
        add_contact(pair, t, sn_scale(excess, 1 / distance), distance);
}

static sn_range whole_span(const capsule_box *pair)
{
    return (sn_range){-pair->segment.half_length, pair->segment.half_length};
}

static sn_range clip_on_axis(const capsule_box *pair, sn_range span, int axis, float slack)
{
    return sn_clip_to_slab(span, sn_component(pair->segment.center, axis), sn_component(pair->segment.axis, axis),
                           sn_component(pair->half, axis) + slack);
}

static sn_range span_over_face(const capsule_box *pair, int face, float slack)
{
    return clip_on_axis(pair, clip_on_axis(pair, whole_span(pair), (face + 1) % 3, slack), (face + 2) % 3, slack);
}

static bool is_near_span(sn_range span, float t, float reach)
{
    return span.min <= span.max && t >= span.min - reach && t <= span.max + reach;
}

// The segment is clear of the box. It can come to lie on the face or the edge that it is nearest to, so the ends of
// its span over that are contacts too.
static void collide_outside(capsule_box *pair, float nearest, sn_vec3 excess)
{
    float reach = SN_SAME_PLACE * pair->radius;
    sn_range span = span_over_face(pair, sn_greatest_axis(sn_abs3(excess)), 0);
    if (!is_near_span(span, nearest, reach))
        span = clip_on_axis(pair, whole_span(pair), sn_greatest_axis(sn_neg(sn_abs3(excess))), 0);
    if (!is_near_span(span, nearest, reach)) {
        add_nearest_contact(pair, nearest);
        return;
    }
    float places[3];
    int count = sn_support_places(span, nearest, reach, places);
    for (int i = 0; i < count; i++)
        add_nearest_contact(pair, places[i]);
}

// The segment meets the box. The shortest way out is through a face, or at right angles to the segment and an edge.
static void collide_inside(capsule_box *pair, float nearest, int face, float face_separation)
{
    const sn_segment *segment = &pair->segment;
    float best = face_separation + TOUCHING * pair->radius, best_t = 0;
    sn_vec3 best_normal = {0, 0, 0};
    bool by_edge = false;
    for (int edge = 0; edge < 3; edge++) {
        sn_vec3 along = sn_along_axis(edge, 1), across = sn_cross(segment->axis, along);
        float sine_squared = sn_dot(across, across);
        if (sine_squared < 1e-10f)
            continue;
        sn_vec3 normal = sn_scale(across, sn_sign_of(sn_dot(across, segment->center)) / sqrtf(sine_squared));
        sn_vec3 to_edge = sn_sub(sn_box_corner(pair->half, normal), segment->center);
        float separation = -sn_dot(to_edge, normal);
        if (separation > best) {
            by_edge = true;
            best = separation;
            best_normal = normal;
            best_t = sn_dot(sn_cross(to_edge, along), across) / sine_squared;
        }
    }
    if (by_edge) {
        add_contact(pair, sn_clamp(best_t, -segment->half_length, segment->half_length), best_normal, best);
        return;
    }
    sn_range span = span_over_face(pair, face, TOUCHING * pair->radius);
    add_face_contacts(pair, face, span.min <= span.max ? span : (sn_range){nearest, nearest});
}

static void collide_near_edges(capsule_box *pair, int face, float face_separation)
{
    sn_crop_box(&pair->half, &pair->segment.center, pair->segment.half_length + pair->radius);
    float nearest = sn_segment_nearest_to_box(&pair->segment, pair->half);
    sn_vec3 point = sn_segment_at(&pair->segment, nearest), excess = sn_box_excess(pair->half, point);
    float distance = sn_length(excess);
    if (distance <= TOUCHING * pair->radius)
        collide_inside(pair, nearest, face, face_separation);
    else if (distance - pair->radius < pair->margin)
        collide_outside(pair, nearest, excess);
}

uint32_t sn_collide_capsule_box(const sn_placed_solid *capsule, const sn_placed_solid *box, float margin,
                                sn_manifold_point *points)
{
    sn_mat3 axes = sn_mat3_from_quat(box->rotation);
    sn_segment placed = sn_capsule_segment(capsule);
    sn_segment segment = {sn_mat3_apply_transposed(&axes, sn_sub(placed.center, box->center)),
                          sn_mat3_apply_transposed(&axes, placed.axis), placed.half_length};

    // On each axis, how far the segment's nearer and further ends are beyond the box.
    sn_vec3 middle = sn_sub(sn_abs3(segment.center), box->solid.half);
    sn_vec3 spread = sn_scale(sn_abs3(segment.axis), segment.half_length);
    sn_vec3 nearer = sn_sub(middle, spread), further = sn_add(middle, spread);
    int face = sn_greatest_axis(nearer);
    float separation = sn_component(nearer, face);
    if (separation - capsule->solid.radius >= margin)
        return 0;

    capsule_box pair = {segment, placed, axes, box->solid.half, capsule->solid.radius, margin, points, 0};
    bool over_one_face = separation > 0 && (further.x > 0) + (further.y > 0) + (further.z > 0) == 1;
    if (over_one_face)
        add_face_contacts(&pair, face, whole_span(&pair));
    else
        collide_near_edges(&pair, face, separation);
    return pair.count;
}
