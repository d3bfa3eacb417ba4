/* Writes a launch as a case file. */
#include "engine/capture/recorder.h"

#include "base/document.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void print_type(mw_type type, FILE *out)
{
    fputs(mw_scalar_name(type.scalar), out);
    if (type.components > 1)
        fprintf(out, "%u", type.components);
}

/* A part is its first argument's own buffer, if that points to its start. */
static bool is_own(const mw_layout *layout, size_t part)
{
    const mw_part *p = &layout->parts[part];
    for (size_t k = 0; k < p->first_slot; k++)
        if (layout->pointers[k].allocation && layout->part_of[k] == part)
            return false;
    return layout->pointers[p->first_slot].offset == p->start.offset;
}

void mw_print_part_name(const mw_layout *layout, size_t part, FILE *out)
{
    fprintf(out, "%s%s", layout->kernel->slots[layout->parts[part].first_slot].name,
            is_own(layout, part) ? "" : "_memory");
}

static bool is_sampled(const mw_part *part)
{
    return part->file && part->data_bytes < part->bytes;
}

static void print_buffer(const mw_layout *layout, const mw_part *part, FILE *out)
{
    static const char *const places[] = {[MW_IN_DEVICE] = "",
                                         [MW_IN_HOST] = " in host",
                                         [MW_IN_SVM_COARSE] = " in svm-coarse",
                                         [MW_IN_SVM_FINE] = " in svm-fine"};
    const uint64_t size = mw_scalar_bytes(part->type.scalar),
                   piece = part->data_bytes / MW_SAMPLE_PIECES / size,
                   stride = part->bytes / size / MW_SAMPLE_PIECES;
    print_type(part->type, out);
    fprintf(out, "[%" PRIu64 "]%s", part->bytes / mw_type_bytes(part->type), places[part->start.placement]);
    if (is_sampled(part))
        fprintf(out, " of %s_sample[i / %" PRIu64 " %% %d * %" PRIu64 " + i %% %" PRIu64 " %% %" PRIu64 "]",
                layout->kernel->slots[part->first_slot].name, stride, MW_SAMPLE_PIECES, piece, stride, piece);
    else if (part->file)
        fprintf(out, " from %s", part->file);
    fputc('\n', out);
}

static void print_shared_buffers(const mw_layout *layout, FILE *out)
{
    const char *heading = "\n[buffers]\n";
    for (size_t k = 0; k < layout->part_count; k++) {
        const mw_part *part = &layout->parts[k];
        if (is_sampled(part)) {
            fprintf(out, "%s%s_sample = %s[] from %s\n", heading,
                    layout->kernel->slots[part->first_slot].name, mw_scalar_name(part->type.scalar),
                    part->file);
            heading = "";
        }
        if (!is_own(layout, k)) {
            fputs(heading, out);
            heading = "";
            mw_print_part_name(layout, k, out);
            fputs(" = ", out);
            print_buffer(layout, part, out);
        }
    }
}

/* False for a number that a case cannot spell exactly. */
static bool spell(mw_scalar scalar, const uint8_t *bytes, char *text, size_t room)
{
    const unsigned size = mw_scalar_bytes(scalar), spare = 64 - 8 * size;
    const uint64_t bits = mw_load_bits(bytes, size);
    if (!mw_scalar_is_real(scalar)) {
        const int64_t value = mw_scalar_is_signed(scalar) ? (int64_t)(bits << spare) >> spare : (int64_t)bits;
        snprintf(text, room, "%" PRId64, value);
        return value != INT64_MIN && (value >= 0 || mw_scalar_is_signed(scalar));
    }
    float narrow = NAN;
    double value;
    if (scalar == MW_DOUBLE)
        memcpy(&value, bytes, sizeof value);
    else if (scalar == MW_FLOAT)
        memcpy(&narrow, bytes, sizeof narrow);
    value = scalar == MW_DOUBLE ? value : narrow;
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, room, "%.*g", digits, value);
        if (scalar == MW_DOUBLE ? mw_strtod(text, NULL) == value : (float)mw_strtod(text, NULL) == narrow)
            break;
    }
    if (!strpbrk(text, ".e"))
        snprintf(text + strlen(text), room - strlen(text), ".0");
    return fabs(value) < 1e15;
}

static void print_value(const mw_slot *slot, const uint8_t *bytes, FILE *out)
{
    char texts[16][40];
    const unsigned count = slot->type.components;
    bool is_plain = count > 0;
    for (unsigned k = 0; is_plain && k < count; k++)
        is_plain = spell(slot->type.scalar, bytes + (size_t)k * mw_scalar_bytes(slot->type.scalar), texts[k],
                         sizeof *texts);
    fputs(!is_plain ? "raw(" : count > 1 ? "(" : "", out);
    for (size_t k = 0; !is_plain && k < slot->bytes; k++)
        fprintf(out, "%s%02x", k > 0 && k % 4 == 0 ? " " : "", bytes[k]);
    for (unsigned k = 0; is_plain && k < count; k++)
        fprintf(out, "%s%s", k ? ", " : "", texts[k]);
    fputs(!is_plain || count > 1 ? ")\n" : "\n", out);
}

