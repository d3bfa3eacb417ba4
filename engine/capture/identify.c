/* Two launches are the same if they ask the same of memory. They then have one *shape*: kernel, sizes, and
 * the values that reach an address or a branch. So a time step or a learning rate makes no new row. They also
 * have the same contents in the buffers that steer, which are read again only if something may have written
 * them. */
#include "engine/capture/identify.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "cuda/names.h"

#include <fnmatch.h>
#include <stdlib.h>

struct mw_known_kernel {
    mw_seen_kernel kernel;
    char *obstacle;          /* to storing any launch of it, or NULL */
    const mw_reach *reaches; /* of its latest row that has any */
};

struct mw_shape {
    size_t row;     /* of its latest launch */
    uint64_t state; /* of that launch's pointers, and of the versions of those that steer */
    size_t launches;
};

static bool matches(const char *const *patterns, const mw_seen_kernel *kernel)
{
    char bare[256];
    snprintf(bare, sizeof bare, "%.*s", (int)strcspn(kernel->name, "<("), kernel->name);
    for (; *patterns; patterns++)
        if (!fnmatch(*patterns, kernel->name, 0) || !fnmatch(*patterns, bare, 0) ||
            !fnmatch(*patterns, kernel->entry, 0))
            return true;
    return false;
}

/* A kernel that the tracer refuses is still stored, with all its buffers: it can be measured, and the machine
 * that predicts may have a compiler that this one lacks. */
static bool prepare_kernel(mw_identifier *known, mw_seen_kernel *kernel, mw_launcher_process *process,
                           mw_error *why)
{
    mw_vault *vault = &known->ledger.vault;
    mw_layout *layout = &known->layout;
    const mw_capture_request *request = vault->request;
    const mw_seen_code *code = layout->seen->code;
    if ((*request->chosen && !matches(request->chosen, kernel)) || matches(request->skipped, kernel))
        return mw_fail(why, "it was left out by --kernel or --skip");
    if (!mw_find_slots(kernel, layout->seen, process, why) ||
        !mw_find_pointers(kernel, layout->seen, process, layout->pointers, why))
        return false;
    kernel->file = kernel->is_cuda ? mw_vault_keep(vault, "kernels/", kernel->name, ".ptx", code->text,
                                                   strlen(code->text), why)
                                   : mw_keep_opencl_source(vault, code, kernel->name, &kernel->options, why);
    if (!kernel->file)
        return false;
    mw_error refusal;
    mw_lay_out_apart(layout, request->most_buffer_bytes);
    mw_find_slot_uses(known->tracer, request->directory, kernel, layout, &refusal);
    return true;
}

static uint64_t kernel_key(const mw_seen_launch *seen)
{
    uint64_t key = (uintptr_t)seen->code;
    mw_hash_text(&key, seen->entry);
    for (size_t k = 0; seen->code->is_cuda && seen->code->text && k < seen->arg_count; k++)
        for (size_t p = 0; p < seen->args[k].pointer_count; p++)
            mw_hash_number(&key, k << 32 | seen->args[k].pointers[p].at);
    return key;
}

static mw_known_kernel *find_kernel(mw_identifier *known, const mw_seen_launch *seen,
                                    mw_launcher_process *process, mw_error *error)
{
    const uint64_t key = kernel_key(seen) + !!seen->obstacle,
                   number = mw_id_map_get(&known->kernel_keys, key);
    if (number)
        return known->kernels[number - 1];
    mw_known_kernel *added = mw_grow(known->kernels, known->kernel_capacity, known->kernel_count, error)
                                 ? mw_alloc(1, sizeof *added, error)
                                 : NULL;
    if (!added)
        return NULL;
    known->kernels[known->kernel_count++] = added;
    mw_seen_kernel *kernel = &added->kernel;
    kernel->is_cuda = seen->code->is_cuda;
    kernel->entry = mw_format(error, "%s", seen->entry);
    kernel->name =
        kernel->is_cuda ? mw_cuda_spelling(seen->entry, error) : mw_format(error, "%s", seen->entry);
    if (!kernel->name || !kernel->entry)
        return NULL;
    kernel->name[kernel->is_cuda ? mw_cuda_name_length(kernel->name) : strlen(kernel->name)] = '\0';
    known->layout.kernel = kernel;
    mw_error why;
    if (!seen->obstacle && !prepare_kernel(known, kernel, process, &why) &&
        !(added->obstacle = mw_format(error, "%s", why.message)))
        return NULL;
    return mw_id_map_put(&known->kernel_keys, key, known->kernel_count, error) ? added : NULL;
}

/* Kernels of one name, which may be one kernel compiled several times, share their rows and their limit. */
static uint64_t name_key(const mw_layout *layout)
{
    uint64_t key = 0;
    mw_hash_text(&key, layout->kernel->name);
    mw_hash_text(&key, layout->seen->device);
    return key;
}

