#include "host_mode.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

void host_mode_set(host_mode mode)
{
#if defined(__SSE2__)
    const unsigned denormals_are_zero = 0x40;
    _mm_setcsr(_mm_getcsr() | (mode.flush ? _MM_FLUSH_ZERO_ON | denormals_are_zero : 0) |
               (mode.chop ? _MM_ROUND_TOWARD_ZERO : 0));
#elif defined(__aarch64__)
    uint64_t fpcr = (mode.flush ? 1u << 24 : 0) | (mode.chop ? 3u << 22 : 0);
    __asm__ volatile("msr fpcr, %0" : : "r"(fpcr));
#else
    (void)mode;
#endif
}

host_mode host_mode_observed(void)
{
    volatile float smallest = FLT_MIN, one = 1;
    float denormal = smallest / 2;
    uint32_t bits;
    memcpy(&bits, &denormal, sizeof bits);
    return (host_mode){.flush = bits == 0, .chop = one + 0.75f * FLT_EPSILON == 1};
}
