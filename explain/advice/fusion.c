#include "explain/advice/fusion.h"

#include "base/alloc.h"
#include "base/text.h"
#include "explain/advice/issues/culprits.h"

#include <math.h>
#include <stdlib.h>

#define FULLEST 0.95 /* of the time, that the model finds any resource busy */

/* Then its arithmetic can move to wherever its input is stored, or its output is loaded. */
static bool is_elementwise(const mw_advice_request *kernel)
{
    const mw_workload *w = kernel->workload;
    bool is_map = !w->has_barriers && !w->has_shuffles && w->is_regular;
    for (size_t k = 0; is_map && k < w->site_count; k++) {
        const mw_site *site = &w->sites[k];
        if (site->space == MW_GLOBAL && kernel->prediction->sites[k].requests > 0)
            is_map = site->access != MW_ATOMIC && !site->lineage.is_gathered &&
                     (site->access == MW_LOAD || mw_stride_of(kernel, k) <= MW_VECTOR_BYTES);
    }
    double loaded = 0, stored = 0;
    for (size_t k = 0; k < w->site_count; k++)
        *(w->sites[k].access == MW_LOAD ? &loaded : &stored) +=
            mw_counts_as_useful(&w->sites[k]) ? kernel->prediction->sites[k].useful_bytes : 0;
    return is_map && loaded <= 8 * stored; /* or else it reduces */
}

/* Drops the buffer's accesses of one kind, and returns their bytes; NaN if they are not each made once, in
 * order. */
static double drop_stream(const mw_advice_request *kernel, size_t buffer, mw_access access, mw_change *change)
{
    const mw_workload *w = kernel->workload;
    double bytes = 0;
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_site *site = &w->sites[k];
        if (site->buffer != (int)buffer || (site->access == MW_LOAD) != (access == MW_LOAD))
            continue;
        if (site->access == MW_ATOMIC || site->lineage.is_gathered)
            return NAN;
        change->sites[k] = (mw_site_change){.kind = MW_DROP, .saved = 2};
        bytes += kernel->prediction->sites[k].useful_bytes;
    }
    return bytes <= 1.05 * (double)w->buffers[buffer].bytes ? bytes : NAN;
}

static void weigh_as_producer(const mw_advice_request *kernel, mw_change *change, mw_fusion *fusion)
{
    double bytes = 0;
    for (size_t k = 0; k < kernel->workload->buffer_count; k++)
        bytes += drop_stream(kernel, k, MW_STORE, change);
    if (!(bytes > 0))
        return;
    fusion->unstored = mw_price(kernel, (const mw_change *[]){change}, 1);
    fusion->written_bytes = fusion->unstored.seconds > 0 ? bytes : 0;
}

static bool is_used_later(const mw_launch *launch, const mw_buffer *buffer)
{
    const mw_sequence *sequence = launch ? launch->sequence : NULL;
    for (const mw_launch *later = sequence ? launch + 1 : NULL;
         later && later < sequence->launches + sequence->count; later++)
        for (const mw_arg *arg = later->args; arg < later->args + later->arg_count; arg++)
            if (arg->kind == MW_ARG_BUFFER && mw_owner_of(arg)->address == buffer->base)
                return true;
    return false;
}

static size_t site_in(const mw_advice_request *kernel, size_t buffer, mw_access access)
{
    size_t site = 0;
    while (site < kernel->workload->site_count && (kernel->workload->sites[site].buffer != (int)buffer ||
                                                   kernel->workload->sites[site].access != access))
        site++;
    return site;
}

/* Fails if the launch reads what the other wrote in any but a plain way, or overwrites what the other only
 * read. */
static bool receive(const mw_advice_request *kernel, const mw_footprint *earlier, mw_change *change,
                    mw_culprits *found, mw_fusion *fusion)
{
    const mw_workload *w = kernel->workload;
    fusion->received_bytes += earlier->is_written ? mw_touched_bytes(earlier) : 0;
    for (size_t k = 0; k < w->buffer_count; k++) {
        if (earlier->low - w->buffers[k].base >= w->buffers[k].bytes)
            continue;
        if (!earlier->is_written)
            return site_in(kernel, k, MW_STORE) == w->site_count &&
                   site_in(kernel, k, MW_ATOMIC) == w->site_count;
        const double bytes = drop_stream(kernel, k, MW_LOAD, change);
        if (!(bytes <= 1.05 * mw_touched_bytes(earlier)))
            return false;
        if (bytes == 0)
            continue;
        fusion->passed_bytes += bytes;
        fusion->is_needed_later |=
            is_used_later(kernel->launch, &w->buffers[k]) && site_in(kernel, k, MW_STORE) == w->site_count;
        mw_accuse(kernel, site_in(kernel, k, MW_LOAD), found);
    }
    return true;
}

