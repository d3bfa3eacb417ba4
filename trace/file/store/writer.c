#include "trace/file/store/writer.h"

#include "base/alloc.h"
#include "base/id_map.h"
#include "trace/ranges.h"
#include "trace/walk.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HELD_BYTES = 12 << 20, HELD_RUNS = 1 << 19, MOST_BUFFERS = 64, WRITE_BYTES = 1 << 16 };

struct mw_trace_writer {
    FILE *out;
    const char *name;
    uint64_t written;
    mw_bytes staged; /* follows what is written */
    mw_bytes directory, codes;
    uint64_t kernel_count;
};

/* Consecutive events of one warp, among those in hand. */
typedef struct {
    uint64_t group;
    uint32_t warp, start, bytes;
} run;

struct mw_kernel_writer {
    mw_trace_writer *file;
    mw_bytes events;
    run *runs;
    size_t run_count, run_capacity;
    mw_id_map last_segments; /* by group */

    mw_site *sites;
    mw_range *site_spans;
    size_t site_count, site_capacity, span_capacity;
    mw_id_map site_numbers; /* by key: the index plus one */
    mw_ranges touched;
    bool has_barriers;
    uint64_t private_bytes;
};

static uint64_t offset_of_next_byte(const mw_trace_writer *writer)
{
    return writer->written + writer->staged.size;
}

/* Writes the staged bytes once there are `threshold` of them. */
static bool drain(mw_trace_writer *writer, size_t threshold, mw_error *error)
{
    mw_bytes *staged = &writer->staged;
    if (staged->failed || writer->directory.failed || writer->codes.failed)
        return mw_fail(error, "out of memory while writing %s", writer->name);
    if (staged->size < threshold)
        return true;
    if (fwrite(staged->data, 1, staged->size, writer->out) != staged->size || fflush(writer->out) != 0)
        return mw_fail(error, "cannot write %s: %s", writer->name, strerror(errno));
    writer->written += staged->size;
    staged->size = 0;
    return true;
}

mw_trace_writer *mw_trace_writer_new(FILE *out, const char *name, mw_error *error)
{
    mw_trace_writer *writer = mw_alloc(1, sizeof *writer, error);
    if (writer) {
        *writer = (mw_trace_writer){.out = out, .name = name};
        mw_put_bytes(&writer->staged, MW_TRACE_HEADER, MW_TRACE_HEADER_BYTES);
    }
    return writer;
}

bool mw_trace_writer_finish(mw_trace_writer *writer, mw_error *error)
{
    const uint64_t directory = offset_of_next_byte(writer);
    mw_put_number(&writer->staged, writer->kernel_count);
    mw_put_bytes(&writer->staged, writer->directory.data, writer->directory.size);
    mw_put_bytes(&writer->staged, writer->codes.data, writer->codes.size);
    mw_put_fixed(&writer->staged, directory, 8);
    mw_put_bytes(&writer->staged, MW_TRACE_END_MARK, strlen(MW_TRACE_END_MARK));
    return drain(writer, 1, error);
}

void mw_trace_writer_free(mw_trace_writer *writer)
{
    if (!writer)
        return;
    free(writer->staged.data);
    free(writer->directory.data);
    free(writer->codes.data);
    free(writer);
}

mw_kernel_writer *mw_kernel_writer_new(mw_trace_writer *writer, mw_error *error)
{
    mw_kernel_writer *kernel = mw_alloc(1, sizeof *kernel, error);
    if (kernel)
        kernel->file = writer;
    return kernel;
}

void mw_kernel_writer_free(mw_kernel_writer *kernel)
{
    if (!kernel)
        return;
    for (size_t k = 0; k < kernel->site_count; k++) {
        free((void *)kernel->sites[k].name);
        free((void *)kernel->sites[k].file);
        free((void *)kernel->sites[k].text);
    }
    free(kernel->sites);
    free(kernel->site_spans);
    free(kernel->events.data);
    free(kernel->runs);
    mw_id_map_free(&kernel->last_segments);
    mw_id_map_free(&kernel->site_numbers);
    mw_ranges_free(&kernel->touched);
    free(kernel);
}

bool mw_kernel_find_site(const mw_kernel_writer *kernel, uint64_t key, uint32_t *index)
{
    const uint64_t number = mw_id_map_get(&kernel->site_numbers, key);
    *index = (uint32_t)(number - 1);
    return number != 0;
}

