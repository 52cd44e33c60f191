// Four floats in WebAssembly SIMD: half of the wide type. Include wide.h, not this.
#ifndef SN_MATH_QUAD_WASM_H
#define SN_MATH_QUAD_WASM_H

#include <wasm_simd128.h>

typedef v128_t quad;

SN_INLINE quad q_set(float a)
{
    return wasm_f32x4_splat(a);
}
SN_INLINE quad q_load(const float *from)
{
    return wasm_v128_load(from);
}
SN_INLINE void q_store(float *to, quad a)
{
    wasm_v128_store(to, a);
}
SN_INLINE quad q_sqrt(quad a)
{
    return wasm_f32x4_sqrt(a);
}
SN_INLINE quad q_add(quad a, quad b)
{
    return wasm_f32x4_add(a, b);
}
SN_INLINE quad q_sub(quad a, quad b)
{
    return wasm_f32x4_sub(a, b);
}
SN_INLINE quad q_mul(quad a, quad b)
{
    return wasm_f32x4_mul(a, b);
}
SN_INLINE quad q_div(quad a, quad b)
{
    return wasm_f32x4_div(a, b);
}
SN_INLINE quad q_min(quad a, quad b)
{
    return wasm_f32x4_pmin(b, a);
}
SN_INLINE quad q_max(quad a, quad b)
{
    return wasm_f32x4_pmax(b, a);
}
SN_INLINE quad q_lt(quad a, quad b)
{
    return wasm_f32x4_lt(a, b);
}
SN_INLINE quad q_and(quad a, quad b)
{
    return wasm_v128_and(a, b);
}
SN_INLINE quad q_or(quad a, quad b)
{
    return wasm_v128_or(a, b);
}
SN_INLINE quad q_xor(quad a, quad b)
{
    return wasm_v128_xor(a, b);
}
SN_INLINE quad q_unless(quad mask, quad a)
{
    return wasm_v128_andnot(a, mask);
}
SN_INLINE quad q_select(quad mask, quad yes, quad no)
{
    return wasm_v128_bitselect(yes, no, mask);
}
SN_INLINE uint32_t q_bits(quad mask)
{
    return (uint32_t)wasm_i32x4_bitmask(mask);
}

/// (a0, b0, a1, b1) and (a2, b2, a3, b3).
SN_INLINE quad q_zip_low(quad a, quad b)
{
    return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
}
SN_INLINE quad q_zip_high(quad a, quad b)
{
    return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
}

#endif
