/* Text, however it was saved, as UTF-8. ICU tells the encoding and converts it. */
#ifndef MEMWALL_BASE_ENCODING_H
#define MEMWALL_BASE_ENCODING_H

#include "base/error.h"

#include <stddef.h>

/* A whole text, with "\n" line ends and no byte-order mark. `path` is for messages. */
char *mw_decode_text(const char *data, size_t bytes, const char *path, mw_error *error);

/* For a text that comes in pieces, of which `data` is the first. */
typedef struct mw_decoder mw_decoder;
mw_decoder *mw_decoder_open(const char *data, size_t bytes, mw_error *error);
void mw_decoder_close(mw_decoder *decoder);
/* 1, unless the text is UTF-16 or UTF-32. */
size_t mw_decoder_unit_bytes(const mw_decoder *decoder);
/* Moves both cursors as far as it can. What cannot be converted becomes U+FFFD. */
void mw_decoder_run(mw_decoder *decoder, const char **in, const char *in_end, char **out,
                    const char *out_end);

#endif
