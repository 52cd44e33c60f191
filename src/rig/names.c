// What bones' names suggest. Names only ever tip a choice that the geometry leaves open.
#include "rig/figure.h"

#include <string.h>

static const struct {
    uint32_t hint;
    const char *words;
} vocabulary[] = {
    {SN_HINT_CONTROL, "ik pole target ctrl ctl control socket slot attach camera"},
    {SN_HINT_LOOSE, "hair ponytail skirt cloth cape cloak coat scarf sleeve weapon sword shield gun prop"},
    {SN_HINT_END, "end tip nub site"},
    {SN_HINT_HEAD, "head skull"},
    {SN_HINT_ARM, "arm upperarm forearm lowerarm clavicle collar shoulder humerus hand"},
    {SN_HINT_LEG, "leg upperleg lowerleg upleg thigh femur foot"},
    {SN_HINT_HINGE, "forearm lowerarm elbow radius shin calf knee lowerleg tibia"},
};

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

// Words part at anything but a letter, and as in "leftArm" and "IKFoot".
static bool is_boundary(const char *name, size_t at)
{
    if (at == 0)
        return true;
    char before = name[at - 1], here = name[at];
    if (is_lower(here))
        return !is_lower(before) && !is_upper(before);
    return !is_upper(here) || !is_upper(before) || is_lower(name[at + 1]);
}

// "lowerarm" is also found in "LowerArm" and "lower_arm".
static bool word_is_at(const char *name, size_t at, const char *word, size_t length)
{
    for (size_t i = 0; i < length; i++, at++) {
        if (i > 0 && (name[at] == '_' || name[at] == ' '))
            at++;
        if ((is_upper(name[at]) ? name[at] - 'A' + 'a' : name[at]) != word[i])
            return false;
    }
    return is_boundary(name, at);
}

static bool any_word_is_at(const char *name, size_t at, const char *words)
{
    while (*words != '\0') {
        size_t length = strcspn(words, " ");
        if (word_is_at(name, at, words, length))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

uint32_t sn_name_hints(const char *name)
{
    // What comes before a colon or a bar is a namespace, which all the bones share.
    for (const char *mark = strpbrk(name, ":|"); mark != NULL; mark = strpbrk(name, ":|"))
        name = mark + 1;
    uint32_t hints = 0;
    for (size_t at = 0; name[at] != '\0'; at++) {
        if (!is_boundary(name, at))
            continue;
        for (size_t i = 0; i < sizeof vocabulary / sizeof *vocabulary; i++)
            if (any_word_is_at(name, at, vocabulary[i].words))
                hints |= vocabulary[i].hint;
    }
    return hints;
}