static void weigh_as_consumer(const mw_advice_request *kernel, mw_change *change, mw_fusion *fusion)
{
    const mw_footprints *earlier = kernel->options.earlier;
    mw_culprits found = {0};
    bool ok = earlier && earlier->count;
    for (size_t k = ok ? earlier->count : 0;
         ok && k-- > 0 && earlier->items[k].step == earlier->items[earlier->count - 1].step;)
        ok = receive(kernel, &earlier->items[k], change, &found, fusion);
    if (ok && fusion->passed_bytes > 0)
        fusion->unloaded = mw_price(kernel, (const mw_change *[]){change}, 1);
    if (fusion->unloaded.seconds <= 0) {
        fusion->passed_bytes = 0;
        return;
    }
    mw_fix *fix = &fusion->fix;
    *fix = (mw_fix){.issue = MW_ISSUE_UNFUSED_KERNELS, .effort = MW_EDIT_THE_KERNEL, .limiter = ""};
    mw_say(kernel, fix->evidence, "it reads the %s of %s that the launch before it has just written",
           mw_bytes_text(fusion->passed_bytes).text, found.names);
    mw_say(kernel, fix->remedy,
           fusion->is_needed_later ? "Fuse the two, and store %s only for the later launches"
                                   : "If nothing else reads %s, fuse the two, and keep it in registers",
           found.names);
    mw_show(kernel, found.worst, fix,
            "$type v = ...; /* what the first kernel stores to $array[$index] */\n"
            "... v ...      /* wherever the second reads it */");
}

void mw_weigh_fusion(const mw_advice_request *kernel, mw_fusion *fusion)
{
    *fusion =
        (mw_fusion){.is_elementwise = is_elementwise(kernel), .whole.seconds = kernel->prediction->seconds};
    for (mw_resource k = 0; k < MW_RESOURCE_COUNT; k++)
        fusion->whole.busy_seconds[k] = kernel->prediction->resources[k].busy_seconds;
    for (size_t k = 0; k < kernel->workload->site_count; k++)
        fusion->has_input |= kernel->workload->sites[k].access == MW_LOAD && mw_is_seen(kernel, k, MW_GLOBAL);
    const size_t count = kernel->workload->site_count;
    mw_error ignored; /* it then fuses with nothing */
    mw_site_change *sites = mw_alloc(2 * count, sizeof *sites, &ignored);
    if (!sites)
        return;
    weigh_as_producer(kernel, &(mw_change){.sites = sites, .site_count = count}, fusion);
    weigh_as_consumer(kernel, &(mw_change){.sites = sites + count, .site_count = count}, fusion);
    free(sites);
}

/* The bytes must agree, which also tells whether this producer is the launch that the consumer followed. The
 * two halves' loads on each resource add up, but their waits overlap, and their groups start only once. */
double mw_fused_seconds(const mw_fusion *producer, const mw_fusion *consumer)
{
    if (!(producer->written_bytes > 0 && consumer->passed_bytes > 0) ||
        !(producer->is_elementwise || consumer->is_elementwise) ||
        fabs(consumer->received_bytes / producer->written_bytes - 1) > 0.1)
        return 0;
    const double unstored =
        consumer->is_needed_later ? 0 : fmin(consumer->passed_bytes / producer->written_bytes, 1);
    double seconds = fmax(producer->unstored.seconds, consumer->unloaded.seconds);
    if (producer->has_input)
        seconds = fmax(seconds, fmin(producer->whole.seconds, consumer->whole.seconds));
    for (mw_resource k = 0; k < MW_RESOURCE_COUNT; k++) {
        const double first =
            unstored * producer->unstored.busy_seconds[k] + (1 - unstored) * producer->whole.busy_seconds[k];
        if (k != MW_RESOURCE_DISPATCH)
            seconds = fmax(seconds, (first + consumer->unloaded.busy_seconds[k]) / FULLEST);
    }
    return seconds;
}
