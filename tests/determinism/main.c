// Usage: scene_hash best|plain|sse2|avx2|neon|wasm-simd [flush|chop|nudge]
// Prints the scene's hash, then the compiler, processor, path and float mode that it was really run with.
#include "host_mode.h"
#include "scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#if defined(__clang__)
#define COMPILER "clang"
#else
#define COMPILER "gcc"
#endif

#if defined(__x86_64__)
#define PROCESSOR "x86_64"
#elif defined(__aarch64__)
#define PROCESSOR "aarch64"
#elif defined(__wasm32__)
#define PROCESSOR "wasm32"
#else
#define PROCESSOR "other"
#endif

// With fewer points under load at once, the scene has stopped being a pile.
enum { ENOUGH_CONTACTS = 40 };

static sn_simd path_named(const char *name)
{
    for (sn_simd simd = SN_SIMD_PLAIN; sn_simd_name(simd); simd++)
        if (strcmp(sn_simd_name(simd), name) == 0)
            return simd;
    return SN_SIMD_BEST;
}

int main(int count, char **arguments)
{
    const char *path = count > 1 ? arguments[1] : "best", *variant = count > 2 ? arguments[2] : "";
    host_mode_set((host_mode){.flush = strcmp(variant, "flush") == 0, .chop = strcmp(variant, "chop") == 0});
    scene_result result = scene_run(path_named(path), strcmp(variant, "nudge") == 0);
    if (result.most_contacts < ENOUGH_CONTACTS) {
        fprintf(stderr, "the scene had only %" PRIu32 " contacts at once\n", result.most_contacts);
        return 1;
    }
    host_mode mode = host_mode_observed();
    printf("%016" PRIx64 " " COMPILER " " PROCESSOR " %s%s%s\n", result.hash, sn_simd_name(result.simd),
           mode.flush ? " flush" : "", mode.chop ? " chop" : "");
    return 0;
}