static bool unstored_row(mw_identifier *known, const char *reason, size_t *row, mw_error *error)
{
    uint64_t key = name_key(&known->layout);
    mw_hash_text(&key, reason);
    *row = mw_id_map_get(&known->row_keys, key) - 1;
    if (*row != SIZE_MAX)
        return true;
    *row = known->ledger.count;
    return mw_ledger_add(&known->ledger, known->layout.kernel, known->layout.seen->device, reason, error) &&
           mw_id_map_put(&known->row_keys, key, known->ledger.count, error);
}

static uint64_t shape_key(const mw_layout *layout)
{
    const mw_seen_launch *seen = layout->seen;
    const mw_seen_kernel *kernel = layout->kernel;
    uint64_t key = name_key(layout);
    mw_hash_text(&key, kernel->entry);
    mw_hash_text(&key, kernel->file);
    mw_hash_text(&key, kernel->options);
    mw_hash_bytes(&key, seen->global, sizeof seen->global);
    mw_hash_bytes(&key, seen->local, sizeof seen->local);
    mw_hash_bytes(&key, seen->offset, sizeof seen->offset);
    mw_hash_number(&key, seen->shared_bytes * 4 + seen->dimensions);
    for (size_t k = 0; k < kernel->slot_count; k++) {
        const mw_slot *slot = &kernel->slots[k];
        if (slot->kind == MW_ARG_VALUE && slot->use.steers)
            mw_hash_bytes(&key, (const char *)seen->args[slot->arg].value + slot->at, slot->bytes);
        else
            mw_hash_number(&key, slot->kind == MW_ARG_LOCAL ? seen->args[slot->arg].bytes
                                                            : layout->pointers[k].allocation != 0);
    }
    return key;
}

/* 0 if the host can change the contents unseen. */
static uint64_t state_of(const mw_identifier *known)
{
    const mw_layout *layout = &known->layout;
    uint64_t state = 1;
    for (size_t k = 0; k < layout->kernel->slot_count; k++) {
        const mw_pointer *pointer = &layout->pointers[k];
        const bool steers = layout->kernel->is_analysed && layout->kernel->slots[k].use.steers;
        if (steers && pointer->allocation && pointer->placement != MW_IN_DEVICE)
            return 0;
        const uint64_t parts[] = {pointer->allocation, pointer->offset,
                                  steers ? mw_id_map_get(&known->versions, pointer->allocation) : 0};
        mw_hash_bytes(&state, parts, sizeof parts);
    }
    return state;
}

/* With no tracer every buffer seems to steer, and an output would make each launch distinct. */
static bool lay_out_and_read(mw_identifier *known, const mw_reach *reaches, mw_launcher_process *process,
                             uint64_t *key, mw_error *why)
{
    mw_layout *layout = &known->layout;
    mw_lay_out(layout, reaches);
    const bool ok = !layout->kernel->is_analysed ||
                    mw_read_parts(layout, process, known->ledger.vault.request->most_buffer_bytes, why);
    mw_hash_number(key, mw_layout_hash(layout));
    return ok;
}

/* NULL if the tracer cannot run the launch, which `predict` will then report. */
static mw_reach *survey(mw_identifier *known, mw_launcher_process *process)
{
    const mw_capture_request *request = known->ledger.vault.request;
    mw_layout *layout = &known->layout;
    mw_error failure;
    mw_reach *reaches =
        layout->kernel->is_analysed ? mw_alloc(layout->kernel->slot_count, sizeof *reaches, &failure) : NULL;
    mw_lay_out_apart(layout, request->most_buffer_bytes);
    if (reaches && mw_read_parts(layout, process, request->most_buffer_bytes, &failure) &&
        mw_find_reaches(known->tracer, request->directory, layout, reaches, &failure))
        return reaches;
    free(reaches);
    return NULL;
}

static bool keep_contents(mw_identifier *known, mw_launcher_process *process, mw_error *why)
{
    mw_layout *layout = &known->layout;
    mw_vault *vault = &known->ledger.vault;
    if (!layout->kernel->is_analysed &&
        !mw_read_parts(layout, process, vault->request->most_buffer_bytes, why))
        return false;
    for (mw_part *part = layout->parts; part < layout->parts + layout->part_count; part++)
        if (part->data &&
            !(part->file = mw_vault_keep(vault, "data/", layout->kernel->slots[part->first_slot].name, ".bin",
                                         part->data, part->data_bytes, why)))
            return false;
    return true;
}

static bool add_case(mw_identifier *known, mw_reach *reaches, mw_error *error)
{
    const mw_layout *layout = &known->layout;
    mw_row *row = mw_ledger_add(&known->ledger, layout->kernel, layout->seen->device, NULL, error);
    if (!row) {
        free(reaches);
        return false;
    }
    row->reaches = reaches;
    row->body = mw_write_case(layout, error);
    row->parts = mw_alloc(layout->part_count + 1, sizeof *row->parts, error);
    if (!layout->seen->local[0])
        row->note = "the driver chose the work-group's size, and memwall's default stands for it";
    for (size_t k = 0; row->parts && k < layout->part_count; k++) {
        mw_part *part = memcpy(&row->parts[k], &layout->parts[k], sizeof *part);
        part->start.offset -= layout->pointers[part->first_slot].offset;
        part->data = NULL;
        if (part->file && part->data_bytes < part->bytes)
            row->note = "a large buffer decides branches, and only a sample of it was stored (--max-buffer)";
    }
    const uint64_t name = name_key(layout);
    return row->body && row->parts &&
           mw_id_map_put(&known->stored_counts, name, mw_id_map_get(&known->stored_counts, name) + 1, error);
}

