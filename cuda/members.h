/* The numbers and pointers in a PTX kernel's parameters. PTX declares a struct as bytes, and an integer much
 * as it does a pointer, so they are told from what the kernel loads and does with it. */
#ifndef MEMWALL_CUDA_MEMBERS_H
#define MEMWALL_CUDA_MEMBERS_H

#include "cuda/kernel.h"

typedef struct {
    size_t parameter;
    mw_cuda_field field;  /* its offset is in the parameter */
    bool seems_pointer;   /* a guess, where field.is_pointer is certain */
    bool may_be_real;     /* nothing shows that it is an integer */
    uint32_t loaded_into; /* a register, or PTX_NONE */
} mw_cuda_member;

/* In order. Every parameter that has any bytes has at least one. */
mw_cuda_member *mw_cuda_members(const ptx_module *module, const ptx_function *entry, size_t *count,
                                mw_error *error);

/* False if a case has no type of that size. Integers come out signed. */
bool mw_cuda_scalar_of(ptx_type type, mw_scalar *scalar);

/* The same for the last type in an opcode, which is that of its sources. */
bool mw_cuda_opcode_scalar(const char *opcode, mw_scalar *scalar);

#endif
