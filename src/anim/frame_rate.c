// glTF stores no frame rate, and exporters drop keys that they can spare. What is left is mostly one frame apart.
#include "anim/clip.h"

#include <math.h>

// Keys further apart than the slowest rate are taken for poses set by hand.
enum { SLOWEST_RATE = 10, FASTEST_RATE = 480 };

typedef struct tally {
    double gaps, seconds;
} tally;

// Sorts the gaps between keys by the whole rate that each is near, and returns how many there are.
static double count_gaps(const sn_clip *clip, tally *tallies)
{
    double total = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const sn_channel *channel = &clip->channels[i];
        if (channel->key_count < 3)
            continue;
        total += channel->key_count - 1;
        for (uint32_t key = 1; key < channel->key_count; key++) {
            double gap = (double)channel->times[key] - channel->times[key - 1];
            if (gap * (FASTEST_RATE + 0.4) < 1 || gap * (SLOWEST_RATE - 0.4) > 1)
                continue;
            tally *nearest = &tallies[(int)(1 / gap + 0.5)];
            nearest->gaps++;
            nearest->seconds += gap;
        }
    }
    return total;
}

double sn_clip_frame_rate(const sn_clip *clip)
{
    tally tallies[FASTEST_RATE + 1] = {{0}};
    double total = count_gaps(clip, tallies);
    int best = SLOWEST_RATE;
    for (int rate = SLOWEST_RATE; rate <= FASTEST_RATE; rate++)
        if (tallies[rate].gaps >= tallies[best].gaps)
            best = rate;
    if (tallies[best].gaps < 2 || tallies[best].gaps < total / 4)
        return 0;
    // Television's rates, such as 29.97, are a thousandth under a whole number.
    double mean = tallies[best].gaps / tallies[best].seconds;
    return fabs(mean - best) < 5e-4 * best ? best : mean;
}
