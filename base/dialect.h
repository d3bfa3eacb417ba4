/* memwall's sentences are written once, in OpenCL's terms, and are put into CUDA's or Triton's here. */
#ifndef MEMWALL_BASE_DIALECT_H
#define MEMWALL_BASE_DIALECT_H

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    char text[512];
} mw_sentence;

/* An `is_cuda` flag serves as one of the first two. */
typedef enum { MW_OPENCL_TERMS = false, MW_CUDA_TERMS = true, MW_TRITON_TERMS, MW_DIALECT_COUNT } mw_dialect;

/* For CUDA, "work-item" becomes "thread", "local memory" becomes "shared memory", and so on. Where more than
 * a term differs, write "{OpenCL's words|CUDA's words}", or "{OpenCL's|CUDA's|Triton's}", which are taken as
 * they stand. Never give it a user's text. */
mw_sentence mw_reword(mw_dialect dialect, const char *text);

/* snprintf with a reworded format. The arguments, which may be users' names, are left as they are. */
void mw_phrase(char *out, size_t room, mw_dialect dialect, const char *format, ...) MW_PRINTF(4, 5);
void mw_vphrase(char *out, size_t room, mw_dialect dialect, const char *format, va_list arguments)
    MW_PRINTF(4, 0);

/* mw_fail with a reworded format. */
#define mw_fail_in_terms(error, dialect, ...) \
    (mw_phrase((error)->message, sizeof(error)->message, dialect, __VA_ARGS__), (error)->is_usage = false)

/* The bare name of a memory space or level. For CUDA, "local" is "shared", and "private" is "local". */
const char *mw_space_word(bool is_cuda, const char *name);

#endif