bool mw_kernel_add_site(mw_kernel_writer *kernel, uint64_t key, const mw_site *site, uint32_t *index,
                        mw_error *error)
{
    const size_t count = kernel->site_count + 1;
    if (count > MW_MAX_TRACE_SITES)
        return mw_fail(error, "a kernel may have at most %d memory instructions", MW_MAX_TRACE_SITES);
    if (!mw_reserve(&kernel->sites, &kernel->site_capacity, count, sizeof *site, error) ||
        !mw_reserve(&kernel->site_spans, &kernel->span_capacity, count, sizeof(mw_range), error))
        return false;
    *index = (uint32_t)kernel->site_count++;
    kernel->site_spans[*index] = (mw_range){UINT64_MAX, 0};
    mw_site *copy = &kernel->sites[*index];
    *copy = *site;
    copy->name = mw_format(error, "%s", site->name ? site->name : "");
    copy->file = mw_format(error, "%s", site->file ? site->file : "");
    copy->text = mw_format(error, "%s", site->text ? site->text : "");
    return copy->name && copy->file && copy->text && mw_id_map_put(&kernel->site_numbers, key, count, error);
}

static bool note_addresses(mw_kernel_writer *kernel, const mw_event *request, mw_error *error)
{
    const mw_site *site = &kernel->sites[request->site];
    const mw_range span = mw_request_span(request, site->width_bytes);
    if (span.start >= span.end || span.end > MW_ADDRESS_LIMIT || span.end - site->width_bytes > span.end)
        return mw_fail(error, "the address 0x%" PRIx64 " does not fit in 48 bits",
                       span.end - site->width_bytes);
    if (site->space == MW_PRIVATE && span.end > kernel->private_bytes)
        kernel->private_bytes = span.end;
    if (site->space != MW_GLOBAL && site->space != MW_CONSTANT)
        return true;
    mw_range *all = &kernel->site_spans[request->site];
    all->start = span.start < all->start ? span.start : all->start;
    all->end = span.end > all->end ? span.end : all->end;
    return mw_ranges_add_request(&kernel->touched, request, site->width_bytes, error);
}

bool mw_kernel_add_event(mw_kernel_writer *kernel, uint64_t group, unsigned warp, const mw_event *event,
                         mw_error *error)
{
    if (event->kind == MW_REQUEST && !note_addresses(kernel, event, error))
        return false;
    kernel->has_barriers |= event->kind == MW_BARRIER;
    run *last = kernel->run_count ? &kernel->runs[kernel->run_count - 1] : NULL;
    if (!last || last->group != group || last->warp != warp) {
        if (!mw_grow(kernel->runs, kernel->run_capacity, kernel->run_count, error))
            return false;
        last = &kernel->runs[kernel->run_count++];
        *last = (run){.group = group, .warp = warp, .start = (uint32_t)kernel->events.size};
    }
    mw_put_event(&kernel->events, event);
    if (kernel->events.failed)
        return mw_fail(error, "out of memory while writing %s", kernel->file->name);
    last->bytes = (uint32_t)kernel->events.size - last->start;
    return (kernel->events.size < HELD_BYTES && kernel->run_count < HELD_RUNS) ||
           mw_kernel_flush(kernel, error);
}

static int by_group_warp_and_time(const void *left, const void *right)
{
    const run *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->warp != b->warp)
        return a->warp < b->warp ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

/* One group's sorted runs become a segment, with an extent for each warp. */
static bool write_segment(mw_kernel_writer *kernel, const run *runs, size_t count, mw_error *error)
{
    mw_bytes *out = &kernel->file->staged;
    const uint64_t offset = offset_of_next_byte(kernel->file);
    uint64_t extents = 1, bytes = 0;
    for (size_t k = 1; k < count; k++)
        extents += runs[k].warp != runs[k - 1].warp;
    mw_put_fixed(out, mw_id_map_get(&kernel->last_segments, runs->group), 8);
    mw_put_fixed(out, extents, 4);
    for (size_t k = 0; k < count; k++) {
        bytes += runs[k].bytes;
        if (k + 1 == count || runs[k + 1].warp != runs[k].warp) {
            mw_put_fixed(out, runs[k].warp, 4);
            mw_put_fixed(out, bytes, 4);
            bytes = 0;
        }
    }
    for (size_t k = 0; k < count; k++)
        mw_put_bytes(out, kernel->events.data + runs[k].start, runs[k].bytes);
    return mw_id_map_put(&kernel->last_segments, runs->group, offset, error) &&
           drain(kernel->file, WRITE_BYTES, error);
}

bool mw_kernel_flush(mw_kernel_writer *kernel, mw_error *error)
{
    run *runs = kernel->runs;
    if (!kernel->run_count)
        return true;
    qsort(runs, kernel->run_count, sizeof *runs, by_group_warp_and_time);
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < kernel->run_count; first = end) {
        while (end < kernel->run_count && runs[end].group == runs[first].group)
            end++;
        ok = write_segment(kernel, runs + first, end - first, error);
    }
    free(kernel->events.data);
    free(runs);
    kernel->events = (mw_bytes){0};
    kernel->runs = NULL;
    kernel->run_count = kernel->run_capacity = 0;
    return ok;
}

