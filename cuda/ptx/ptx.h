/* A PTX module as it is written: its variables, functions and statements, with every name resolved. What the
 * instructions mean is left to the tracer. */
#ifndef MEMWALL_CUDA_PTX_PTX_H
#define MEMWALL_CUDA_PTX_PTX_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#define PTX_NONE UINT32_MAX

enum {
    PTX_MAX_TEXT_BYTES = 64 << 20,
    PTX_MAX_REGISTERS = 1 << 22,      /* in a function */
    PTX_MAX_INITIAL_BYTES = 64 << 20, /* of all initialised variables together */
    PTX_MAX_NESTING = 64,             /* of braces */
    PTX_MAX_OPERANDS = 256            /* of a statement, or in a list */
};

typedef enum { PTX_BITS, PTX_UNSIGNED, PTX_SIGNED, PTX_FLOAT, PTX_BFLOAT, PTX_PREDICATE, PTX_OTHER } ptx_kind;

typedef struct {
    ptx_kind kind;
    unsigned bits;  /* of one number */
    unsigned count; /* the numbers packed in a register: 2 for f16x2 */
} ptx_type;

/* `name` has no dot: "u32". False if it names no type. */
bool mw_ptx_type_named(const char *name, size_t length, ptx_type *type);

/* Variables in PTX_HANDLE are textures, samplers and surfaces. */
typedef enum { PTX_GENERIC, PTX_GLOBAL, PTX_CONST, PTX_SHARED, PTX_LOCAL, PTX_PARAM, PTX_HANDLE } ptx_space;

/* The address of another variable, within an initial value. */
typedef struct {
    uint64_t offset, addend;
    uint32_t variable;
} ptx_pointer;

typedef struct {
    const char *name;
    int line;
    ptx_space space;
    uint32_t function; /* that declares it, or PTX_NONE */
    ptx_type type;
    uint64_t bytes; /* 0 for an extern array of no stated size: dynamic shared memory */
    unsigned alignment_bytes;
    bool is_array;
    ptx_space pointee; /* of a parameter marked .ptr; otherwise PTX_GENERIC */
    uint8_t *initial;  /* `bytes` of them, or NULL */
    ptx_pointer *pointers;
    size_t pointer_count;
} ptx_variable;

typedef enum {
    PTX_REGISTER, /* index: in its function; bits */
    PTX_INTEGER,  /* value */
    PTX_REAL,     /* value: its bits, of which there are 32 or 64 */
    PTX_VARIABLE, /* index: in the module; value: an offset from it */
    PTX_FUNCTION, /* index: in the module */
    PTX_LABEL,    /* index: the statement that follows it, in its function */
    PTX_NAME,     /* name: a special register such as "%tid.x", or a name that nothing declares */
    PTX_SINK,     /* _ */
    PTX_LIST,     /* {a, b} or (a, b): `count` operands from `index` */
    PTX_PAIR,     /* a|b: likewise */
    PTX_ADDRESS   /* [a + value]: likewise; only a texture's has more than one */
} ptx_operand_kind;

typedef struct {
    ptx_operand_kind kind;
    uint32_t index, count;
    uint8_t bits;
    bool is_negated; /* !p */
    uint64_t value;
    const char *name;
} ptx_operand;

/* From a .loc directive. */
typedef struct {
    uint32_t file; /* its number in the .file directives */
    int line, column;
    uint32_t inlined_at; /* an earlier location, or PTX_NONE */
} ptx_location;

typedef struct {
    const char *opcode; /* whole: "ld.global.nc.v4.f32" */
    uint32_t first_operand, operand_count;
    uint32_t guard;    /* the operand after its @, or PTX_NONE */
    uint32_t location; /* or PTX_NONE */
    int line;
    uint32_t text_offset; /* of its first character */
} ptx_statement;

typedef struct {
    const char *name;
    int line;
    bool is_entry, has_body;
    uint32_t location; /* the first in its body, or PTX_NONE */

    /* Operands, each a PTX_VARIABLE or a PTX_REGISTER. */
    uint32_t first_result, result_count, first_parameter, parameter_count;
    uint32_t first_statement, statement_count;
    uint32_t register_count;
    uint64_t required_threads[3], max_threads[3]; /* .reqntid and .maxntid, or zeros */
    bool needs_cluster;
} ptx_function;

typedef struct {
    uint32_t number;
    const char *path;
} ptx_file;

typedef struct {
    char *path; /* for messages */
    char *text;
    unsigned version;   /* 87 for 8.7 */
    const char *target; /* "sm_90a" */
    ptx_variable *variables;
    ptx_function *functions;
    ptx_statement *statements;
    ptx_operand *operands;
    ptx_location *locations;
    ptx_file *files;
    size_t variable_count, function_count, statement_count, operand_count, location_count, file_count;
    char *strings; /* holds every name */
} ptx_module;

/* Fails with the path, the line and the cause. */
ptx_module *mw_ptx_parse(const char *text, const char *path, mw_error *error);
void mw_ptx_free(ptx_module *module);

static inline const ptx_variable *ptx_parameter(const ptx_module *module, const ptx_function *entry,
                                                size_t index)
{
    return &module->variables[module->operands[entry->first_parameter + index].index];
}

#endif
