/* Computes on the host the contents that no formula on the device can give. */
#include "base/hash.h"
#include "base/parallel.h"
#include "case/buffer.h"

enum { ELEMENTS_A_JOB = 1 << 16 };

typedef struct {
    const mw_strand *strands;
    size_t strand_count;
    unsigned stride;
    uint64_t elements;
    unsigned char *bytes;
} weaving;

static bool weave_batch(const weaving *w, uint64_t first, size_t count, mw_error *error)
{
    uint64_t indices[MW_BATCH_LANES] = {0}, bits[MW_BATCH_LANES];
    for (size_t k = 0; k < count; k++)
        indices[k] = first + k;
    for (const mw_strand *strand = w->strands; strand < w->strands + w->strand_count; strand++) {
        if (!mw_contents_compute(strand->contents, indices, count, bits, error))
            return strand->contents->origin &&
                   mw_fail(error, "%s: %s", strand->contents->origin, error->message);
        const unsigned size = mw_scalar_bytes(strand->contents->scalar);
        for (size_t k = 0; k < count; k++)
            mw_store_bits(bits[k], size, w->bytes + (first + k) * w->stride + strand->offset);
    }
    return true;
}

static bool weave_job(void *context, size_t job, mw_error *error)
{
    const weaving *w = context;
    for (uint64_t first = job * ELEMENTS_A_JOB; first < w->elements && first / ELEMENTS_A_JOB == job;
         first += MW_BATCH_LANES)
        if (!weave_batch(w, first,
                         w->elements - first < MW_BATCH_LANES ? w->elements - first : MW_BATCH_LANES, error))
            return false;
    return true;
}

static bool weave_all(const void *context, unsigned char *bytes, mw_error *error)
{
    weaving w = *(const weaving *)context;
    w.bytes = bytes;
    return mw_parallel_for((w.elements + ELEMENTS_A_JOB - 1) / ELEMENTS_A_JOB, 0, weave_job, &w, error);
}

bool mw_contents_weave(mw_contents *contents, const mw_strand *strands, size_t strand_count, unsigned stride,
                       mw_store *store, mw_error *error)
{
    const uint64_t bytes = contents->count * mw_scalar_bytes(contents->scalar);
    contents->identity = stride;
    for (size_t k = 0; k < strand_count; k++) {
        mw_hash_number(&contents->identity, strands[k].contents->identity);
        mw_hash_number(&contents->identity, strands[k].offset);
    }
    const weaving w = {strands, strand_count, stride, bytes / stride, NULL};
    contents->data = mw_store_computed(store, contents->identity, bytes, weave_all, &w, error);
    return contents->data != NULL;
}

bool mw_contents_hold(mw_contents *contents, mw_store *store, mw_error *error)
{
    mw_contents formula = *contents;
    formula.origin = NULL; /* whoever reads the case adds the line */
    const bool ok = mw_contents_weave(contents, &(mw_strand){&formula, 0}, 1,
                                      mw_scalar_bytes(contents->scalar), store, error);
    mw_program_free(&contents->program); /* it points to other buffers, which may be freed first */
    return ok;
}
