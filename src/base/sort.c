#include "base/sort.h"

// Shell's sort, with gaps that shrink by about 2.2.
void sn_sort_keys(uint64_t *keys, uint32_t count)
{
    for (uint32_t gap = count / 4 + 1; gap > 0; gap = gap == 2 ? 1 : (uint32_t)((uint64_t)gap * 5 / 11)) {
        for (uint32_t i = gap; i < count; i++) {
            uint64_t key = keys[i];
            uint32_t place = i;
            for (; place >= gap && keys[place - gap] > key; place -= gap)
                keys[place] = keys[place - gap];
            keys[place] = key;
        }
    }
}
