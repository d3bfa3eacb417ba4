#include "trace/file/import/lines.h"

#include "base/alloc.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 20, TELLING_BYTES = 8 /* enough to tell UTF-16 or UTF-32 by */ };

static bool fill(mw_lines *lines, mw_error *error)
{
    memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
    char *out = lines->buffer + lines->end - lines->start, *const limit = lines->buffer + BUFFER_BYTES;
    lines->start = 0;
    while (out < limit && !lines->ended) {
        if (lines->block == lines->block_end &&
            !mw_unpacker_next(lines->unpacker, &lines->block, &lines->block_end, error)) {
            for (const char *at = lines->buffer; at < out; at++)
                lines->number += *at == '\n';
            lines->number += lines->number > 0;
            return mw_lines_blame(lines, error);
        }
        const size_t held = (size_t)(lines->block_end - lines->block), room = (size_t)(limit - out);
        /* A trace's syntax is ASCII, so bytes need no decoding, and memwall's own format must have none. */
        if (mw_decoder_unit_bytes(lines->decoder) > 1) {
            mw_decoder_run(lines->decoder, &lines->block, lines->block_end, &out, limit);
        } else {
            const size_t bytes = held < room ? held : room;
            out = (char *)memcpy(out, lines->block, bytes) + bytes;
            lines->block += bytes;
        }
        lines->ended = held == 0 && out < limit;
    }
    *out = '\0';
    lines->end = (size_t)(out - lines->buffer);
    return true;
}

bool mw_lines_open(mw_lines *lines, const char *path, mw_error *error)
{
    *lines = (mw_lines){.path = path, .line_end = '\n'};
    lines->unpacker = mw_unpacker_open(path, error);
    if (!lines->unpacker || !mw_unpacker_next(lines->unpacker, &lines->block, &lines->block_end, error))
        return mw_lines_blame(lines, error);
    const size_t held = (size_t)(lines->block_end - lines->block);
    lines->decoder = mw_decoder_open(lines->block, held < TELLING_BYTES ? held : TELLING_BYTES, error);
    lines->buffer = lines->decoder ? mw_alloc(BUFFER_BYTES + 1, 1, error) : NULL;
    if (!lines->buffer)
        return false;
    if (!fill(lines, error))
        return false;
    if (strncmp(lines->buffer, "\xEF\xBB\xBF", 3) == 0)
        lines->start = 3;
    if (mw_starts_with(lines->buffer, "PK\3\4"))
        return mw_fail_at(error, path, 0, "this is a zip archive; unpack it first");
    if (!memchr(lines->buffer, '\n', lines->end) && memchr(lines->buffer, '\r', lines->end))
        lines->line_end = '\r';
    return true;
}

void mw_lines_close(mw_lines *lines)
{
    mw_unpacker_close(lines->unpacker);
    mw_decoder_close(lines->decoder);
    free(lines->buffer);
    *lines = (mw_lines){0};
}

const char *mw_lines_preview(const mw_lines *lines)
{
    return lines->buffer + lines->start;
}

/* Finds the end of the line at `start`, reading more as needed. It is NULL if the text or the room ran out.
 */
static bool find_line_end(mw_lines *lines, char **end, mw_error *error)
{
    for (;;) {
        const size_t held = lines->end - lines->start;
        *end = memchr(lines->buffer + lines->start, lines->line_end, held);
        if (*end || lines->ended || held >= BUFFER_BYTES / 2)
            return true;
        if (!fill(lines, error))
            return false;
    }
}

bool mw_lines_next(mw_lines *lines, char **line, mw_error *error)
{
    char *end;
    while (lines->is_cut) { /* drop the rest of a line that was too long */
        if (!find_line_end(lines, &end, error))
            return false;
        lines->is_cut = !end && !lines->ended;
        lines->start = end ? (size_t)(end + 1 - lines->buffer) : lines->end;
    }
    if (!find_line_end(lines, &end, error))
        return false;
    char *start = lines->buffer + lines->start;
    *line = end || lines->start < lines->end ? start : NULL;
    if (!*line)
        return true;
    lines->number++;
    lines->is_cut = !end && !lines->ended;
    lines->start = end ? (size_t)(end + 1 - lines->buffer) : lines->end;
    end = end ? end : lines->buffer + lines->end;
    while (end > start && (end[-1] == ' ' || end[-1] == '\r' || end[-1] == '\x1A'))
        end--;
    *end = '\0';
    return true;
}

bool mw_lines_copy(mw_lines *lines, FILE *out, mw_error *error)
{
    while (lines->start < lines->end) {
        const size_t bytes = lines->end - lines->start;
        if (fwrite(lines->buffer + lines->start, 1, bytes, out) != bytes || fflush(out) != 0)
            return mw_fail(error, "cannot write a temporary copy of %s: %s", lines->path, strerror(errno));
        lines->start = lines->end;
        if (!fill(lines, error))
            return false;
    }
    return true;
}

/* Each digit's value plus one. A table, since digits and letters come in no order that a branch could learn.
 */
static const unsigned char hexadecimal_digits[256] = {
    ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ['A'] = 11, 12, 13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};

bool mw_scan_hexadecimal(const char **cursor, uint64_t *value)
{
    const char *start = mw_skip_blanks(*cursor);
    if (start[0] == '0' && (start[1] == 'x' || start[1] == 'X'))
        start += 2;
    const char *at = start;
    uint64_t number = 0;
    for (unsigned digit; (digit = hexadecimal_digits[(unsigned char)*at]); at++) {
        if (number >> 60)
            return false;
        number = number << 4 | (digit - 1);
    }
    *cursor = at;
    *value = number;
    return at != start;
}

bool mw_scan_triple(const char *text, uint64_t triple[3])
{
    text = mw_skip_blanks(text);
    text += *text == '(';
    for (unsigned k = 0; k < 3; k++) {
        if (!mw_scan_decimal(&text, &triple[k]))
            return false;
        text = mw_skip_blanks(text);
        if (k < 2 && *text++ != ',')
            return false;
    }
    return true;
}
