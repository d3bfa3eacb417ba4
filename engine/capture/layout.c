/* Turns a launch's pointers into a case's buffers. A pooled allocator, such as PyTorch's or CuPy's, puts many
 * arrays into one allocation and tells nobody where they end. So an array is taken to end at the first
 * argument that lies beyond all that the kernel was seen to touch of it. */
#include "engine/capture/recorder.h"

#include "base/alloc.h"
#include "base/hash.h"

#include <stdlib.h>

/* A part starts at a multiple of this, so that its pointers keep their places in lines and sectors. */
enum { PART_ALIGNMENT = 256 };

/* A survey reads this much before a pointer, for a stencil that is given its first inner point. */
enum { HALO_BYTES = 1 << 18 };

/* Contents that decide only branches are sampled if they are above this share of the largest buffer allowed.
 */
enum { SAMPLE_SHARE = 16, WORD_BYTES = 4 };

#define DENSE 0.5

static uint64_t aligned_down(uint64_t offset)
{
    return offset / PART_ALIGNMENT * PART_ALIGNMENT;
}

static mw_part part_for(const mw_layout *layout, size_t slot, uint64_t low, uint64_t high)
{
    const mw_arg_use *use = &layout->kernel->slots[slot].use;
    mw_part part = {.start = layout->pointers[slot],
                    .bytes = high - low,
                    .first_slot = slot,
                    .users = 1,
                    .type = layout->kernel->slots[slot].type,
                    .steers = use->steers,
                    .indexes = use->indexes};
    part.start.offset = low;
    return part;
}

/* A type that the kernel's code does not give is guessed from its accesses. Only its size matters. */
static void choose_types(mw_layout *layout, const mw_reach *reaches)
{
    for (size_t p = 0; p < layout->part_count; p++) {
        mw_part *part = &layout->parts[p];
        const unsigned width = reaches && reaches[part->first_slot].width_bytes
                                   ? reaches[part->first_slot].width_bytes
                                   : WORD_BYTES;
        if (!part->type.components)
            part->type = (mw_type){width == 1     ? MW_UCHAR
                                   : width == 2   ? MW_USHORT
                                   : part->steers ? MW_UINT
                                                  : MW_FLOAT,
                                   1};
        bool fits =
            part->bytes % mw_type_bytes(part->type) == 0 && (!part->steers || part->type.components != 3);
        for (size_t k = 0; k < layout->kernel->slot_count; k++)
            fits &= !layout->pointers[k].allocation || layout->part_of[k] != p ||
                    (layout->pointers[k].offset - part->start.offset) % mw_type_bytes(part->type) == 0;
        if (!fits)
            part->type = (mw_type){MW_UCHAR, 1};
    }
}

void mw_lay_out_apart(mw_layout *layout, uint64_t most_buffer_bytes)
{
    mw_layout_drop_contents(layout);
    layout->part_count = 0;
    for (size_t k = 0; k < layout->kernel->slot_count; k++) {
        const mw_pointer *pointer = &layout->pointers[k];
        if (!pointer->allocation)
            continue;
        uint64_t low = 0, high = pointer->allocation_bytes;
        if (layout->kernel->slots[k].use.steers) {
            low = aligned_down(pointer->offset > HALO_BYTES ? pointer->offset - HALO_BYTES : 0);
            high = layout->kernel->slots[k].use.indexes && high - low > most_buffer_bytes
                       ? low + most_buffer_bytes
                       : high;
        }
        layout->part_of[k] = layout->part_count;
        layout->parts[layout->part_count++] = part_for(layout, k, low, high);
    }
    choose_types(layout, NULL);
}

/* Contents are cut to what is touched only where that is sure, and saves much. */
static mw_part extent_of(const mw_layout *layout, size_t slot, const mw_reach *reaches)
{
    const mw_pointer *pointer = &layout->pointers[slot];
    const mw_slot *s = &layout->kernel->slots[slot];
    uint64_t high = pointer->allocation_bytes;
    if (!reaches || s->is_variable)
        return part_for(layout, slot, 0, high);
    const mw_footprint *touched = &reaches[slot].footprint;
    const uint64_t first = touched->density > 0 ? mw_reached_offset(pointer, touched->low) : high,
                   end = touched->density > 0 ? mw_reached_offset(pointer, touched->high) : 0,
                   low = aligned_down(first < pointer->offset ? first : pointer->offset);
    for (size_t k = 0; k < layout->kernel->slot_count; k++) {
        const mw_pointer *other = &layout->pointers[k];
        if (other->allocation == pointer->allocation && other->offset > pointer->offset &&
            other->offset >= end && other->offset < high)
            high = other->offset;
    }
    if (s->use.steers && !s->use.is_gathered && touched->density >= DENSE && end > pointer->offset &&
        end - low < (high - low) / 2)
        high = end;
    return part_for(layout, slot, low, high);
}

