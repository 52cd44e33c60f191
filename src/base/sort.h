// Sorting that allocates nothing, as some C libraries' qsort does.
#ifndef SN_BASE_SORT_H
#define SN_BASE_SORT_H

#include <stdint.h>

/// Into rising order.
void sn_sort_keys(uint64_t *keys, uint32_t count);

#endif