static void print_local(const mw_slot *slot, size_t bytes, FILE *out)
{
    const mw_type type =
        slot->type.components && bytes % mw_type_bytes(slot->type) == 0 ? slot->type : (mw_type){MW_UCHAR, 1};
    fputs("local ", out);
    print_type(type, out);
    fprintf(out, "[%zu]\n", bytes / mw_type_bytes(type));
}

static void print_pointer(const mw_layout *layout, size_t slot, FILE *out)
{
    const size_t index = layout->part_of[slot];
    const mw_part *part = &layout->parts[index];
    if (part->first_slot == slot && is_own(layout, index)) {
        print_buffer(layout, part, out);
        return;
    }
    mw_print_part_name(layout, index, out);
    if (layout->pointers[slot].offset > part->start.offset)
        fprintf(out, " + %" PRIu64,
                (layout->pointers[slot].offset - part->start.offset) / mw_type_bytes(part->type));
    fputc('\n', out);
}

static void print_args(const mw_layout *layout, FILE *out)
{
    fputs("\n[args]\n", out);
    for (size_t k = 0; k < layout->kernel->slot_count; k++) {
        const mw_slot *slot = &layout->kernel->slots[k];
        if (slot->is_variable && !slot->use.is_used)
            continue;
        fprintf(out, "%s = ", slot->name);
        if (layout->pointers[k].allocation)
            print_pointer(layout, k, out);
        else if (slot->kind == MW_ARG_LOCAL)
            print_local(slot, layout->seen->args[slot->arg].bytes, out);
        else if (slot->is_null || slot->kind == MW_ARG_BUFFER)
            fputs("null\n", out);
        else
            print_value(slot, (const uint8_t *)layout->seen->args[slot->arg].value + slot->at, out);
    }
}

static void print_sizes(const char *key, const uint64_t *sizes, const uint64_t *units, unsigned count,
                        FILE *out)
{
    fprintf(out, "%s = ", key);
    for (unsigned k = 0; k < count; k++)
        fprintf(out, "%" PRIu64 "%s", sizes[k] / (units ? units[k] : 1), k + 1 < count ? ", " : "\n");
}

static void print_geometry(const mw_seen_launch *seen, FILE *out)
{
    unsigned dimensions = seen->dimensions;
    if (seen->code->is_cuda) {
        while (dimensions > 1 && seen->global[dimensions - 1] == 1)
            dimensions--;
        print_sizes("grid", seen->global, seen->local, dimensions, out);
        print_sizes("block", seen->local, NULL, dimensions, out);
    } else {
        print_sizes("global", seen->global, NULL, dimensions, out);
        if (seen->local[0])
            print_sizes("local", seen->local, NULL, dimensions, out);
    }
    if (seen->offset[0] || seen->offset[1] || seen->offset[2])
        print_sizes("offset", seen->offset, NULL, dimensions, out);
    if (seen->shared_bytes)
        fprintf(out, "shared = %" PRIu64 "\n", seen->shared_bytes);
}

/* The harness may have no tracer to find these. */
static void print_restores(const mw_layout *layout, FILE *out)
{
    const char *joint = "restore = ";
    for (size_t p = 0; layout->kernel->is_analysed && p < layout->part_count; p++) {
        bool is_written = false;
        for (size_t k = 0; k < layout->kernel->slot_count; k++)
            is_written |= layout->pointers[k].allocation && layout->part_of[k] == p &&
                          layout->kernel->slots[k].use.is_written;
        if (is_written && layout->parts[p].steers) {
            fputs(joint, out);
            mw_print_part_name(layout, p, out);
            joint = ", ";
        }
    }
    fputs(*joint == ',' ? "\n" : "", out);
}

char *mw_write_case(const mw_layout *layout, mw_error *error)
{
    const mw_seen_kernel *kernel = layout->kernel;
    mw_document text;
    if (!mw_document_open(&text, error))
        return NULL;
    fprintf(text.out, "format = 2\nkernel = %s\nentry = %s\n", kernel->file, kernel->entry);
    if (kernel->options && *kernel->options)
        fprintf(text.out, "options = %s\n", kernel->options);
    print_geometry(layout->seen, text.out);
    fputs("overread = warn\n", text.out);
    print_restores(layout, text.out);
    print_shared_buffers(layout, text.out);
    print_args(layout, text.out);
    return mw_document_finish(&text, true, error);
}