static bool overlap(const mw_part *a, const mw_part *b)
{
    return a->start.allocation == b->start.allocation && a->start.offset < b->start.offset + b->bytes &&
           b->start.offset < a->start.offset + a->bytes;
}

/* The later part goes, and the last takes its number. */
static void merge(mw_layout *layout, size_t earlier, size_t later)
{
    mw_part *a = &layout->parts[earlier], *b = &layout->parts[later];
    const uint64_t a_end = a->start.offset + a->bytes, b_end = b->start.offset + b->bytes;
    a->start.offset = a->start.offset < b->start.offset ? a->start.offset : b->start.offset;
    a->bytes = (a_end > b_end ? a_end : b_end) - a->start.offset;
    a->users += b->users;
    a->steers |= b->steers;
    a->indexes |= b->indexes;
    *b = layout->parts[--layout->part_count];
    for (size_t *of = layout->part_of; of < layout->part_of + layout->kernel->slot_count; of++)
        *of = *of == later ? earlier : *of == layout->part_count ? later : *of;
}

void mw_lay_out(mw_layout *layout, const mw_reach *reaches)
{
    mw_layout_drop_contents(layout);
    layout->part_count = 0;
    for (size_t k = 0; k < layout->kernel->slot_count; k++) {
        layout->part_of[k] = layout->pointers[k].allocation ? layout->part_count : SIZE_MAX;
        if (layout->pointers[k].allocation)
            layout->parts[layout->part_count++] = extent_of(layout, k, reaches);
    }
    for (size_t before = 0; before != layout->part_count;) {
        before = layout->part_count;
        for (size_t a = 0; a < layout->part_count; a++)
            for (size_t b = layout->part_count; b-- > a + 1;)
                if (overlap(&layout->parts[a], &layout->parts[b]))
                    merge(layout, a, b);
    }
    choose_types(layout, reaches);
}

static bool read_sample(mw_part *part, mw_launcher_process *process, mw_error *error)
{
    const uint64_t size = mw_scalar_bytes(part->type.scalar), piece = part->data_bytes / MW_SAMPLE_PIECES,
                   stride = part->bytes / size / MW_SAMPLE_PIECES * size;
    for (uint64_t k = 0; k < MW_SAMPLE_PIECES; k++)
        if (!mw_watch_read(process, part->start.allocation, part->start.offset + k * stride, piece,
                           part->data + k * piece, error))
            return false;
    return true;
}

bool mw_read_parts(mw_layout *layout, mw_launcher_process *process, uint64_t most_buffer_bytes,
                   mw_error *error)
{
    const uint64_t unit = (uint64_t)MW_SAMPLE_PIECES * PART_ALIGNMENT,
                   units = most_buffer_bytes / SAMPLE_SHARE / unit, sample_bytes = (units ? units : 1) * unit;
    for (mw_part *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        if (!part->steers)
            continue;
        if (part->indexes && part->bytes > most_buffer_bytes)
            return mw_fail(error, "it needs the contents of %s, whose %s are over %s (--max-buffer)",
                           layout->kernel->slots[part->first_slot].name,
                           mw_bytes_text((double)part->bytes).text,
                           mw_bytes_text((double)most_buffer_bytes).text);
        part->data_bytes = part->indexes || part->bytes <= sample_bytes ? part->bytes : sample_bytes;
        if (!(part->data = mw_alloc(part->data_bytes, 1, error)) ||
            !(part->data_bytes < part->bytes
                  ? read_sample(part, process, error)
                  : mw_watch_read(process, part->start.allocation, part->start.offset, part->bytes,
                                  part->data, error)))
            return false;
    }
    return true;
}

uint64_t mw_layout_hash(const mw_layout *layout)
{
    uint64_t hash = 0;
    for (size_t k = 0; k < layout->kernel->slot_count; k++) {
        if (!layout->pointers[k].allocation)
            continue;
        const mw_part *part = &layout->parts[layout->part_of[k]];
        const uint64_t place[] = {part->first_slot, layout->pointers[k].offset - part->start.offset,
                                  part->start.placement};
        mw_hash_bytes(&hash, place, sizeof place);
        if (part->data && part->first_slot == k)
            mw_hash_bytes(&hash, part->data, part->data_bytes);
    }
    return hash;
}

void mw_layout_drop_contents(mw_layout *layout)
{
    for (mw_part *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        free(part->data);
        part->data = NULL;
    }
}
