#include "explain/code.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static const char *why_estimated(const mw_workload *w)
{
    if (w->has_vendor_code)
        return "";
    return w->why_estimated ? w->why_estimated : "the trace does not say that it is the vendor's";
}

mw_code mw_code_of(const mw_workload *w)
{
    const bool has_totals = w->has_vendor_code || w->has_vendor_totals || w->spill_bytes;
    return (mw_code){
        .kind = w->has_vendor_code ? "vendor" : "estimated",
        .why_estimated = why_estimated(w),
        .registers = w->item_registers && (has_totals || w->is_from_device) ? (double)w->item_registers : NAN,
        .spill_bytes = has_totals && !w->is_from_device ? (double)w->spill_bytes : NAN};
}

void mw_tabulate_code(const mw_workload *workload, mw_table *table)
{
    const mw_code code =
        workload ? mw_code_of(workload) : (mw_code){.kind = "", .registers = NAN, .spill_bytes = NAN};
    mw_table_set_text(table, "code", code.kind);
    mw_table_set_number(table, "registers", code.registers);
    mw_table_set_number(table, "spill_bytes", code.spill_bytes);
}

/* Nothing in PTX says that Triton made it, but the lines of source do; or else their file's name. */
mw_dialect mw_dialect_of(const mw_workload *w)
{
    for (const mw_site *site = w->sites; w->is_cuda && site < w->sites + w->site_count; site++)
        if (mw_ends_with(site->file, ".py") && (!*site->text || strstr(site->text, "tl.")))
            return MW_TRITON_TERMS;
    return w->is_cuda ? MW_CUDA_TERMS : MW_OPENCL_TERMS;
}
