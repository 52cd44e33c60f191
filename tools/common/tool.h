// What the tools share. They are short-lived programs, so a failure ends them.
#ifndef SN_TOOLS_TOOL_H
#define SN_TOOLS_TOOL_H

#include <cglm/struct.h>
#include <glib.h>

#include <stddef.h>
#include <stdio.h>

enum { EXIT_BAD_INPUT = 2 };

/// Prints one line to stderr and exits with `status`.
_Noreturn void stop(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline void append(GByteArray *to, const void *data, size_t bytes)
{
    g_byte_array_append(to, data, (guint)bytes);
}

/// Writes a temporary file and renames it, so that `path` is never left half written.
void save_file(const char *path, const void *data, size_t bytes);

static inline vec3s v3(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

/// Some unit vector at right angles to the unit vector `a`.
static inline vec3s perpendicular(vec3s a)
{
    return glms_vec3_normalize(glms_vec3_cross(a, fabsf(a.x) < 0.7f ? v3(1, 0, 0) : v3(0, 1, 0)));
}

#endif
