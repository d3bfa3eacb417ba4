/* The kernel that computes a buffer's contents. */
#include "measure/cuda/cuda.h"

#include "base/alloc.h"

#include <stdlib.h>

typedef struct {
    mw_cu_device *device;
    uint64_t words;
    cu_handle module, function;
    mw_buffer table; /* the word that a fault sets, and then the constants */
} cu_formula;

static const int64_t no_fault = 0;

static bool set_up(cu_formula *formula, const mw_contents *contents, mw_error *error)
{
    mw_context *context = &formula->device->base;
    size_t count;
    const int64_t *constants = mw_contents_constants(contents, &count);
    char *ptx = mw_contents_ptx(contents, error);
    formula->module = ptx ? mw_cu_compile(formula->device, ptx, error) : NULL;
    free(ptx);
    formula->table.bytes = (1 + count) * sizeof *constants;
    return formula->module &&
           mw_cu_ok(mw_cu.ModuleGetFunction(&formula->function, formula->module, "mw_fill"),
                    "fill the buffer", error) &&
           mw_cu_allocate(context, &formula->table, error) &&
           mw_cu_write(context, &formula->table, 0, sizeof no_fault, &no_fault, error) &&
           mw_cu_write(context, &formula->table, sizeof no_fault, count * sizeof *constants, constants,
                       error);
}

bool mw_cu_new_formula(mw_context *context, const mw_arg *arg, const mw_buffer *buffer, void **made,
                       mw_error *error)
{
    cu_formula *formula = *made = mw_alloc(1, sizeof *formula, error);
    if (!formula)
        return false;
    *formula = (cu_formula){.device = (mw_cu_device *)context, .words = buffer->address};
    return set_up(formula, arg->contents, error);
}

bool mw_cu_run_formula(void *made, uint64_t first, uint64_t end, bool *faulted, mw_error *error)
{
    cu_formula *formula = made;
    mw_context *context = &formula->device->base;
    uint64_t constants = formula->table.address + sizeof no_fault;
    void *parameters[] = {&formula->words, &first, &end, &constants, &formula->table.address};
    int64_t fault = 0;
    const bool ok = mw_cu_run_own(formula->device, formula->function, end - first, parameters,
                                  "fill the buffer", error) &&
                    mw_cu_read(context, &formula->table, 0, sizeof fault, &fault, error);
    *faulted = fault != no_fault;
    return ok && (!*faulted || mw_cu_write(context, &formula->table, 0, sizeof no_fault, &no_fault, error));
}

void mw_cu_free_formula(void *made)
{
    cu_formula *formula = made;
    if (formula->table.address)
        mw_cu_release(&formula->device->base, &formula->table);
    if (formula->module)
        mw_cu.ModuleUnload(formula->module);
    free(formula);
}
