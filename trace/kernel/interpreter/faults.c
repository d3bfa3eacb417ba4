/* What a kernel did wrong, and where. */
#include "trace/kernel/interpreter/interpreter.h"

#include "base/dialect.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[72];
} index_text;

static index_text spell_index(const uint64_t *id, unsigned dimensions)
{
    index_text index;
    if (dimensions <= 1)
        snprintf(index.text, sizeof index.text, "%" PRIu64, id[0]);
    else if (dimensions == 2)
        snprintf(index.text, sizeof index.text, "(%" PRIu64 ", %" PRIu64 ")", id[0], id[1]);
    else
        snprintf(index.text, sizeof index.text, "(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", id[0], id[1],
                 id[2]);
    return index;
}

/* The format is in OpenCL's terms: see base/dialect.h. */
bool mw_item_fault(const context *c, ir_value source, unsigned lane, const char *format, ...)
{
    const interpreter *m = c->interpreter;
    char deed[1024];
    va_list arguments;
    va_start(arguments, format);
    mw_vphrase(deed, sizeof deed, m->workload.is_cuda, format, arguments);
    va_end(arguments);

    uint64_t group[3], local[3], global[3];
    for (unsigned k = 0; k < 3; k++) {
        group[k] = c->group->id[k];
        local[k] = lane_of(id_of(m, c->warp->index, k), lane);
        global[k] = m->launch->offset[k] + group[k] * m->launch->local[k] + local[k];
    }
    const unsigned dimensions = m->launch->dimensions;
    const ir_place place = m->kernel->code[source].place;
    const char *file = m->kernel->files[place.file];
    if (m->workload.is_cuda) /* as threadIdx and blockIdx give them */
        return mw_fail_at(c->error, file, place.line, "thread %s of block %s %s",
                          spell_index(local, dimensions).text, spell_index(group, dimensions).text, deed);
    return mw_fail_at(c->error, file, place.line, "work-item %s %s", spell_index(global, dimensions).text,
                      deed);
}

bool mw_fault_out_of_bounds(const context *c, ir_value source, unsigned lane, const region *target,
                            uint64_t pointer, unsigned bytes)
{
    static const char *const verbs[] = {"reads", "writes", "updates"};
    const interpreter *m = c->interpreter;
    const char *verb = verbs[m->kernel->code[source].how.op - OP_LOAD];
    if (!target || pointer >> (POINTER_TAG_SHIFT - 1) == 0) /* no region has so low a pointer */
        return mw_item_fault(c, source, lane,
                             "%s through a null or stray pointer, out of bounds of every buffer", verb);
    /* Of an access that only ends outside, name the first element that is. */
    int64_t offset = (int64_t)(pointer - target->pointer);
    if ((uint64_t)offset < target->bytes && (uint64_t)offset + bytes > target->bytes)
        offset = (int64_t)target->bytes;
    const ir_region *declared = &m->kernel->regions[target - m->regions];
    if (m->workload.is_cuda && target->element_bytes == 1 &&
        declared->parameter == IR_NONE) /* PTX has lost its type */
        return mw_item_fault(c, source, lane,
                             "%s byte %" PRId64 " of %s%s, which is out of bounds: it has %" PRIu64
                             " bytes%s",
                             verb, offset, strchr(declared->name, ' ') ? "its " : "", declared->name,
                             target->bytes, declared->is_dynamic ? ", as the launch's 'shared' says" : "");
    offset -= (int64_t)target->start;
    const int64_t size = target->element_bytes, index = offset / size - (offset % size < 0);
    const uint64_t room = target->bytes - target->start, count = room / target->element_bytes;
    const char *name = declared->name;
    return mw_item_fault(c, source, lane,
                         "%s %s[%" PRId64 "], which is out of bounds: %s has %" PRIu64 " element%s (%" PRIu64
                         " bytes)",
                         verb, name, index, name, count, count == 1 ? "" : "s", room);
}

/* A device maps whole pages, so a load a little outside a buffer gets stray values and no fault. Local memory
 * has nothing below its first byte. */
bool mw_tolerate_overread(const context *c, ir_value source, unsigned lane, const region *target,
                          uint64_t pointer, unsigned bytes)
{
    interpreter *m = c->interpreter;
    if (!m->launch->allows_overreads || !target || m->kernel->code[source].how.op != OP_LOAD)
        return false;
    const uint64_t after = MW_BUFFER_ALIGNMENT / 2, before = target->base < after ? target->base : after;
    if (pointer - target->pointer + before >= before + target->bytes + after)
        return false;
    context quiet = *c;
    quiet.error = &m->overread;
    if (!*m->overread.message)
        mw_fault_out_of_bounds(&quiet, source, lane, target, pointer, bytes);
    return true;
}
