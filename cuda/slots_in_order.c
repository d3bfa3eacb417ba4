#include "base/alloc.h"
#include "cuda/members.h"
#include "cuda/names.h"
#include "cuda/slots.h"

#include <stdlib.h>

enum { MAX_LISTED = 64 };

typedef struct {
    mw_cuda_kernel *kernel;
    const mw_launch *launch;
    mw_cuda_member *members;
    size_t count, next;
} matching;

static const char *type_name_of(const mw_cuda_member *member)
{
    return member->field.is_pointer ? "pointer" : mw_scalar_name(member->field.scalar);
}

/* Ends the message with all that the kernel takes. */
static bool fail_listing(const matching *m, int line, mw_error *error)
{
    (void)mw_fail(error, "%s. Arguments go in the PTX's order, and %s takes%s", error->message,
                  m->kernel->name, m->count ? ":" : " none");
    for (size_t k = 0; k < m->count && k < MAX_LISTED; k++) {
        const bool is_first = k == 0 || m->members[k - 1].parameter != m->members[k].parameter;
        const bool is_last = k + 1 == m->count || m->members[k + 1].parameter != m->members[k].parameter;
        (void)mw_fail(error, "%s%s %s%s%s", error->message, k ? "," : "", is_first && !is_last ? "(" : "",
                      type_name_of(&m->members[k]), is_last && !is_first ? ")" : "");
    }
    return mw_blame(error, m->launch->case_path, line);
}

static bool take_values(const mw_cuda_member *members, const mw_arg *arg, mw_cuda_slot *slot, mw_error *error)
{
    if (!(slot->fields = mw_alloc(arg->value_count, sizeof *slot->fields, error)))
        return false;
    for (size_t k = 0; k < arg->value_count; k++) {
        mw_cuda_field *field = &slot->fields[slot->field_count++];
        const unsigned bytes = mw_scalar_bytes(members[k].field.scalar);
        *field = members[k].field;
        if (field->is_pointer || arg->is_null)
            *field = (mw_cuda_field){.scalar = MW_ULONG, .is_pointer = true};
        else if (members[k].may_be_real && field->has_unknown_sign && !arg->values[k].is_integer)
            *field = (mw_cuda_field){.scalar = bytes == 2 ? MW_HALF : bytes == 4 ? MW_FLOAT : MW_DOUBLE};
        field->offset = members[k].field.offset - slot->offset;
        slot->bytes = field->offset + bytes;
    }
    return true;
}

static bool check_fit(const matching *m, const mw_arg *arg, size_t taken, mw_error *error)
{
    const mw_cuda_member *first = &m->members[m->next];
    if (m->next == m->count)
        return mw_fail(error, "%s: the kernel has no parameter left for this", arg->name);
    if (m->next + taken > m->count || first[taken - 1].parameter != first->parameter)
        return mw_fail(error, "%s: parameter %zu has no room for these %zu numbers", arg->name,
                       first->parameter + 1, taken);
    const bool is_local =
        ptx_parameter(m->kernel->module, m->kernel->entry, first->parameter)->pointee == PTX_SHARED;
    if (is_local != (arg->kind == MW_ARG_LOCAL))
        return mw_fail(error, "%s: parameter %zu is %s", arg->name, first->parameter + 1,
                       is_local ? "shared memory, as in 'local float[256]'"
                                : "not shared memory, whose size goes in 'shared' under [case]");
    if ((arg->kind == MW_ARG_BUFFER || arg->is_null) && first->field.scalar != MW_LONG)
        return mw_fail(error, "%s: the kernel takes a value of type %s here, not a pointer", arg->name,
                       type_name_of(first));
    return true;
}

static bool place_in_parameter(matching *m, const mw_arg *arg, mw_cuda_slot *slot, mw_error *error)
{
    const size_t taken = arg->kind == MW_ARG_VALUE ? arg->value_count : 1;
    if (!check_fit(m, arg, taken, error))
        return fail_listing(m, arg->line, error);
    const mw_cuda_member *first = &m->members[m->next];
    m->next += taken;
    slot->variable = m->kernel->module->operands[m->kernel->entry->first_parameter + first->parameter].index;
    slot->offset = first->field.offset;
    slot->bytes = mw_scalar_bytes(first->field.scalar);
    slot->type_name = mw_format(error, "%s",
                                arg->kind != MW_ARG_VALUE ? "pointer"
                                : taken > 1               ? "struct"
                                                          : type_name_of(first));
    return slot->type_name && (arg->kind != MW_ARG_VALUE || take_values(first, arg, slot, error));
}

static bool place_in_variable(const matching *m, const mw_arg *arg, mw_cuda_slot *slot, mw_error *error)
{
    const ptx_variable *variable = &m->kernel->module->variables[slot->variable];
    mw_cuda_member member = {.may_be_real = variable->type.kind == PTX_BITS};
    const bool is_number = !variable->is_array && mw_cuda_scalar_of(variable->type, &member.field.scalar);
    member.field.has_unknown_sign = !mw_scalar_is_real(member.field.scalar);
    slot->bytes = variable->bytes < UINT32_MAX ? (uint32_t)variable->bytes : UINT32_MAX;
    if (arg->kind != MW_ARG_BUFFER && (!is_number || arg->value_count != 1 || arg->is_null))
        return mw_fail_at(
            error, m->launch->case_path, arg->line,
            "%s: this names a variable of the PTX, so give its %u bytes as a buffer, such as float[n] of 1",
            arg->name, slot->bytes);
    slot->type_name = mw_format(error, "%s", is_number ? type_name_of(&member) : "array");
    return slot->type_name && (arg->kind == MW_ARG_BUFFER || take_values(&member, arg, slot, error));
}

/* Triton ends each kernel's parameters with pointers that most kernels never read. */
static bool only_scratch_is_left(const matching *m)
{
    for (size_t k = m->next; k < m->count; k++)
        if (!m->members[k].field.is_pointer || m->members[k].loaded_into != PTX_NONE)
            return false;
    return true;
}

bool mw_cuda_slots_in_order(mw_cuda_kernel *kernel, const mw_launch *launch, mw_error *error)
{
    matching m = {.kernel = kernel, .launch = launch};
    bool ok = (m.members = mw_cuda_members(kernel->module, kernel->entry, &m.count, error));
    for (size_t k = 0; ok && k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        mw_cuda_slot *slot = &kernel->slots[k];
        ok = (mw_cuda_find_variable(kernel->module, arg->name, &slot->variable, error) ||
              mw_blame(error, launch->case_path, arg->line)) &&
             (slot->variable == PTX_NONE ? place_in_parameter(&m, arg, slot, error)
                                         : place_in_variable(&m, arg, slot, error));
    }
    if (ok && !only_scratch_is_left(&m)) {
        (void)mw_fail(error, "the kernel's parameter %zu is %s: give it %s", m.members[m.next].parameter + 1,
                      m.members[m.next].field.offset ? "not complete" : "missing",
                      launch->args_line ? "under [args]" : "with --arg");
        ok = fail_listing(&m, launch->args_line, error);
    }
    free(m.members);
    return ok;
}
