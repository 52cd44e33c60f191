#include "common/tool.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void stop(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    fflush(NULL);
    _Exit(status);
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count > 0 ? count : 1, size);
    if (!block)
        stop(EXIT_FAILURE, "out of memory");
    return block;
}

void append(buffer *to, const void *data, size_t bytes)
{
    if (!to->data || to->bytes + bytes > to->capacity) {
        to->capacity = 2 * (to->bytes + bytes) + 1;
        void *grown = realloc(to->data, to->capacity);
        if (!grown)
            stop(EXIT_FAILURE, "out of memory");
        to->data = grown;
    }
    memcpy((char *)to->data + to->bytes, data, bytes);
    to->bytes += bytes;
}

void save_file(const char *path, const void *data, size_t bytes)
{
    size_t length = strlen(path) + sizeof ".part";
    char *temporary = allocate(length, 1);
    snprintf(temporary, length, "%s.part", path);
    FILE *file = fopen(temporary, "wb");
    bool written = file && fwrite(data, 1, bytes, file) == bytes;
    if (!file || fclose(file) != 0 || !written || rename(temporary, path) != 0) {
        int cause = errno;
        remove(temporary);
        stop(EXIT_FAILURE, "cannot write %s: %s", path, strerror(cause));
    }
    free(temporary);
}
