#include "cuda/unit.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/once.h"

#include <stdlib.h>

static void *parse(const void *context, mw_error *error)
{
    const mw_cuda_source *source = context;
    mw_cuda_unit *unit = mw_alloc(1, sizeof *unit, error);
    if (unit && (unit->module = mw_ptx_parse(source->text, source->path, error)))
        return unit;
    free(unit);
    return NULL;
}

const mw_cuda_unit *mw_cuda_unit_of(const mw_cuda_source *source, mw_error *error)
{
    static mw_once_table units;
    uint64_t key = 0;
    mw_hash_text(&key, source->text);
    mw_hash_text(&key, source->path);
    if (!mw_ends_with(source->path, ".ptx"))
        return mw_fail_null(error, "%s: compile it with 'nvcc -ptx -lineinfo', and give the .ptx file",
                            source->path);
    return mw_once(&units, key, parse, source, error);
}
