// A scene that has a little of everything, and plenty of contact.
#ifndef SN_TESTS_SCENE_H
#define SN_TESTS_SCENE_H

#include <sinew/sinew.h>

typedef struct scene_result {
    uint64_t hash; ///< Of the world and the character's pose after every frame.
    sn_simd simd;  ///< The path that the world reports.
    uint32_t most_contacts;
} scene_result;

/// With `nudge`, one velocity starts larger by the least step of a float. Exits if a call fails.
scene_result scene_run(sn_simd simd, bool nudge);

#endif
