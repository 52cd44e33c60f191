// The float modes that a host may leave on the thread that calls Sinew.
#ifndef SN_TESTS_HOST_MODE_H
#define SN_TESTS_HOST_MODE_H

#include <stdbool.h>

typedef struct host_mode {
    bool flush; ///< Denormals become zero.
    bool chop;  ///< Results are rounded toward zero.
} host_mode;

/// Turns on what `mode` asks for. WebAssembly has no modes, so there it does nothing.
void host_mode_set(host_mode mode);

/// The thread's mode, as arithmetic shows it.
host_mode host_mode_observed(void);

#endif
