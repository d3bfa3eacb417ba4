#include "base/encoding.h"

#include "base/alloc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

enum { SAMPLE_BYTES = 8192, PIVOT_UNITS = 1024, STEP_BYTES = 1 << 28 /* ICU counts in 32 bits */ };

struct mw_decoder {
    UConverter *from, *to;
    UChar pivot[PIVOT_UNITS], *pivot_read, *pivot_written;
};

/* ICU tells code pages apart by their prose, and in a column of numbers takes one "µ" for UTF-16. So it is
 * asked only which form of Unicode the text is, and anything else is Windows-1252, as the manual says. */
static const char *encoding_of(UCharsetDetector *detector, const char *data, size_t bytes, UErrorCode *status)
{
    size_t first = 0; /* plain ASCII tells nothing, and may go on for gigabytes */
    while (first < bytes && (signed char)data[first] > 0)
        first++;
    if (first == bytes)
        return "windows-1252";
    first = data[first] ? first : 0;
    int32_t count = 0;
    ucsdet_setText(detector, data + first,
                   bytes - first < SAMPLE_BYTES ? (int32_t)(bytes - first) : SAMPLE_BYTES, status);
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, status);
    *status = *status == U_INVALID_CHAR_FOUND ? U_ZERO_ERROR : *status; /* no match */
    for (int32_t k = 0; matches && k < count; k++) {
        const char *name = ucsdet_getName(matches[k], status);
        const int32_t least_confidence = mw_starts_with(name, "UTF-32") ? 100 : 25;
        if (mw_starts_with(name, "UTF-") && ucsdet_getConfidence(matches[k], status) >= least_confidence)
            return name;
    }
    return "windows-1252";
}

mw_decoder *mw_decoder_open(const char *data, size_t bytes, mw_error *error)
{
    mw_decoder *decoder = mw_alloc(1, sizeof *decoder, error);
    if (!decoder)
        return NULL;
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    decoder->from = ucnv_open(encoding_of(detector, data, bytes, &status), &status);
    decoder->to = ucnv_open("UTF-8", &status);
    decoder->pivot_read = decoder->pivot_written = decoder->pivot;
    ucsdet_close(detector);
    if (U_SUCCESS(status))
        return decoder;
    mw_error_set(error, false, "cannot decode text: %s", u_errorName(status));
    mw_decoder_close(decoder);
    return NULL;
}

void mw_decoder_close(mw_decoder *decoder)
{
    if (!decoder)
        return;
    ucnv_close(decoder->from);
    ucnv_close(decoder->to);
    free(decoder);
}

size_t mw_decoder_unit_bytes(const mw_decoder *decoder)
{
    return (size_t)ucnv_getMinCharSize(decoder->from);
}

void mw_decoder_run(mw_decoder *decoder, const char **in, const char *in_end, char **out, const char *out_end)
{
    do {
        UErrorCode status = U_ZERO_ERROR;
        ucnv_convertEx(decoder->to, decoder->from, out,
                       out_end - *out > 3 * STEP_BYTES + 4 ? *out + 3 * STEP_BYTES + 4 : out_end, in,
                       in_end - *in > STEP_BYTES ? *in + STEP_BYTES : in_end, decoder->pivot,
                       &decoder->pivot_read, &decoder->pivot_written, decoder->pivot + PIVOT_UNITS, false,
                       false, &status);
    } while (*in < in_end && *out < out_end);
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
    mw_decoder *decoder = mw_decoder_open(data, bytes, error);
    char *text = decoder ? mw_alloc(bytes + 1, 3, error) : NULL, *end = text;
    bool ok = text && (bytes % mw_decoder_unit_bytes(decoder) == 0 ||
                       mw_fail_at(error, path, 0, "starts as UTF-%zu text, but is cut short or damaged",
                                  8 * mw_decoder_unit_bytes(decoder)));
    if (ok) {
        mw_decoder_run(decoder, &data, data + bytes, &end, text + 3 * bytes + 1);
        ok = tidy(text, (size_t)(end - text), path, error);
    }
    mw_decoder_close(decoder);
    if (ok)
        return text;
    free(text);
    return NULL;
}
