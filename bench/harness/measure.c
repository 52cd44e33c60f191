#include "measure.h"

static double larger(double a, double b)
{
    return a > b ? a : b;
}

static double clamp_unit(double t)
{
    return t < 1 ? larger(t, 0) : 1;
}

bench_capsule bench_posed_capsule(const bench_body *body, const bench_pose *pose)
{
    bench_vec span = bench_rotate(pose->rotation, bench_sub(body->b, body->a));
    return (bench_capsule){bench_add(pose->center, span, -0.5), bench_add(pose->center, span, 0.5), body->radius};
}

double bench_limit_error(const bench_joint *joint, bench_quat parent, bench_quat child)
{
    bench_quat turn = bench_compose(bench_inverse(parent), child);
    double along = bench_dot(bench_imaginary(turn), joint->axis);
    double across = bench_length(bench_add(bench_imaginary(turn), joint->axis, -along));
    double swing = 2 * atan2(across, sqrt(turn.w * turn.w + along * along)) / BENCH_DEGREE;
    double from_middle = 2 * atan2(along, turn.w) / BENCH_DEGREE - (joint->low + joint->high) / 2;
    double wrapped = from_middle - 360 * floor(from_middle / 360 + 0.5);
    return larger(0, larger(swing - joint->swing, fabs(wrapped) - (joint->high - joint->low) / 2));
}

/// `p` is measured from the box's centre.
static double box_distance(bench_vec p, bench_vec half)
{
    bench_vec out = bench_sub(bench_v(fabs(p.x), fabs(p.y), fabs(p.z)), half);
    double nearest_face = larger(out.x, larger(out.y, out.z));
    return nearest_face < 0 ? nearest_face
                            : bench_length(bench_v(larger(out.x, 0), larger(out.y, 0), larger(out.z, 0)));
}

/// How far the interval from a to b is outside the one from -half to half.
static double separation(double a, double b, double half)
{
    return (fabs(a + b) - fabs(a - b)) / 2 - half;
}

double bench_wall_depth(const bench_capsule *capsule, const bench_wall *wall, double floor)
{
    bench_vec a = bench_sub(capsule->a, wall->center), b = bench_sub(capsule->b, wall->center), half = wall->half;
    double at_least =
        larger(separation(a.x, b.x, half.x), larger(separation(a.y, b.y, half.y), separation(a.z, b.z, half.z)));
    if (capsule->radius - at_least <= floor)
        return floor;

    // The signed distance to a box is convex along a line, so a search by thirds finds its least value.
    bench_vec span = bench_sub(b, a);
    double low = 0, high = 1;
    while (high - low > 1e-8) {
        double third = (high - low) / 3;
        if (box_distance(bench_add(a, span, low + third), half) < box_distance(bench_add(a, span, high - third), half))
            high -= third;
        else
            low += third;
    }
    return larger(floor, capsule->radius - box_distance(bench_add(a, span, low), half));
}

/// Where along `span` from the origin, 0 to 1, the point nearest to `p` is.
static double nearest_along(bench_vec span, bench_vec p)
{
    double squared = bench_dot(span, span);
    return squared > 0 ? clamp_unit(bench_dot(span, p) / squared) : 0;
}

double bench_capsule_overlap(const bench_capsule *first, const bench_capsule *second)
{
    bench_vec u = bench_sub(first->b, first->a), v = bench_sub(second->b, second->a);
    bench_vec offset = bench_sub(second->a, first->a), normal = bench_cross(u, v);
    double squared = bench_dot(normal, normal);
    double s = squared > 1e-24 ? clamp_unit(bench_dot(bench_cross(offset, v), normal) / squared) : 0;
    bench_vec on_second = bench_add(offset, v, nearest_along(v, bench_sub(bench_scale(u, s), offset)));
    bench_vec on_first = bench_scale(u, nearest_along(u, on_second));
    return first->radius + second->radius - bench_distance(on_first, on_second);
}
