/* Finds the lines that a kernel's [args] will have, and where a launch holds their values. */
#include "engine/capture/recorder.h"

#include "base/alloc.h"
#include "base/text.h"
#include "case/syntax.h"
#include "cuda/members.h"
#include "cuda/names.h"
#include "cuda/unit.h"

#include <stdlib.h>
#include <string.h>

/* Takes over the name, which is NULL after a failure. */
static bool add_slot(mw_seen_kernel *kernel, mw_slot slot, mw_error *error)
{
    if (slot.name && kernel->slot_count == MW_MAX_ARGS) {
        free(slot.name);
        return mw_fail(error, "it has over %d arguments, members and variables", MW_MAX_ARGS);
    }
    slot.use = (mw_arg_use){.is_used = true, .steers = true, .indexes = true, .is_written = true};
    kernel->slots[kernel->slot_count++] = slot;
    return slot.name != NULL;
}

static bool add_opencl_slot(mw_seen_kernel *kernel, const mw_seen_arg *arg, size_t index, mw_error *error)
{
    if (!*arg->name)
        return mw_fail(error, "the driver does not tell the names of its parameters");
    mw_slot slot = {.name = mw_format(error, "%s", arg->name),
                    .kind = arg->kind == MW_SEEN_LOCAL    ? MW_ARG_LOCAL
                            : arg->kind == MW_SEEN_BUFFER ? MW_ARG_BUFFER
                                                          : MW_ARG_VALUE,
                    .arg = index,
                    .bytes = arg->bytes};
    char type[32];
    snprintf(type, sizeof type, "%.*s", (int)strcspn(arg->type_name, "*"), arg->type_name);
    if (!mw_type_parse(mw_trim(type), &slot.type) ||
        (slot.kind == MW_ARG_VALUE && mw_type_bytes(slot.type) != arg->bytes))
        slot.type.components = 0;
    return add_slot(kernel, slot, error);
}

static const mw_pointer *pointer_at(const mw_seen_arg *arg, size_t at)
{
    for (size_t k = 0; k < arg->pointer_count; k++)
        if (arg->pointers[k].at == at)
            return &arg->pointers[k].to;
    return NULL;
}

static bool add_member(mw_seen_kernel *kernel, const mw_seen_launch *seen, const mw_cuda_member *member,
                       mw_error *error)
{
    mw_slot slot = {.kind = MW_ARG_VALUE,
                    .arg = member->parameter,
                    .at = member->field.offset,
                    .bytes = mw_scalar_bytes(member->field.scalar),
                    .type = {member->field.scalar, 1}};
    if (slot.arg >= seen->arg_count || slot.at + slot.bytes > seen->args[slot.arg].bytes)
        return mw_fail(error, "its PTX has other parameters than its machine code");
    const bool is_used = member->loaded_into != PTX_NONE;
    if (is_used && member->field.scalar == MW_LONG && pointer_at(&seen->args[slot.arg], slot.at))
        slot = (mw_slot){.kind = MW_ARG_BUFFER, .arg = slot.arg, .at = slot.at};
    else
        slot.is_null = member->field.is_pointer;
    if (slot.is_null && is_used && mw_load_bits((const char *)seen->args[slot.arg].value + slot.at, 8))
        return mw_fail(error, "its parameter %zu points outside all that the program has allocated",
                       slot.arg + 1);
    slot.name = mw_format(error, "%s%zu",
                          !is_used                                     ? "unused"
                          : slot.kind == MW_ARG_BUFFER || slot.is_null ? "buffer"
                                                                       : "value",
                          kernel->slot_count + 1);
    return add_slot(kernel, slot, error);
}

static bool is_named_by(const ptx_module *module, const ptx_function *function, uint32_t variable)
{
    for (uint32_t k = 0; k < function->statement_count; k++) {
        const ptx_statement *statement = &module->statements[function->first_statement + k];
        for (uint32_t at = 0; at < statement->operand_count; at++) {
            const ptx_operand *operand = &module->operands[statement->first_operand + at];
            if (operand->kind == PTX_ADDRESS && operand->count)
                operand = &module->operands[operand->index];
            if (operand->kind == PTX_VARIABLE && operand->index == variable)
                return true;
        }
    }
    return false;
}

