#include "base/float_mode.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>

// MXCSR with every exception masked. Its low six bits are status flags, which do not affect results.
enum { OUR_MODE = 0x1f80, STATUS_BITS = 0x3f };

static sn_float_mode read_mode(void)
{
    return _mm_getcsr() & ~(unsigned)STATUS_BITS;
}

static void write_mode(sn_float_mode mode)
{
    _mm_setcsr((unsigned)mode);
}

#elif defined(__aarch64__) && defined(__GNUC__)
enum { OUR_MODE = 0 };

static sn_float_mode read_mode(void)
{
    sn_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(sn_float_mode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

#elif defined(_M_ARM64)
#include <intrin.h>

enum { OUR_MODE = 0 };

static sn_float_mode read_mode(void)
{
    return (sn_float_mode)_ReadStatusReg(ARM64_FPCR);
}

static void write_mode(sn_float_mode mode)
{
    _WriteStatusReg(ARM64_FPCR, (__int64)mode);
}

#else
// WebAssembly has one mode. On other processors the host must keep the default one.
enum { OUR_MODE = 0 };

static sn_float_mode read_mode(void)
{
    return OUR_MODE;
}

static void write_mode(sn_float_mode mode)
{
    (void)mode;
}
#endif

sn_float_mode sn_float_mode_enter(void)
{
    sn_float_mode host = read_mode();
    if (host != OUR_MODE)
        write_mode(OUR_MODE);
    return host;
}

void sn_float_mode_leave(sn_float_mode host)
{
    if (host != OUR_MODE)
        write_mode(host);
}
