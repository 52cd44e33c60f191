#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

bool bench_fail(sn_error *error, sn_result code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}
