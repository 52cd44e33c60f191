// Four floats in SSE2: half of the wide type. Include wide.h, not this.
#ifndef SN_MATH_QUAD_SSE2_H
#define SN_MATH_QUAD_SSE2_H

#include <emmintrin.h>

typedef __m128 quad;

SN_INLINE quad q_set(float a)
{
    return _mm_set1_ps(a);
}
SN_INLINE quad q_load(const float *from)
{
    return _mm_loadu_ps(from);
}
SN_INLINE void q_store(float *to, quad a)
{
    _mm_storeu_ps(to, a);
}
SN_INLINE quad q_sqrt(quad a)
{
    return _mm_sqrt_ps(a);
}
SN_INLINE quad q_add(quad a, quad b)
{
    return _mm_add_ps(a, b);
}
SN_INLINE quad q_sub(quad a, quad b)
{
    return _mm_sub_ps(a, b);
}
SN_INLINE quad q_mul(quad a, quad b)
{
    return _mm_mul_ps(a, b);
}
SN_INLINE quad q_div(quad a, quad b)
{
    return _mm_div_ps(a, b);
}
SN_INLINE quad q_min(quad a, quad b)
{
    return _mm_min_ps(a, b);
}
SN_INLINE quad q_max(quad a, quad b)
{
    return _mm_max_ps(a, b);
}
SN_INLINE quad q_lt(quad a, quad b)
{
    return _mm_cmplt_ps(a, b);
}
SN_INLINE quad q_and(quad a, quad b)
{
    return _mm_and_ps(a, b);
}
SN_INLINE quad q_or(quad a, quad b)
{
    return _mm_or_ps(a, b);
}
SN_INLINE quad q_xor(quad a, quad b)
{
    return _mm_xor_ps(a, b);
}
SN_INLINE quad q_unless(quad mask, quad a)
{
    return _mm_andnot_ps(mask, a);
}
SN_INLINE quad q_select(quad mask, quad yes, quad no)
{
    return q_or(q_and(mask, yes), q_unless(mask, no));
}
SN_INLINE uint32_t q_bits(quad mask)
{
    return (uint32_t)_mm_movemask_ps(mask);
}

/// (a0, b0, a1, b1) and (a2, b2, a3, b3).
SN_INLINE quad q_zip_low(quad a, quad b)
{
    return _mm_unpacklo_ps(a, b);
}
SN_INLINE quad q_zip_high(quad a, quad b)
{
    return _mm_unpackhi_ps(a, b);
}

#endif
