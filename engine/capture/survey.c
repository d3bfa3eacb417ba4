/* Asks the tracer about a launch that is being captured. It is shown a draft of the case, so what it says
 * holds for the file that is written. */
#include "engine/capture/recorder.h"

#include "base/alloc.h"
#include "trace/footprints.h"

#include <stdlib.h>
#include <string.h>

static const mw_codegen any_device = MW_USUAL_CODEGEN;

static mw_launch *draft_launch(const char *directory, mw_layout *layout, mw_error *error)
{
    char names[MW_MAX_ARGS][16];
    mw_case_file files[MW_MAX_ARGS];
    size_t count = 0;
    for (mw_part *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        snprintf(names[count], sizeof *names, "part%zu.bin", count);
        part->file = part->data ? names[count] : NULL;
        if (part->data)
            files[count++] = (mw_case_file){part->file, part->data, part->data_bytes};
    }
    char *body = mw_write_case(layout, error), *text = body ? mw_format(error, "[case]\n%s", body) : NULL,
         *path = mw_format(error, "%s/draft.ini", directory);
    mw_case *c = text && path ? mw_case_parse_with_files(text, path, files, count, error) : NULL;
    mw_launch *launch = c ? mw_case_launch(c, 0, error) : NULL;
    for (size_t k = 0; k < layout->part_count; k++)
        layout->parts[k].file = NULL;
    mw_case_free(c);
    free(body);
    free(text);
    free(path);
    return launch;
}

bool mw_find_slot_uses(mw_tracer *tracer, const char *directory, mw_seen_kernel *kernel, mw_layout *layout,
                       mw_error *error)
{
    mw_arg_use uses[MW_MAX_ARGS];
    mw_launch *launch = draft_launch(directory, layout, error);
    kernel->is_analysed = launch && mw_tracer_find_uses(tracer, launch, &any_device, uses, error);
    for (size_t k = 0; kernel->is_analysed && k < kernel->slot_count; k++)
        kernel->slots[k].use = uses[k];
    mw_launch_free(launch);
    return kernel->is_analysed;
}

static void take_reach(const mw_workload *workload, const mw_footprints *footprints, const mw_arg *arg,
                       mw_reach *reach)
{
    const mw_arg *buffer = mw_owner_of(arg);
    for (const mw_footprint *f = footprints->items; f < footprints->items + footprints->count; f++) {
        if (f->low >= buffer->address + buffer->bytes || f->high <= buffer->address)
            continue;
        reach->footprint = *f;
        reach->footprint.low += MW_REACH_ORIGIN - buffer->address - arg->offset;
        reach->footprint.high += MW_REACH_ORIGIN - buffer->address - arg->offset;
    }
    for (const mw_site *site = workload->sites; site < workload->sites + workload->site_count; site++)
        if (site->buffer >= 0 && workload->buffers[site->buffer].base == buffer->address &&
            (!reach->width_bytes || site->width_bytes < reach->width_bytes))
            reach->width_bytes = site->width_bytes;
}

/* The buffers get addresses here, by which their footprints are told apart. */
bool mw_find_reaches(mw_tracer *tracer, const char *directory, mw_layout *layout, mw_reach *reaches,
                     mw_error *error)
{
    mw_launch *launch = draft_launch(directory, layout, error);
    if (!launch)
        return false;
    uint64_t *address = &launch->sequence->free_address;
    *address = MW_FIRST_ADDRESS;
    for (const mw_arg *arg = launch->args; arg < launch->args + launch->arg_count; arg++) {
        mw_owner_of(arg)->address = *address;
        *address += (arg->bytes / MW_BUFFER_ALIGNMENT + 2) * MW_BUFFER_ALIGNMENT;
    }
    mw_footprints footprints = {0};
    mw_workload *workload = mw_tracer_open(tracer, launch, &any_device, error);
    const bool ok = workload && mw_take_footprints(workload, &footprints, error);
    for (size_t k = 0; ok && k < layout->kernel->slot_count; k++) {
        const mw_arg *arg = mw_launch_find_buffer(launch, layout->kernel->slots[k].name);
        reaches[k] = (mw_reach){0};
        if (arg)
            take_reach(workload, &footprints, arg, &reaches[k]);
    }
    free(footprints.items);
    mw_workload_close(workload);
    mw_launch_free(launch);
    return ok;
}
