// A scene that has a little of everything, and plenty of contact.
#ifndef SN_TESTS_SCENE_H
#define SN_TESTS_SCENE_H

#include <sinew/sinew.h>

typedef struct scene_result {
    uint64_t hash; ///< Of the world and the character's pose after every frame.
    sn_simd simd;  ///< The path that the world reports.
    uint32_t most_contacts;
} scene_result;

typedef enum scene_variant {
    SCENE_WHOLE,
    SCENE_NUDGED,     ///< One velocity starts larger by the least step of a float.
    SCENE_FIRST_HALF, ///< Writes the hash so far and the stored world to standard output.
    SCENE_SECOND_HALF ///< Reads those from standard input into an empty world, and goes on.
} scene_variant;

/// Exits if a call fails.
scene_result scene_run(sn_simd simd, scene_variant variant);

#endif
