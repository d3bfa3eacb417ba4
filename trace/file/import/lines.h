/* A text of any size, a line at a time, and the words of a line. */
#ifndef MEMWALL_TRACE_FILE_IMPORT_LINES_H
#define MEMWALL_TRACE_FILE_IMPORT_LINES_H

#include "base/encoding.h"
#include "base/unpacker.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *path;
    long number; /* of the line last returned */
    bool is_cut; /* that line was too long, and only its start was returned */
    mw_unpacker *unpacker;
    const char *block, *block_end; /* unpacked, and not yet in the buffer */
    mw_decoder *decoder;
    char *buffer;
    size_t start, end; /* the unread text */
    char line_end;
    bool ended;

} mw_lines;

/* `path` must outlive the reader. Close it even after a failure. */
bool mw_lines_open(mw_lines *lines, const char *path, mw_error *error);
void mw_lines_close(mw_lines *lines);

/* The start of the text, to tell its format by. Call it before the first line is read. */
const char *mw_lines_preview(const mw_lines *lines);

/* Sets *line to the next line, without its end or the blanks before it, or to NULL after the last. The caller
 * may change it, until the next call. */
bool mw_lines_next(mw_lines *lines, char **line, mw_error *error);

/* Copies all that is unread, as bytes. */
bool mw_lines_copy(mw_lines *lines, FILE *out, mw_error *error);

/* Puts the file and the current line before the error's message, and gives false. */
#define mw_lines_blame(lines, error) mw_blame(error, (lines)->path, (lines)->number)

static inline const char *mw_skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

typedef struct {
    const char *text;
    size_t length; /* 0 at the end of the line */
} mw_word;

static inline mw_word mw_next_word(const char **cursor)
{
    const char *start = mw_skip_blanks(*cursor), *end = start;
    while ((unsigned char)*end > ' ')
        end++;
    *cursor = end;
    return (mw_word){start, (size_t)(end - start)};
}

/* For "%.*s": a word, cut to what a message can show. */
#define MW_SHOW_WORD(word) (int)((word).length < 40 ? (word).length : 40), (word).text

/* Each takes digits at *cursor, after any blanks, and moves past them. It fails if there are none, or too
 * many for 64 bits. Hexadecimal may start with 0x. */
bool mw_scan_hexadecimal(const char **cursor, uint64_t *value);

static inline bool mw_scan_decimal(const char **cursor, uint64_t *value)
{
    const char *start = mw_skip_blanks(*cursor), *at = start;
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned)(unsigned char)*at - '0') < 10; at++) {
        if (number >= UINT64_MAX / 10 && (number > UINT64_MAX / 10 || digit > UINT64_MAX % 10))
            return false;
        number = 10 * number + digit;
    }
    *cursor = at;
    *value = number;
    return at != start;
}

/* "4,2,1" or "(4, 2, 1)". */
bool mw_scan_triple(const char *text, uint64_t triple[3]);

#endif
