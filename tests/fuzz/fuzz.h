/* What the libFuzzer targets share. tests/fuzz/run.sh builds and runs them. */
#ifndef MEMWALL_TESTS_FUZZ_FUZZ_H
#define MEMWALL_TESTS_FUZZ_FUZZ_H

#include "base/encoding.h"
#include "base/files.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input as mw_read_text would give it, or NULL. */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
    mw_error error;
    return mw_decode_text((const char *)data, size, "input", &error);
}

static inline void fuzz_require(bool condition)
{
    if (!condition)
        abort();
}

#endif