static bool is_full(const mw_identifier *known, mw_error *why)
{
    const size_t most = known->ledger.vault.request->most_distinct;
    (void)mw_fail(
        why, "the kernel's first %zu distinct launches were stored, and these are the rest (--max-distinct)",
        most);
    return mw_id_map_get(&known->stored_counts, name_key(&known->layout)) >= most;
}

static bool find_by_contents(mw_identifier *known, uint64_t shape, const mw_row *like,
                             mw_launcher_process *process, size_t *row, mw_error *error)
{
    mw_error why;
    uint64_t key = shape;
    if (like && lay_out_and_read(known, like->reaches, process, &key, &why) &&
        (*row = mw_id_map_get(&known->row_keys, key) - 1) != SIZE_MAX)
        return true;
    if (is_full(known, &why))
        return unstored_row(known, why.message, row, error);
    mw_reach *reaches = survey(known, process);
    key = shape;
    const bool is_read = lay_out_and_read(known, reaches, process, &key, &why);
    *row = is_read ? mw_id_map_get(&known->row_keys, key) - 1 : SIZE_MAX;
    if (is_read && *row == SIZE_MAX && keep_contents(known, process, &why)) {
        *row = known->ledger.count;
        return add_case(known, reaches, error) && mw_id_map_put(&known->row_keys, key, *row + 1, error);
    }
    free(reaches);
    return *row != SIZE_MAX || unstored_row(known, why.message, row, error);
}

/* Managed memory can change unseen, so the contents are also compared at launches 2, 4, 8 and so on. Once a
 * shape's launches go unstored they stay so, which bounds the cost of a long run. */
static bool find_by_shape(mw_identifier *known, mw_launcher_process *process, size_t *row, mw_error *error)
{
    const uint64_t key = shape_key(&known->layout), state = state_of(known);
    const size_t number = mw_id_map_get(&known->shape_keys, key);
    mw_error why;
    if (!number && is_full(known, &why))
        return unstored_row(known, why.message, row, error);
    if (!number && (!mw_grow(known->shapes, known->shape_capacity, known->shape_count, error) ||
                    !mw_id_map_put(&known->shape_keys, key, ++known->shape_count, error)))
        return false;
    mw_shape *shape = &known->shapes[(number ? number : known->shape_count) - 1];
    const mw_row *like = number ? &known->ledger.rows[shape->row] : NULL;
    shape->launches++;
    const bool is_unchanged = state && state == shape->state && (shape->launches & (shape->launches - 1));
    shape->state = state;
    const bool ok = (like && (is_unchanged || like->reason)) ||
                    find_by_contents(known, key, like, process, &shape->row, error);
    *row = shape->row;
    return ok;
}

bool mw_identify(mw_identifier *known, const mw_seen_launch *seen, mw_launcher_process *process, size_t *row,
                 const mw_reach **reaches, mw_error *error)
{
    mw_layout *layout = &known->layout;
    layout->seen = seen;
    mw_known_kernel *found = find_kernel(known, seen, process, error);
    if (!found)
        return false;
    layout->kernel = &found->kernel;
    *reaches = NULL;
    mw_error why;
    if (seen->obstacle || found->obstacle)
        return unstored_row(known, seen->obstacle ? seen->obstacle : found->obstacle, row, error);
    if (!mw_find_pointers(layout->kernel, seen, process, layout->pointers, &why))
        return unstored_row(known, why.message, row, error);
    const bool ok = find_by_shape(known, process, row, error);
    mw_layout_drop_contents(layout);
    const mw_row *own = ok ? &known->ledger.rows[*row] : NULL;
    if (own && own->reaches && own->kernel->slot_count == layout->kernel->slot_count)
        found->reaches = own->reaches;
    *reaches = found->reaches;
    return ok;
}

void mw_identifier_release(mw_identifier *known)
{
    mw_layout_drop_contents(&known->layout);
    mw_ledger_release(&known->ledger);
    for (size_t k = 0; k < known->kernel_count; k++) {
        mw_seen_kernel_release(&known->kernels[k]->kernel);
        free(known->kernels[k]->obstacle);
        free(known->kernels[k]);
    }
    free((void *)known->kernels);
    free(known->shapes);
    mw_id_map *maps[] = {&known->versions, &known->kernel_keys, &known->shape_keys, &known->row_keys,
                         &known->stored_counts};
    for (size_t k = 0; k < MW_COUNT(maps); k++)
        mw_id_map_free(maps[k]);
}
