/* Writes a buffer's contents as OpenCL C, so that the device can fill its own memory. */
#include "base/document.h"
#include "base/embedded.h"
#include "case/buffer.h"

#include <inttypes.h>
#include <stdio.h>

#define NAME_ROW(name) [MW_OP_##name] = #name,
static const char *const operation_names[] = {MW_INTEGER_RESULTS(NAME_ROW) MW_REAL_RESULTS(NAME_ROW)};

static bool uses_reals(const mw_program *program, mw_node_id id)
{
    const mw_node *node = &program->nodes[id];
    return id && (node->is_real || uses_reals(program, node->operands[0]) ||
                  uses_reals(program, node->operands[1]) || uses_reals(program, node->operands[2]));
}

static void put_node(const mw_program *program, mw_node_id id, FILE *out)
{
    const mw_node *node = &program->nodes[id];
    if (node->opcode == MW_OP_NONE || node->opcode == MW_OP_INDEX) {
        fputs(id ? "i" : "0", out);
    } else if (node->opcode == MW_OP_CONSTANT) {
        fprintf(out, "constants[%u]", id);
    } else if (node->opcode == MW_OP_SELECT) {
        for (size_t k = 0; k < 3; k++) {
            fputs(k == 0 ? "(" : k == 1 ? " ? " : " : ", out);
            put_node(program, node->operands[k], out);
        }
        fputs(")", out);
    } else {
        fprintf(out, "mw_op_%s(", operation_names[node->opcode]);
        for (size_t k = 0; k < 2; k++) {
            put_node(program, node->operands[k], out);
            fputs(", ", out);
        }
        fputs("&failed)", out);
    }
}

static void put_result(const mw_contents *contents, FILE *out)
{
    const char *value =
        contents->program.nodes[contents->program.root].is_real ? "as_double(value)" : "value";
    if (contents->scalar == MW_HALF)
        fprintf(out, "    ushort bits;\n    vstore_half_rte(convert_float(%s), 0, (private half *)&bits);\n",
                value);
    else if (contents->scalar == MW_FLOAT)
        fprintf(out, "    const uint bits = as_uint(convert_float(%s));\n", value);
    else if (contents->scalar == MW_DOUBLE)
        fprintf(out, "    const ulong bits = as_ulong(convert_double(%s));\n", value);
    else
        fprintf(out, "    const ulong bits = (ulong)value & ULONG_MAX >> %u;\n",
                64 - 8 * mw_scalar_bytes(contents->scalar));
    fprintf(out, "    return (ulong)bits - %" PRIu64 "UL;\n", contents->exponent_drop);
}

static void put_source(const mw_contents *contents, FILE *out)
{
    const mw_program *program = &contents->program;
    if (contents->scalar == MW_DOUBLE || uses_reals(program, program->root))
        fputs("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
              "#pragma OPENCL FP_CONTRACT OFF\n"
              "#define MW_REAL_OPERATIONS\n",
              out);
    fputs("typedef long mw_int;\ntypedef ulong mw_uint;\n", out);
    fputs(mw_embedded_text("case/operations.cl"), out);
    fputs("\nulong mw_element(long i, global const long *constants, global int *fault)\n{\n"
          "    int failed = 0;\n    const long value = ",
          out);
    put_node(program, program->root, out);
    fputs(";\n    if (failed)\n        *fault = 1;\n", out);
    put_result(contents, out);
    fputs("}\n", out);
}

char *mw_contents_opencl(const mw_contents *contents, mw_error *error)
{
    if (contents->data) {
        (void)mw_fail(error, "%s: contents that the host holds cannot be computed on the device",
                      contents->origin);
        return NULL;
    }
    mw_document text;
    if (!mw_document_open(&text, error))
        return NULL;
    put_source(contents, text.out);
    return mw_document_finish(&text, true, error);
}
