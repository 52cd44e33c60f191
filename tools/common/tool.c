#include "common/tool.h"

#include <stdarg.h>
#include <stdlib.h>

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

void save_file(const char *path, const void *data, size_t bytes)
{
    GError *error = NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        stop(EXIT_BAD_INPUT, "%s is not a regular file", path);
    if (!g_file_set_contents(path, data, (gssize)bytes, &error))
        stop(EXIT_FAILURE, "%s", error->message);
}
