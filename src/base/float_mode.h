// Hosts set flush-to-zero or another rounding on their threads, which would change our bits. Every public call and
// task that computes with floats runs between sn_float_mode_enter and sn_float_mode_leave.
#ifndef SN_BASE_FLOAT_MODE_H
#define SN_BASE_FLOAT_MODE_H

#include <sinew/base.h>

typedef uint64_t sn_float_mode;

/// Sets round-to-nearest with denormals kept and no traps. Returns the host's mode.
sn_float_mode sn_float_mode_enter(void);
void sn_float_mode_leave(sn_float_mode host);

/// The body of a public call: returns what `call` gives when it runs in our mode.
#define SN_RETURN_IN_FLOAT_MODE(call)                                                                                  \
    do {                                                                                                               \
        sn_float_mode host_mode = sn_float_mode_enter();                                                               \
        sn_result mode_result = (call);                                                                                \
        sn_float_mode_leave(host_mode);                                                                                \
        return mode_result;                                                                                            \
    } while (0)

#endif
