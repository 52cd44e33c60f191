// Usage: scene_hash best|plain|sse2|avx2|neon|wasm-simd [flush|chop|nudge|store|resume]
// Prints the scene's hash, then the compiler, processor, path and float mode that it was really run with.
// With `store` it prints the world at half time instead, which `resume` takes on standard input.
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

static scene_variant variant_named(const char *name)
{
    const char *names[] = {[SCENE_NUDGED] = "nudge", [SCENE_FIRST_HALF] = "store", [SCENE_SECOND_HALF] = "resume"};
    for (scene_variant variant = SCENE_NUDGED; variant <= SCENE_SECOND_HALF; variant++)
        if (strcmp(names[variant], name) == 0)
            return variant;
    return SCENE_WHOLE;
}

int main(int count, char **arguments)
{
    const char *path = count > 1 ? arguments[1] : "best", *variant = count > 2 ? arguments[2] : "";
    host_mode_set((host_mode){.flush = strcmp(variant, "flush") == 0, .chop = strcmp(variant, "chop") == 0});
    scene_result result = scene_run(path_named(path), variant_named(variant));
    if (variant_named(variant) == SCENE_FIRST_HALF)
        return 0;
    if (result.most_contacts < ENOUGH_CONTACTS) {
        fprintf(stderr, "the scene had only %" PRIu32 " contacts at once\n", result.most_contacts);
        return 1;
    }
    host_mode mode = host_mode_observed();
    printf("%016" PRIx64 " " COMPILER " " PROCESSOR " %s%s%s%s\n", result.hash, sn_simd_name(result.simd),
           mode.flush ? " flush" : "", mode.chop ? " chop" : "",
           variant_named(variant) == SCENE_SECOND_HALF ? " resumed" : "");
    return 0;
}