bool mw_kernel_end_groups(mw_kernel_writer *kernel, mw_error *error)
{
    return kernel->events.size < WRITE_BYTES / 2 || mw_kernel_flush(kernel, error);
}

uint64_t mw_kernel_group_count(const mw_kernel_writer *kernel)
{
    return kernel->last_segments.count;
}

static bool write_index(mw_kernel_writer *kernel, mw_error *error)
{
    mw_id_map_sort(&kernel->last_segments);
    for (size_t k = 0; k < kernel->last_segments.count; k++) {
        mw_put_fixed(&kernel->file->staged, kernel->last_segments.slots[k].key, 8);
        mw_put_fixed(&kernel->file->staged, kernel->last_segments.slots[k].value, 8);
        if (!drain(kernel->file, WRITE_BYTES, error))
            return false;
    }
    return true;
}

typedef struct {
    mw_buffer buffers[MOST_BUFFERS];
    char names[MOST_BUFFERS][24];
} inferred_buffers;

static void infer_buffers(mw_kernel_writer *kernel, inferred_buffers *inferred, mw_workload *shape)
{
    mw_ranges_limit(&kernel->touched, MOST_BUFFERS);
    for (size_t k = 0; k < kernel->touched.count; k++) {
        const mw_range range = kernel->touched.ranges[k];
        snprintf(inferred->names[k], sizeof inferred->names[k], "0x%" PRIx64, range.start);
        inferred->buffers[k] =
            (mw_buffer){inferred->names[k], range.start, range.end - range.start, MW_IN_DEVICE};
    }
    for (size_t k = 0; k < kernel->site_count; k++) {
        const bool is_global = kernel->sites[k].space == MW_GLOBAL && kernel->site_spans[k].end;
        kernel->sites[k].buffer = is_global ? mw_ranges_find(&kernel->touched, kernel->site_spans[k]) : -1;
    }
    shape->buffers = inferred->buffers;
    shape->buffer_count = kernel->touched.count;
}

static void add_code(mw_bytes *codes, const mw_workload *workload)
{
    mw_bytes code = {0};
    mw_put_code(&code, workload);
    mw_put_number(codes, code.size);
    mw_put_bytes(codes, code.data, code.size);
    codes->failed |= code.failed;
    free(code.data);
}

bool mw_kernel_finish(mw_kernel_writer *kernel, const mw_trace_kernel *about, const mw_workload *shape,
                      unsigned flags, mw_error *error)
{
    mw_trace_writer *file = kernel->file;
    if (!mw_kernel_flush(kernel, error))
        return false;
    const uint64_t index = offset_of_next_byte(file);
    if (!write_index(kernel, error))
        return false;

    mw_workload whole = *shape;
    inferred_buffers inferred;
    whole.group_count = mw_kernel_group_count(kernel);
    whole.has_barriers |= kernel->has_barriers;
    if (whole.private_bytes < kernel->private_bytes)
        whole.private_bytes = kernel->private_bytes;
    whole.sites = kernel->sites;
    whole.site_count = kernel->site_count;
    if (!whole.buffers)
        infer_buffers(kernel, &inferred, &whole);
    const uint64_t shape_offset = offset_of_next_byte(file);
    mw_put_shape(&file->staged, &whole);

    mw_put_text(&file->directory, about->name);
    mw_put_text(&file->directory, about->label);
    const uint64_t numbers[] = {about->useful_bytes, flags, index, shape_offset,
                                offset_of_next_byte(file) - shape_offset};
    for (size_t k = 0; k < MW_COUNT(numbers); k++)
        mw_put_number(&file->directory, numbers[k]);
    add_code(&file->codes, &whole);
    file->kernel_count++;
    return drain(file, WRITE_BYTES, error);
}

typedef struct {
    mw_kernel_writer *kernel;
    uint64_t group;
} recording;

static bool record_event(void *context, unsigned warp, const mw_event *event, bool *stop, mw_error *error)
{
    (void)stop;
    const recording *place = context;
    return mw_kernel_add_event(place->kernel, place->group, warp, event, error);
}

bool mw_trace_write_workload(mw_trace_writer *writer, mw_workload *workload, uint64_t groups,
                             const mw_trace_kernel *about, mw_error *error)
{
    recording place = {.kernel = mw_kernel_writer_new(writer, error)};
    bool ok = place.kernel;
    for (uint32_t k = 0, index; ok && k < workload->site_count; k++)
        ok = mw_kernel_add_site(place.kernel, k, &workload->sites[k], &index, error);
    for (; ok && place.group < groups; place.group++)
        ok = mw_walk_group(workload, place.group, record_event, &place, error) &&
             mw_kernel_end_groups(place.kernel, error);
    ok = ok && mw_kernel_finish(place.kernel, about, workload, 0, error);
    mw_kernel_writer_free(place.kernel);
    return ok;
}
