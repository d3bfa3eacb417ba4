/* A .cu kernel's parameters and variables as its author declared them, down to each number and pointer. */
#ifndef MEMWALL_CUDA_DECLARATIONS_H
#define MEMWALL_CUDA_DECLARATIONS_H

#include "cuda/kernel.h"
#include "cuda/unit.h"

typedef struct {
    char *name; /* "n", "p.size.x" or "weights[2]" */
    const dwarf_entry *type;
    uint32_t variable;   /* in the module */
    mw_cuda_field field; /* its offset is in the variable */
    bool is_unsupported; /* a bit-field, or a number that no case can write */
    bool is_optional;    /* the one byte of an empty struct */
} mw_cuda_leaf;

/* A zeroed one is empty. */
typedef struct {
    mw_cuda_leaf *items;
    size_t count, capacity;
} mw_cuda_leaves;

/* Of a kernel or a variable, by its name in the PTX. */
const dwarf_entry *mw_cuda_declaration(const mw_cuda_unit *unit, dwarf_tag tag, const char *symbol,
                                       mw_error *error);

/* Both add to the list, in order. A parameter with no name has no leaves, and a union has its first member's.
 */
bool mw_cuda_parameter_leaves(const mw_cuda_unit *unit, const ptx_function *kernel, mw_cuda_leaves *leaves,
                              mw_error *error);
bool mw_cuda_variable_leaves(const mw_cuda_unit *unit, uint32_t variable, const char *name,
                             mw_cuda_leaves *leaves, mw_error *error);
void mw_cuda_leaves_free(mw_cuda_leaves *leaves);

/* Whether the leaf is what `name` names, or a part of it. */
bool mw_cuda_leaf_is_in(const mw_cuda_leaf *leaf, const char *name);

/* Without typedefs and qualifiers. */
const dwarf_entry *mw_cuda_bare_type(const dwarf_entry *type);
/* The same, and without the dimensions of an array. */
const dwarf_entry *mw_cuda_element_type(const dwarf_entry *type);
uint64_t mw_cuda_type_bytes(const dwarf_entry *type);
/* As it was written, without qualifiers or "*". */
const char *mw_cuda_type_name(const dwarf_entry *type);
/* False unless the type is one number. */
bool mw_cuda_type_scalar(const dwarf_entry *type, mw_scalar *scalar);

#endif
