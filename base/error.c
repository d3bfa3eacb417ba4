#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void mw_error_set(mw_error *error, bool is_usage, const char *format, ...)
{
    /* Through a copy, so that a caller may quote the previous message. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(error->message, message, strlen(message) + 1);
    error->is_usage = is_usage;
}

void mw_error_locate(mw_error *error, const char *file, long line)
{
    if (line > 0)
        mw_error_set(error, error->is_usage, "%s:%ld: %s", file, line, error->message);
    else
        mw_error_set(error, error->is_usage, "%s: %s", file, error->message);
}
