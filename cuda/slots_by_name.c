/* An argument names a parameter, a variable or a member of either, and gives all the leaves within it. */
#include "base/alloc.h"
#include "base/names.h"
#include "base/text.h"
#include "cuda/declarations.h"
#include "cuda/names.h"
#include "cuda/slots.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const mw_cuda_leaf *first;
    size_t count;
} span;

static span span_of(const mw_cuda_leaves *leaves, const char *name)
{
    span found = {0};
    for (size_t k = 0; k < leaves->count; k++)
        if (mw_cuda_leaf_is_in(&leaves->items[k], name) && found.count++ == 0)
            found.first = &leaves->items[k];
    return found;
}

static int root_length(const char *name)
{
    return (int)strcspn(name, ".[");
}

static bool fail_listing(span s, mw_error *error)
{
    enum { MAX_LISTED = 24 };
    for (size_t k = 0; k < s.count && k < MAX_LISTED; k++)
        (void)mw_fail(error, "%s%s %s", error->message, k ? "," : ":", s.first[k].name);
    return s.count > MAX_LISTED && mw_fail(error, "%s and more", error->message);
}

static bool check_fit(span s, const mw_arg *arg, mw_error *error)
{
    const mw_cuda_leaf *pointer = NULL;
    for (const mw_cuda_leaf *leaf = s.first; leaf < s.first + s.count; leaf++) {
        if (leaf->is_unsupported || leaf->variable != s.first->variable)
            return mw_fail(error,
                           leaf->is_unsupported
                               ? "a case cannot give %s, a bit-field or a number of no usual size"
                               : "give each parameter of the pack by itself, as in %s",
                           leaf->name);
        pointer = !pointer && leaf->field.is_pointer ? leaf : pointer;
    }
    if (arg->kind == MW_ARG_LOCAL)
        return mw_fail(
            error,
            "CUDA has no such argument; the size of dynamic shared memory goes in 'shared' under [case]");
    const bool is_address = arg->kind == MW_ARG_BUFFER || arg->is_null;
    if (s.count == 1 && is_address && !pointer)
        return mw_fail(error, "the kernel takes a value of type %s here, not a pointer",
                       mw_cuda_type_name(s.first->type));
    if (s.count == 1 && !is_address && arg->value_count > 1)
        return mw_fail(error, "the kernel takes one %s here, not %zu values",
                       pointer ? "pointer" : mw_cuda_type_name(s.first->type), arg->value_count);
    if (s.count == (is_address ? 1 : arg->value_count))
        return true;
    if (pointer)
        (void)mw_fail(
            error, "it holds a pointer, so give each member a line of its own, as in '%s = float[n]'. It has",
            pointer->name);
    else
        (void)mw_fail(error, "the kernel takes %zu values here, in parentheses", s.count);
    return fail_listing(s, error);
}

static bool take_leaves(span s, const mw_arg *arg, mw_cuda_slot *slot, mw_error *error)
{
    if (!check_fit(s, arg, error))
        return false;
    const mw_cuda_field *last = &s.first[s.count - 1].field;
    slot->variable = s.first->variable;
    slot->offset = s.first->field.offset;
    for (size_t k = 0; k < s.count; k++) { /* a base class may lie after its members */
        slot->offset = s.first[k].field.offset < slot->offset ? s.first[k].field.offset : slot->offset;
        last = s.first[k].field.offset > last->offset ? &s.first[k].field : last;
    }
    slot->bytes = last->offset + mw_scalar_bytes(last->scalar) - slot->offset;
    if (!(slot->type_name =
              mw_format(error, "%s", s.count > 1 ? "struct" : mw_cuda_type_name(s.first->type))))
        return false;
    if (arg->kind == MW_ARG_BUFFER)
        return true;
    if (!(slot->fields = mw_alloc(s.count, sizeof *slot->fields, error)))
        return false;
    for (; slot->field_count < s.count; slot->field_count++) {
        slot->fields[slot->field_count] = s.first[slot->field_count].field;
        slot->fields[slot->field_count].offset -= slot->offset;
    }
    return true;
}

static bool fill_variable(const mw_cuda_unit *unit, const mw_arg *arg, mw_cuda_slot *slot, mw_error *error)
{
    const ptx_variable *variable = &unit->module->variables[slot->variable];
    const dwarf_entry *declared = mw_cuda_declaration(unit, DWARF_VARIABLE, variable->name, error);
    if (!declared)
        return false;
    const dwarf_entry *element = mw_cuda_element_type(declared->type);
    if (arg->name[root_length(arg->name)] || (element && element->tag == DWARF_POINTER))
        return mw_fail(
            error, "a buffer can be all of a variable's contents, but not a part of them, and no variable "
                   "can point to one. Pass the pointer as a parameter");
    slot->bytes = variable->bytes < UINT32_MAX ? (uint32_t)variable->bytes : UINT32_MAX;
    return (slot->type_name = mw_format(error, "%s", mw_cuda_type_name(declared->type)));
}

