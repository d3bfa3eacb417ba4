/* Small helpers for text that people read or type. */
#ifndef MEMWALL_BASE_TEXT_H
#define MEMWALL_BASE_TEXT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Returned by value, so that it can stand in a printf: mw_bytes_text(n).text */
typedef struct {
    char text[32];
} mw_short_text;

mw_short_text mw_bytes_text(double bytes);     /* "512 B", "1.5 MiB" */
mw_short_text mw_seconds_text(double seconds); /* "57.0 ms" */

/* With " to " as the joint: "52.4 to 63.8 ms", or "524 µs to 6.38 ms". */
mw_short_text mw_interval_text(double low_seconds, const char *joint, double high_seconds);

/* "1.25", "1.8" or "12": as many digits as the model can stand behind. */
int mw_gain_decimals(double gain);

/* The candidate that `typed` is most likely a misspelling of, or NULL. */
const char *mw_closest_word(const char *typed, const char *const *candidates, size_t count);

/* Adds "did you mean" to the message, if one of the candidates is near. */
bool mw_suggest(const char *typed, const char *const *candidates, size_t count, mw_error *error);

/* A finite number as people type it: "0.5", "2.5e6", "700k", "4GiB", "1_000", "0x100". */
bool mw_parse_number(const char *text, double *value, mw_error *error);

/* The shortest text that reads back as the same number; integers in plain decimal. */
mw_short_text mw_number_text(double value);

/* Cuts white space from both ends, in place, and returns the new start. */
char *mw_trim(char *text);

/* Where a line starts, counting from 1; NULL if there is none. */
const char *mw_line_start(const char *text, int line);

bool mw_starts_with(const char *text, const char *prefix);

/* Letter case is ignored. */
bool mw_ends_with(const char *text, const char *suffix);

/* The length of the UTF-8 character at `text`, or 0 if the bytes are not one. */
size_t mw_utf8_decode(const char *text, size_t bytes, uint32_t *code);

/* Puts "?" for each byte that is not UTF-8. */
void mw_utf8_repair(char *text);

/* Commands that LaTeX's default font encoding has; NULL if the character stands for itself. */
const char *mw_latex_for(char character);

/* Undoes, in place, what web pages and word processors do to typed text: no-break and zero-width spaces,
 * curly quotes, dashes, the minus sign and full-width letters become plain ASCII. */
void mw_plain_punctuation(char *text);

#endif
