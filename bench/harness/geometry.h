// The benchmark's own maths, in doubles. It shares nothing with the engines that it judges.
#ifndef BENCH_GEOMETRY_H
#define BENCH_GEOMETRY_H

#include <math.h>

#define BENCH_PI 3.14159265358979323846
#define BENCH_DEGREE (BENCH_PI / 180)

typedef struct bench_vec {
    double x, y, z;
} bench_vec;

typedef struct bench_quat {
    double x, y, z, w;
} bench_quat;

/// A capsule's centre, and its rotation from the rest pose.
typedef struct bench_pose {
    bench_vec center;
    bench_quat rotation;
} bench_pose;

static inline bench_vec bench_v(double x, double y, double z)
{
    bench_vec v = {x, y, z};
    return v;
}

/// a + b s.
static inline bench_vec bench_add(bench_vec a, bench_vec b, double s)
{
    return bench_v(a.x + b.x * s, a.y + b.y * s, a.z + b.z * s);
}
static inline bench_vec bench_sub(bench_vec a, bench_vec b)
{
    return bench_add(a, b, -1);
}
static inline bench_vec bench_scale(bench_vec a, double s)
{
    return bench_v(a.x * s, a.y * s, a.z * s);
}
static inline double bench_dot(bench_vec a, bench_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline bench_vec bench_cross(bench_vec a, bench_vec b)
{
    return bench_v(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double bench_length(bench_vec a)
{
    return sqrt(bench_dot(a, a));
}
static inline double bench_distance(bench_vec a, bench_vec b)
{
    return bench_length(bench_sub(a, b));
}

static inline bench_quat bench_q(bench_vec v, double w)
{
    bench_quat q = {v.x, v.y, v.z, w};
    return q;
}
static inline bench_vec bench_imaginary(bench_quat q)
{
    return bench_v(q.x, q.y, q.z);
}
static inline bench_quat bench_turn(bench_vec unit_axis, double angle)
{
    return bench_q(bench_scale(unit_axis, sin(angle / 2)), cos(angle / 2));
}
static inline bench_quat bench_inverse(bench_quat q)
{
    return bench_q(bench_imaginary(q), -q.w);
}

/// b, then a.
static inline bench_quat bench_compose(bench_quat a, bench_quat b)
{
    bench_vec u = bench_imaginary(a), v = bench_imaginary(b);
    return bench_q(bench_add(bench_add(bench_cross(u, v), u, b.w), v, a.w), a.w * b.w - bench_dot(u, v));
}
static inline bench_vec bench_rotate(bench_quat q, bench_vec v)
{
    bench_vec u = bench_imaginary(q);
    return bench_add(v, bench_cross(u, bench_add(bench_cross(u, v), v, q.w)), 2);
}

#endif
