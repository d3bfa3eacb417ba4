/* Turns text, however it was saved, into UTF-8 with "\n" line ends. */
#include "base/alloc.h"
#include "base/files.h"
#include "base/text.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool is_utf8(const char *data, size_t bytes)
{
    for (size_t at = 0; at < bytes;) {
        uint32_t code;
        const size_t length =
            (unsigned char)data[at] < 0x80 ? 1 : mw_utf8_decode(data + at, bytes - at, &code);
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

/* The encoding's name for iconv, or NULL for UTF-8. */
static const char *detect_encoding(const char *data, size_t bytes)
{
    if (bytes >= 4 && (memcmp(data, "\xff\xfe\0\0", 4) == 0 || memcmp(data, "\0\0\xfe\xff", 4) == 0))
        return "UTF-32";
    if (bytes >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0))
        return "UTF-16";
    if (bytes >= 4 && data[0] && !data[1] && data[2] && !data[3])
        return "UTF-16LE";
    if (bytes >= 4 && !data[0] && data[1] && !data[2] && data[3])
        return "UTF-16BE";
    return is_utf8(data, bytes) ? NULL : "WINDOWS-1252";
}

/* `out` has room for three times the input. Returns the length written, or SIZE_MAX. */
static size_t convert(const char *encoding, const char *data, size_t bytes, char *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return SIZE_MAX;
    char *in = (char *)data, *end = out;
    size_t room = 3 * bytes;
    const bool ok = iconv(converter, &in, &bytes, &end, &room) != (size_t)-1;
    iconv_close(converter);
    return ok ? (size_t)(end - out) : SIZE_MAX;
}

/* Other code pages only garble comments and names when read this way, which beats refusing the file. */
static size_t convert_latin1(const char *data, size_t bytes, char *out)
{
    size_t length = 0;
    for (size_t at = 0; at < bytes; at++) {
        const unsigned char byte = (unsigned char)data[at];
        if (byte >= 0x80)
            out[length++] = (char)(0xc0 | byte >> 6);
        out[length++] = (char)(byte < 0x80 ? byte : byte & 0xbf);
    }
    return length;
}

static bool tidy(char *text, size_t length, const char *path, mw_error *error)
{
    while (length > 0 &&
           (text[length - 1] == '\0' || text[length - 1] == '\x1a')) /* padding; DOS's end mark */
        length--;
    char *out = text;
    long line = 1;
    for (size_t at = 0; at < length; at++) {
        const char c = text[at];
        if (c == '\0')
            return mw_fail_at(error, path, line, "holds a NUL byte, so it is not a text file");
        if (c == '\xef' && (out == text || out[-1] == '\n') && strncmp(text + at, "\xef\xbb\xbf", 3) == 0) {
            at += 2; /* files joined by cat have a mark each */
        } else if (c != '\r' || text[at + 1] != '\n') {
            *out = (char)(c == '\r' ? '\n' : c);
            line += *out++ == '\n';
        }
    }
    *out = '\0';
    return true;
}

char *mw_decode_text(const char *data, size_t bytes, const char *path, mw_error *error)
{
    const char *encoding = detect_encoding(data, bytes);
    char *text = mw_alloc(bytes + 1, encoding ? 3 : 1, error);
    if (!text)
        return NULL;
    size_t length = bytes;
    if (!encoding)
        memcpy(text, data, bytes);
    else if ((length = convert(encoding, data, bytes, text)) == SIZE_MAX && encoding[0] == 'W')
        length = convert_latin1(data, bytes, text);

    if (length == SIZE_MAX
            ? mw_fail_at(error, path, 0, "starts as %s text, but is cut short or damaged", encoding)
            : tidy(text, length, path, error))
        return text;
    free(text);
    return NULL;
}
