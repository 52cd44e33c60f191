// Four floats in NEON: half of the wide type. Include wide.h, not this.
#ifndef SN_MATH_QUAD_NEON_H
#define SN_MATH_QUAD_NEON_H

#include <arm_neon.h>

typedef float32x4_t quad;

SN_INLINE uint32x4_t q_words(quad a)
{
    return vreinterpretq_u32_f32(a);
}
SN_INLINE quad q_from_words(uint32x4_t a)
{
    return vreinterpretq_f32_u32(a);
}

SN_INLINE quad q_set(float a)
{
    return vdupq_n_f32(a);
}
SN_INLINE quad q_load(const float *from)
{
    return vld1q_f32(from);
}
SN_INLINE void q_store(float *to, quad a)
{
    vst1q_f32(to, a);
}
SN_INLINE quad q_sqrt(quad a)
{
    return vsqrtq_f32(a);
}
SN_INLINE quad q_add(quad a, quad b)
{
    return vaddq_f32(a, b);
}
SN_INLINE quad q_sub(quad a, quad b)
{
    return vsubq_f32(a, b);
}
SN_INLINE quad q_mul(quad a, quad b)
{
    return vmulq_f32(a, b);
}
SN_INLINE quad q_div(quad a, quad b)
{
    return vdivq_f32(a, b);
}
SN_INLINE quad q_min(quad a, quad b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}
SN_INLINE quad q_max(quad a, quad b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}
SN_INLINE quad q_lt(quad a, quad b)
{
    return q_from_words(vcltq_f32(a, b));
}
SN_INLINE quad q_and(quad a, quad b)
{
    return q_from_words(vandq_u32(q_words(a), q_words(b)));
}
SN_INLINE quad q_or(quad a, quad b)
{
    return q_from_words(vorrq_u32(q_words(a), q_words(b)));
}
SN_INLINE quad q_xor(quad a, quad b)
{
    return q_from_words(veorq_u32(q_words(a), q_words(b)));
}
SN_INLINE quad q_unless(quad mask, quad a)
{
    return q_from_words(vbicq_u32(q_words(a), q_words(mask)));
}
SN_INLINE quad q_select(quad mask, quad yes, quad no)
{
    return vbslq_f32(q_words(mask), yes, no);
}
SN_INLINE uint32_t q_bits(quad mask)
{
    static const uint32_t weights[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(q_words(mask), vld1q_u32(weights)));
}

/// (a0, b0, a1, b1) and (a2, b2, a3, b3).
SN_INLINE quad q_zip_low(quad a, quad b)
{
    return vzip1q_f32(a, b);
}
SN_INLINE quad q_zip_high(quad a, quad b)
{
    return vzip2q_f32(a, b);
}

#endif
