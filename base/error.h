/* The one error convention. A function that can fail takes an mw_error last, and returns false or NULL after
 * filling it. Library code never prints or exits. Every *_free and *_close accepts NULL. */
#ifndef MEMWALL_BASE_ERROR_H
#define MEMWALL_BASE_ERROR_H

#include <stdbool.h>

#define MW_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct {
    char message[4096];
    bool is_usage; /* the command line was wrong, not an input or the machine */
} mw_error;

void mw_error_set(mw_error *error, bool is_usage, const char *format, ...) MW_PRINTF(3, 4);

/* Puts "file:line: " before the message; a line of 0 is left out. */
void mw_error_locate(mw_error *error, const char *file, long line);

/* Macros, so that the compiler and the analyser see that the value is false: `return mw_fail(...)`. */
#define mw_fail(error, ...) (mw_error_set(error, false, __VA_ARGS__), false)
#define mw_fail_usage(error, ...) (mw_error_set(error, true, __VA_ARGS__), false)
#define mw_fail_null(error, ...) (mw_error_set(error, false, __VA_ARGS__), NULL)
#define mw_blame(error, file, line) (mw_error_locate(error, file, line), false)
#define mw_fail_at(error, file, line, ...) \
    (mw_error_set(error, false, __VA_ARGS__), mw_error_locate(error, file, line), false)

#endif
