// Four floats in plain C: half of the wide type. Include wide.h, not this.
#ifndef SN_MATH_QUAD_PLAIN_H
#define SN_MATH_QUAD_PLAIN_H

#include "math/vector.h"

#include <string.h>

typedef union quad {
    float f[4];
    uint32_t u[4];
} quad;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a member and an operator
#define Q_EACH(m, op)                                                                                                  \
    (quad)                                                                                                             \
    {                                                                                                                  \
        .m = { a.m[0] op b.m[0], a.m[1] op b.m[1], a.m[2] op b.m[2], a.m[3] op b.m[3] }                                \
    }
// NOLINTEND(bugprone-macro-parentheses)

SN_INLINE quad q_set(float a)
{
    return (quad){.f = {a, a, a, a}};
}
SN_INLINE quad q_load(const float *from)
{
    return (quad){.f = {from[0], from[1], from[2], from[3]}};
}
SN_INLINE void q_store(float *to, quad a)
{
    memcpy(to, &a, sizeof a);
}
SN_INLINE quad q_sqrt(quad a)
{
    return (quad){.f = {sqrtf(a.f[0]), sqrtf(a.f[1]), sqrtf(a.f[2]), sqrtf(a.f[3])}};
}
SN_INLINE quad q_add(quad a, quad b)
{
    return Q_EACH(f, +);
}
SN_INLINE quad q_sub(quad a, quad b)
{
    return Q_EACH(f, -);
}
SN_INLINE quad q_mul(quad a, quad b)
{
    return Q_EACH(f, *);
}
SN_INLINE quad q_div(quad a, quad b)
{
    return Q_EACH(f, /);
}
SN_INLINE quad q_min(quad a, quad b)
{
    return (quad){
        .f = {sn_min(a.f[0], b.f[0]), sn_min(a.f[1], b.f[1]), sn_min(a.f[2], b.f[2]), sn_min(a.f[3], b.f[3])}};
}
SN_INLINE quad q_max(quad a, quad b)
{
    return (quad){
        .f = {sn_max(a.f[0], b.f[0]), sn_max(a.f[1], b.f[1]), sn_max(a.f[2], b.f[2]), sn_max(a.f[3], b.f[3])}};
}
SN_INLINE quad q_lt(quad a, quad b)
{
    return (quad){
        .u = {0u - (a.f[0] < b.f[0]), 0u - (a.f[1] < b.f[1]), 0u - (a.f[2] < b.f[2]), 0u - (a.f[3] < b.f[3])}};
}
SN_INLINE quad q_and(quad a, quad b)
{
    return Q_EACH(u, &);
}
SN_INLINE quad q_or(quad a, quad b)
{
    return Q_EACH(u, |);
}
SN_INLINE quad q_xor(quad a, quad b)
{
    return Q_EACH(u, ^);
}
SN_INLINE quad q_unless(quad mask, quad a)
{
    return q_xor(a, q_and(mask, a));
}
SN_INLINE quad q_select(quad mask, quad yes, quad no)
{
    return q_or(q_and(mask, yes), q_unless(mask, no));
}
SN_INLINE uint32_t q_bits(quad mask)
{
    return (mask.u[0] & 1u) | (mask.u[1] & 2u) | (mask.u[2] & 4u) | (mask.u[3] & 8u);
}

/// (a0, b0, a1, b1) and (a2, b2, a3, b3).
SN_INLINE quad q_zip_low(quad a, quad b)
{
    return (quad){.u = {a.u[0], b.u[0], a.u[1], b.u[1]}};
}
SN_INLINE quad q_zip_high(quad a, quad b)
{
    return (quad){.u = {a.u[2], b.u[2], a.u[3], b.u[3]}};
}

#endif