/* One that the driver does not list is the compiler's own, and keeps its initial value. */
static bool add_variable(mw_seen_kernel *kernel, const ptx_module *module, const ptx_function *entry,
                         uint32_t index, mw_launcher_process *process, mw_error *error)
{
    const ptx_variable *variable = &module->variables[index];
    if (!ptx_is_settable(variable) || !variable->bytes || variable->pointer_count ||
        variable->name[mw_name_length(variable->name)])
        return true;
    bool is_named = false;
    for (const ptx_function *f = module->functions; f < module->functions + module->function_count; f++)
        is_named = is_named || ((f == entry || !f->is_entry) && is_named_by(module, f, index));
    mw_pointer place;
    mw_error unlisted;
    return !is_named || !mw_watch_find_variable(process, variable->name, &place, &unlisted) ||
           add_slot(kernel,
                    (mw_slot){.name = mw_format(error, "%s", variable->name),
                              .kind = MW_ARG_BUFFER,
                              .is_variable = true},
                    error);
}

static bool add_cuda_slots(mw_seen_kernel *kernel, const mw_seen_launch *seen, mw_launcher_process *process,
                           mw_error *error)
{
    const mw_cuda_unit *unit =
        mw_cuda_unit_of(&(mw_cuda_source){.text = seen->code->text, .path = "kernel.ptx"}, error);
    const ptx_function *entry = unit ? mw_cuda_unit_kernel(unit, seen->entry, error) : NULL;
    size_t count = 0;
    mw_cuda_member *members = entry ? mw_cuda_members(unit->module, entry, &count, error) : NULL;
    bool ok = members != NULL;
    for (size_t k = 0; ok && k < count; k++)
        ok = add_member(kernel, seen, &members[k], error);
    for (uint32_t k = 0; ok && k < unit->module->variable_count; k++)
        ok = add_variable(kernel, unit->module, entry, k, process, error);
    free(members);
    return ok;
}

bool mw_find_slots(mw_seen_kernel *kernel, const mw_seen_launch *seen, mw_launcher_process *process,
                   mw_error *error)
{
    if (!seen->code->text)
        return mw_fail(error, kernel->is_cuda ? "its module has no PTX for this device"
                                              : "its program was made from a binary, with no source");
    bool ok = (kernel->slots = mw_alloc(MW_MAX_ARGS, sizeof *kernel->slots, error));
    if (kernel->is_cuda)
        return ok && add_cuda_slots(kernel, seen, process, error);
    for (size_t k = 0; ok && k < seen->arg_count; k++)
        ok = add_opencl_slot(kernel, &seen->args[k], k, error);
    return ok;
}

bool mw_find_pointers(const mw_seen_kernel *kernel, const mw_seen_launch *seen, mw_launcher_process *process,
                      mw_pointer *pointers, mw_error *error)
{
    for (size_t k = 0; k < kernel->slot_count; k++) {
        const mw_slot *slot = &kernel->slots[k];
        const mw_pointer *pointer = slot->kind == MW_ARG_BUFFER && !slot->is_variable
                                        ? pointer_at(&seen->args[slot->arg], slot->at)
                                        : NULL;
        pointers[k] = pointer ? *pointer : (mw_pointer){0};
        if (slot->is_variable && !mw_watch_find_variable(process, slot->name, &pointers[k], error))
            return false;
    }
    return true;
}

void mw_seen_kernel_release(mw_seen_kernel *kernel)
{
    for (size_t k = 0; k < kernel->slot_count; k++)
        free(kernel->slots[k].name);
    free(kernel->slots);
    free(kernel->name);
    free(kernel->entry);
    free(kernel->options);
}
