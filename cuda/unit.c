#include "cuda/unit.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/once.h"
#include "base/parallel.h"
#include "cuda/names.h"

#include <stdlib.h>

typedef struct {
    const mw_cuda_source *source;
    char *ptx[MW_CUDA_BUILD_COUNT];
} builds;

static bool build(void *context, size_t index, mw_error *error)
{
    builds *b = context;
    return (b->ptx[index] = mw_cuda_compile(b->source, (mw_cuda_build)index, error));
}

static bool read_builds(const builds *b, mw_cuda_unit *unit, mw_error *error)
{
    const char *path = b->source->path;
    if (!(unit->module = mw_ptx_parse(b->ptx[MW_CUDA_OPTIMISED], "its PTX", error)) ||
        !(unit->debug = mw_dwarf_read(b->ptx[MW_CUDA_DEBUG], error)))
        return mw_blame(error, path, 0);
    free(unit->module->path);
    if (!(unit->module->path = mw_format(error, "%s", path)))
        return false;
    for (size_t k = 0; k < unit->module->file_count; k++)
        if (strcmp(unit->module->files[k].path, MW_CUDA_SOURCE_NAME) == 0)
            unit->module->files[k].path = unit->module->path;
    if (!b->source->entry)
        return true;
    char *symbol = mw_cuda_entry_symbol(b->ptx[MW_CUDA_DEBUG], error);
    unit->instance = symbol ? mw_cuda_find_kernel(unit->module, symbol, error) : NULL;
    free(symbol);
    return unit->instance || mw_fail_at(error, path, 0, "'%s' is not a kernel", b->source->entry);
}

static void *make_unit(const void *context, mw_error *error)
{
    builds b = {.source = context};
    mw_cuda_unit *unit = mw_alloc(1, sizeof *unit, error);
    if (!unit)
        return NULL;
    const bool ok =
        mw_ends_with(b.source->path, ".ptx")
            ? (unit->module = mw_ptx_parse(b.source->text, b.source->path, error)) != NULL
            : mw_parallel_for(MW_CUDA_BUILD_COUNT, 0, build, &b, error) && read_builds(&b, unit, error);
    free(b.ptx[MW_CUDA_OPTIMISED]);
    unit->debug_ptx = b.ptx[MW_CUDA_DEBUG];
    if (ok)
        return unit;
    mw_ptx_free(unit->module);
    mw_dwarf_free(unit->debug);
    free(unit->debug_ptx);
    free(unit);
    return NULL;
}

static const mw_cuda_unit *unit_once(const mw_cuda_source *source, mw_error *error)
{
    static mw_once_table units;
    uint64_t key = 0;
    mw_hash_text(&key, source->text);
    mw_hash_text(&key, source->path);
    if (!mw_ends_with(source->path, ".ptx")) {
        mw_hash_text(&key, source->include_directory);
        mw_hash_text(&key, source->options);
        mw_hash_text(&key, source->entry);
        mw_hash_number(&key, source->sm_arch);
    }
    return mw_once(&units, key, make_unit, source, error);
}

const mw_cuda_unit *mw_cuda_unit_of(const mw_cuda_source *source, mw_error *error)
{
    mw_cuda_source as_written = *source;
    as_written.entry = NULL;
    const mw_cuda_unit *unit = unit_once(&as_written, error);
    if (!unit || !unit->debug || !source->entry || mw_cuda_find_kernel(unit->module, source->entry, error))
        return unit;
    /* The compiler knows the other ways to write a name: with typedefs, macros and default arguments. Where a
     * bare name fails there too, the list of the file's kernels says more than its message. */
    const mw_cuda_unit *with_entry = unit_once(source, error);
    return with_entry || strpbrk(source->entry, "<(") ? with_entry : unit;
}

const ptx_function *mw_cuda_unit_kernel(const mw_cuda_unit *unit, const char *entry, mw_error *error)
{
    const ptx_function *kernel =
        unit->instance ? unit->instance : mw_cuda_find_kernel(unit->module, entry, error);
    if (!kernel && unit->debug && strstr(error->message, "has no kernel"))
        (void)mw_fail(error, "%s. For a template, give the entry with its arguments, as in scale<float, 256>",
                      error->message);
    return kernel;
}
