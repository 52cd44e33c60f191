// What the tools share. They are short-lived programs, so a failure ends them.
#ifndef SN_TOOLS_TOOL_H
#define SN_TOOLS_TOOL_H

#include <cglm/struct.h>

#include <stddef.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { EXIT_BAD_INPUT = 2 };

/// Prints one line to stderr and exits with `status`.
_Noreturn void stop(int status, const char *format, ...);

/// Zeroed memory; never NULL.
void *allocate(size_t count, size_t size);

/// A heap array that doubles as it grows. Start from all zero, and free `data`.
typedef struct buffer {
    void *data;
    size_t bytes, capacity;
} buffer;

void append(buffer *to, const void *data, size_t bytes);

/// Writes a temporary file and renames it, so that `path` is never left half written.
void save_file(const char *path, const void *data, size_t bytes);

static inline vec3s v3(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

#endif