/* Lists the members if the name starts as a parameter's does, and otherwise the parameters. */
static bool fail_unknown(const mw_cuda_leaves *leaves, const char *name, const char *root, mw_error *error)
{
    const span members = span_of(leaves, root);
    if (members.count) {
        (void)mw_fail(error, "%s has no such member. It has", root);
        return fail_listing(members, error);
    }
    mw_names names = {0};
    for (size_t k = 0; k < leaves->count; k++) {
        char *parameter = mw_format(error, "%.*s", root_length(leaves->items[k].name), leaves->items[k].name);
        if (parameter)
            mw_names_add(&names, parameter, NULL, error);
        free(parameter);
    }
    (void)mw_fail(error, "the kernel has no parameter or variable of this name");
    if (!mw_suggest(name, (const char *const *)names.names, names.count, error))
        for (size_t k = 0; k < names.count; k++)
            (void)mw_fail(error, "%s%s %s", error->message, k ? "," : "; it has", names.names[k]);
    mw_names_free(&names);
    return false;
}

static bool place_in_variable(const mw_cuda_unit *unit, const mw_arg *arg, const char *root,
                              mw_cuda_slot *slot, mw_error *error)
{
    if (arg->kind == MW_ARG_BUFFER)
        return fill_variable(unit, arg, slot, error);
    mw_cuda_leaves leaves = {0};
    bool ok = mw_cuda_variable_leaves(unit, slot->variable, root, &leaves, error);
    const span s = span_of(&leaves, arg->name);
    ok = ok && (s.count ? take_leaves(s, arg, slot, error) : fail_unknown(&leaves, arg->name, root, error));
    mw_cuda_leaves_free(&leaves);
    return ok;
}

static bool place(const mw_cuda_unit *unit, const mw_cuda_leaves *parameters, const mw_arg *arg,
                  mw_cuda_slot *slot, mw_error *error)
{
    const span s = span_of(parameters, arg->name);
    if (s.count)
        return take_leaves(s, arg, slot, error);
    char *root = mw_format(error, "%.*s", root_length(arg->name), arg->name);
    const bool ok = root && mw_cuda_find_variable(unit->module, root, &slot->variable, error) &&
                    (slot->variable == PTX_NONE || span_of(parameters, root).count
                         ? fail_unknown(parameters, arg->name, root, error)
                         : place_in_variable(unit, arg, root, slot, error));
    free(root);
    return ok;
}

static bool check_overlaps(const mw_launch *launch, mw_error *error)
{
    for (const mw_arg *part = launch->args; part < launch->args + launch->arg_count; part++)
        for (const mw_arg *whole = launch->args; whole < launch->args + launch->arg_count; whole++)
            if (part != whole && mw_cuda_leaf_is_in(&(mw_cuda_leaf){.name = part->name}, whole->name))
                return mw_fail_at(error, launch->case_path, part->line, "%s is already given, as part of %s",
                                  part->name, whole->name);
    return true;
}

static bool check_complete(const mw_cuda_leaves *parameters, const mw_launch *launch, mw_error *error)
{
    for (const mw_cuda_leaf *leaf = parameters->items; leaf && leaf < parameters->items + parameters->count;
         leaf++) {
        const int root = root_length(leaf->name);
        bool is_given = leaf->is_optional, is_begun = false;
        for (size_t k = 0; k < launch->arg_count; k++) {
            const char *name = launch->args[k].name;
            is_given |= mw_cuda_leaf_is_in(leaf, name);
            is_begun |= root_length(name) == root && !strncmp(name, leaf->name, (size_t)root);
        }
        if (!is_given)
            return mw_fail_at(error, launch->case_path, launch->args_line,
                              "the kernel's argument '%.*s' is missing: give it %s",
                              is_begun ? (int)strlen(leaf->name) : root, leaf->name,
                              launch->args_line ? "under [args]" : "with --arg");
    }
    return true;
}

bool mw_cuda_slots_by_name(mw_cuda_kernel *kernel, const mw_cuda_unit *unit, const mw_launch *launch,
                           mw_error *error)
{
    mw_cuda_leaves parameters = {0};
    bool ok = mw_cuda_parameter_leaves(unit, kernel->entry, &parameters, error);
    for (size_t k = 0; ok && k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        ok = place(unit, &parameters, arg, &kernel->slots[k], error) ||
             mw_fail_at(error, launch->case_path, arg->line, "%s: %s", arg->name, error->message);
    }
    ok = ok && check_overlaps(launch, error) && check_complete(&parameters, launch, error);
    mw_cuda_leaves_free(&parameters);
    return ok;
}
