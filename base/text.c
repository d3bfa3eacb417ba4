#include "base/text.h"

#include "base/alloc.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unicode/utf8.h>

enum { MAX_WORD_LENGTH = 63 };

/* The decimals that leave three significant digits. */
static int decimals_for(double value)
{
    return fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
}

mw_short_text mw_bytes_text(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1023.5 && unit + 1 < MW_COUNT(units); unit++)
        bytes /= 1024;
    mw_short_text out;
    snprintf(out.text, sizeof out.text, "%.*g %s", fabs(bytes) < 999.5 ? 3 : 4, bytes, units[unit]);
    return out;
}

mw_short_text mw_seconds_text(double seconds)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    size_t unit = 0;
    for (; seconds != 0 && fabs(seconds) < 0.9995 && unit + 1 < MW_COUNT(units); unit++)
        seconds *= 1000;
    mw_short_text out;
    if (seconds == 0 || !(fabs(seconds) < 1e9))
        snprintf(out.text, sizeof out.text, "%.3g s", seconds);
    else
        snprintf(out.text, sizeof out.text, "%.*f %s", decimals_for(seconds), seconds, units[unit]);
    return out;
}

mw_short_text mw_interval_text(double low_seconds, const char *joint, double high_seconds)
{
    mw_short_text low = mw_seconds_text(low_seconds), out;
    const mw_short_text high = mw_seconds_text(high_seconds);
    char *unit = low.text + strcspn(low.text, " ");
    if (strcmp(unit, high.text + strcspn(high.text, " ")) == 0)
        *unit = '\0';
    snprintf(out.text, sizeof out.text, "%.13s%.4s%.13s", low.text, joint, high.text);
    return out;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static unsigned smaller(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, substitutions and swaps of neighbours each count as one. */
static unsigned edit_distance(const char *a, unsigned a_length, const char *b, unsigned b_length)
{
    unsigned cost[MAX_WORD_LENGTH + 1][MAX_WORD_LENGTH + 1] = {{0}};
    for (unsigned i = 0; i <= a_length; i++) {
        for (unsigned j = 0; j <= b_length; j++) {
            unsigned best = i + j;
            if (i > 0 && j > 0)
                best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

const char *mw_closest_word(const char *typed, const char *const *candidates, size_t count)
{
    const size_t length = strlen(typed);
    if (length > MAX_WORD_LENGTH)
        return NULL;
    const char *closest = NULL;
    unsigned limit = smaller((unsigned)(length + 1) / 3, 3) + 1;
    for (size_t k = 0; k < count; k++) {
        const size_t other_length = strlen(candidates[k]);
        if (other_length > MAX_WORD_LENGTH)
            continue;
        const unsigned distance =
            edit_distance(typed, (unsigned)length, candidates[k], (unsigned)other_length);
        if (distance < limit) {
            limit = distance;
            closest = candidates[k];
        }
    }
    return closest;
}

char *mw_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length > 0 && isspace((unsigned char)text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

int mw_gain_decimals(double gain)
{
    return gain < 1.5 ? 2 : gain < 9.95;
}

const char *mw_line_start(const char *text, int line)
{
    for (; text && line > 1; line--) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return line == 1 ? text : NULL;
}

bool mw_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool mw_ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

size_t mw_utf8_decode(const char *text, size_t bytes, uint32_t *code)
{
    int32_t length = 0;
    UChar32 character;
    U8_NEXT((const uint8_t *)text, length, bytes < 4 ? (int32_t)bytes : 4,
            character); /* NOLINT(bugprone-*): ICU's macro */
    *code = (uint32_t)character;
    return character < 0 ? 0 : (size_t)length;
}

/* The ASCII for a look-alike character, 0 for one that is invisible, and -1 for any other. */
static int plain_character(uint32_t code)
{
    if (code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000)
        return ' ';
    if (code == 0x200b || code == 0xfeff)
        return 0;
    if (code == 0x2018 || code == 0x2019)
        return '\'';
    if (code >= 0x201c && code <= 0x201e)
        return '"';
    if ((code >= 0x2010 && code <= 0x2014) || code == 0x2212)
        return '-';
    return code >= 0xff01 && code <= 0xff5e ? (int)(code - 0xfee0) : -1;
}

void mw_plain_punctuation(char *text)
{
    char *out = text;
    while (*text) {
        uint32_t code;
        const size_t length = mw_utf8_decode(text, 4, &code);
        const int plain = length > 1 ? plain_character(code) : -1;
        if (plain < 0) {
            *out++ = *text++;
            continue;
        }
        if (plain > 0)
            *out++ = (char)plain;
        text += length;
    }
    *out = '\0';
}

bool mw_suggest(const char *typed, const char *const *candidates, size_t count, mw_error *error)
{
    const char *closest = mw_closest_word(typed, candidates, count);
    if (closest)
        mw_error_set(error, error->is_usage, "%s; did you mean '%s'?", error->message, closest);
    return closest != NULL;
}

void mw_utf8_repair(char *text)
{
    uint32_t code;
    for (; *text; text += mw_utf8_decode(text, 4, &code))
        if (mw_utf8_decode(text, 4, &code) == 0)
            *text = '?';
}

const char *mw_latex_for(char character)
{
    static const char *const commands[128] = {['\\'] = "\\textbackslash{}",
                                              ['{'] = "\\{",
                                              ['}'] = "\\}",
                                              ['$'] = "\\$",
                                              ['&'] = "\\&",
                                              ['#'] = "\\#",
                                              ['%'] = "\\%",
                                              ['_'] = "\\_",
                                              ['^'] = "\\textasciicircum{}",
                                              ['~'] = "\\textasciitilde{}",
                                              ['<'] = "\\textless{}",
                                              ['>'] = "\\textgreater{}",
                                              ['|'] = "\\textbar{}",
                                              ['['] = "\\lbrack{}",
                                              ['`'] = "\\textasciigrave{}",
                                              ['\''] = "\\textquotesingle{}",
                                              ['"'] = "\\texttt{\\char34}",
                                              ['-'] = "-{}"};
    return (unsigned char)character < 128 ? commands[(unsigned char)character] : NULL;
}
