/* Writes a buffer's contents as a PTX kernel, which NVIDIA's driver compiles with no other tool. */
#include "base/document.h"
#include "case/buffer.h"

#include <inttypes.h>
#include <stdio.h>

#define LOWEST "0x8000000000000000"
#define FAIL_IF(comparison, operands) " setp." comparison " %p, " operands "; or.pred %failed, %failed, %p;"
#define STOP_IF_FAILED " @%failed bra done;"
#define TRUTH(comparison) "setp." comparison " %p, %a, %b; selp.b64 %r, 1, 0, %p;"
#define FINITE " abs.f64 %t, %r;" FAIL_IF("geu.f64", "%t, 0d7FF0000000000000")
#define WHOLE(rounding) \
    "cvt." rounding ".s64.f64 %r, %a; abs.f64 %t, %a;" FAIL_IF("geu.f64", "%t, 0d43E0000000000000")
#define SHIFT_COUNT "cvt.u32.u64 %n, %b;" FAIL_IF("gt.u64", "%b, 63")
#define STIR(shift) " shr.u64 %t, %r, " shift "; xor.b64 %r, %r, %t;"
/* clang-format off */
#define MIX(key) \
    "add.u64 %r, %a, 1; mad.lo.u64 %r, %r, 0x9e3779b97f4a7c15, " key ";" STIR("30") \
    " mul.lo.u64 %r, %r, 0xbf58476d1ce4e5b9;" STIR("27") \
    " mul.lo.u64 %r, %r, 0x94d049bb133111eb;" STIR("31")
#define FEISTEL(to, from, key) \
    " mad.lo.u64 %r, %u, " key ", " from "; mul.lo.u64 %r, %r, 0xbf58476d1ce4e5b9;" STIR("29") \
    " mul.lo.u64 %r, %r, 0x94d049bb133111eb; shr.u64 %r, %r, 32;" \
    " add.u64 " to ", " to ", %r; and.b64 " to ", " to ", " to "_mask;"

/* The operations of operations.cl. Each sets %r from %a and %b, or sets %failed. */
static const char *const operations[] = {
    [MW_OP_add] = "add.s64 %r, %a, %b; xor.b64 %t, %a, %r; xor.b64 %u, %b, %r; and.b64 %t, %t, %u;"
                  FAIL_IF("lt.s64", "%t, 0"),
    [MW_OP_subtract] = "sub.s64 %r, %a, %b; xor.b64 %t, %a, %r; xor.b64 %u, %a, %b; and.b64 %t, %t, %u;"
                       FAIL_IF("lt.s64", "%t, 0"),
    [MW_OP_multiply] = "mul.lo.s64 %r, %a, %b; mul.hi.s64 %t, %a, %b; shr.s64 %u, %r, 63;"
                       FAIL_IF("ne.s64", "%t, %u"),
    [MW_OP_divide] = "xor.b64 %t, %a, " LOWEST "; not.b64 %u, %b; or.b64 %t, %t, %u;"
                     FAIL_IF("eq.s64", "%t, 0") FAIL_IF("eq.s64", "%b, 0") STOP_IF_FAILED " div.s64 %r, %a, %b;",
    [MW_OP_remainder] = FAIL_IF("eq.s64", "%b, 0") STOP_IF_FAILED
                        " setp.eq.s64 %p, %b, -1; selp.b64 %t, 1, %b, %p; rem.s64 %r, %a, %t;",
    [MW_OP_shift_left] = SHIFT_COUNT " shl.b64 %r, %a, %n; shr.s64 %t, %r, %n;" FAIL_IF("ne.s64", "%t, %a"),
    [MW_OP_shift_right] = SHIFT_COUNT " shr.s64 %r, %a, %n;",
    [MW_OP_bit_and] = "and.b64 %r, %a, %b;",
    [MW_OP_bit_or] = "or.b64 %r, %a, %b;",
    [MW_OP_bit_xor] = "xor.b64 %r, %a, %b;",
    [MW_OP_less] = TRUTH("lt.s64"),
    [MW_OP_less_equal] = TRUTH("le.s64"),
    [MW_OP_equal] = TRUTH("eq.s64"),
    [MW_OP_not_equal] = TRUTH("ne.s64"),
    [MW_OP_min] = "min.s64 %r, %a, %b;",
    [MW_OP_max] = "max.s64 %r, %a, %b;",
    [MW_OP_abs] = "abs.s64 %r, %a;" FAIL_IF("eq.u64", "%a, " LOWEST),
    [MW_OP_log2] = "clz.b64 %n, %a; sub.u32 %n, 63, %n; cvt.u64.u32 %r, %n;" FAIL_IF("le.s64", "%a, 0"),
    [MW_OP_round_up] = FAIL_IF("le.s64", "%b, 0") STOP_IF_FAILED
                       " rem.s64 %t, %a, %b; sub.s64 %r, %a, %t; setp.gt.s64 %p, %t, 0; @%p add.s64 %r, %r, %b;"
                       FAIL_IF("lt.s64", "%r, %a"),
    [MW_OP_hash] = MIX("0") " shr.u64 %r, %r, 1;",
    [MW_OP_random_bits] = MIX("%b"),
    [MW_OP_random] = "mul.hi.u64 %r, %a, %b;" FAIL_IF("le.s64", "%b, 0"),
    [MW_OP_shuffle] = "{ .reg .b64 %low, %high, %low_mask, %high_mask; .reg .b32 %m;"
                      FAIL_IF("lt.s64", "%a, 0") FAIL_IF("ge.s64", "%a, %b") STOP_IF_FAILED
                      " sub.u64 %t, %b, 1; or.b64 %t, %t, 3; clz.b64 %m, %t; sub.u32 %m, 64, %m;"
                      " shr.u32 %n, %m, 1; sub.u32 %m, %m, %n; mov.b64 %t, -1;"
                      " shl.b64 %u, %t, %n; not.b64 %low_mask, %u; shl.b64 %u, %t, %m; not.b64 %high_mask, %u;"
                      " and.b64 %low, %a, %low_mask; shr.u64 %high, %a, %n;"
                      " again: mov.b64 %u, 1; pair:"
                      FEISTEL("%high", "%low", "0x9e3779b97f4a7c15")
                      FEISTEL("%low", "%high", "0xc2b2ae3d27d4eb4f")
                      " add.u64 %u, %u, 1; setp.le.u64 %p, %u, 3; @%p bra pair;"
                      " shl.b64 %r, %high, %n; or.b64 %r, %r, %low; setp.ge.u64 %p, %r, %b; @%p bra again; }",
    [MW_OP_truncate] = WHOLE("rzi"),
    [MW_OP_floor] = WHOLE("rmi"),
    [MW_OP_ceil] = WHOLE("rpi"),
    [MW_OP_real_less] = TRUTH("lt.f64"),
    [MW_OP_real_less_equal] = TRUTH("le.f64"),
    [MW_OP_real_equal] = TRUTH("eq.f64"),
    [MW_OP_real_not_equal] = TRUTH("neu.f64"),
    [MW_OP_to_real] = "cvt.rn.f64.s64 %r, %a;",
    [MW_OP_real_add] = "add.rn.f64 %r, %a, %b;" FINITE,
    [MW_OP_real_subtract] = "sub.rn.f64 %r, %a, %b;" FINITE,
    [MW_OP_real_multiply] = "mul.rn.f64 %r, %a, %b;" FINITE,
    [MW_OP_real_divide] = "div.rn.f64 %r, %a, %b;" FINITE,
    [MW_OP_real_min] = "setp.lt.f64 %p, %a, %b; selp.b64 %r, %a, %b, %p;",
    [MW_OP_real_max] = "setp.lt.f64 %p, %a, %b; selp.b64 %r, %b, %a, %p;",
    [MW_OP_real_abs] = "and.b64 %r, %a, 0x7fffffffffffffff;",
    [MW_OP_real_sqrt] = "sqrt.rn.f64 %r, %a;" FAIL_IF("lt.f64", "%a, 0d0000000000000000"),
    [MW_OP_real_random] = "shr.u64 %r, %a, 40; cvt.rn.f64.u64 %r, %r; mul.rn.f64 %r, %r, 0d3E70000000000000;"
                          " mul.rn.f64 %r, %r, %b;" FAIL_IF("le.f64", "%b, 0d0000000000000000"),
};
/* clang-format on */

static void put_node(const mw_program *program, mw_node_id id, FILE *out);

/* Only the chosen side is computed, since the other may fail. The braces keep the labels to themselves. */
static void put_select(const mw_program *program, mw_node_id id, FILE *out)
{
    const mw_node_id *operands = program->nodes[id].operands;
    put_node(program, operands[0], out);
    fprintf(out, "{ setp.eq.s64 %%p, %%v%u, 0; @%%p bra otherwise%u;\n", operands[0], id);
    put_node(program, operands[1], out);
    fprintf(out, "mov.b64 %%v%u, %%v%u; bra chosen%u;\notherwise%u:\n", id, operands[1], id, id);
    put_node(program, operands[2], out);
    fprintf(out, "mov.b64 %%v%u, %%v%u;\nchosen%u: mov.b64 %%r, %%v%u; }\n", id, operands[2], id, id);
}

/* Leaves the node's value in %vID. */
static void put_node(const mw_program *program, mw_node_id id, FILE *out)
{
    const mw_node *node = &program->nodes[id];
    if (node->opcode == MW_OP_NONE || node->opcode == MW_OP_INDEX) {
        fprintf(out, "mov.b64 %%v%u, %s;\n", id, id ? "%i" : "0");
    } else if (node->opcode == MW_OP_CONSTANT) {
        fprintf(out, "ld.global.nc.b64 %%v%u, [%%constants+%u];\n", id, 8 * id);
    } else if (node->opcode == MW_OP_SELECT) {
        put_select(program, id, out);
    } else {
        put_node(program, node->operands[0], out);
        put_node(program, node->operands[1], out);
        fprintf(out, "mov.b64 %%a, %%v%u; mov.b64 %%b, %%v%u; %s mov.b64 %%v%u, %%r;\n", node->operands[0],
                node->operands[1], operations[node->opcode], id);
    }
}

static void put_store(const mw_contents *contents, FILE *out)
{
    const mw_node_id root = contents->program.root;
    const bool is_real = contents->program.nodes[root].is_real;
    const unsigned bytes = mw_scalar_bytes(contents->scalar);
    fprintf(out, "mov.b64 %%r, %%v%u;\n", root);
    if (contents->scalar == MW_DOUBLE && !is_real)
        fputs("cvt.rn.f64.s64 %r, %r;\n", out);
    if (contents->scalar == MW_FLOAT || contents->scalar == MW_HALF)
        fprintf(out, "cvt.rn.f32.%s %%n, %%r; %s\n", is_real ? "f64" : "s64",
                contents->scalar == MW_HALF ? "cvt.rn.f16.f32 %h, %n; cvt.u64.u16 %r, %h;"
                                            : "cvt.u64.u32 %r, %n;");
    fprintf(out,
            "sub.u64 %%r, %%r, %" PRIu64
            "; ld.param.u64 %%t, [words]; mad.lo.u64 %%t, %%i, %u, %%t; st.global.u%u [%%t], %%r;\n",
            contents->exponent_drop, bytes, 8 * bytes);
}

char *mw_contents_ptx(const mw_contents *contents, mw_error *error)
{
    if (contents->data)
        return mw_fail_null(error, "%s: contents that the host holds cannot be computed on the device",
                            contents->origin);
    mw_document text;
    if (!mw_document_open(&text, error))
        return NULL;
    fputs(".version 6.0\n.target sm_50\n.address_size 64\n"
          ".visible .entry mw_fill(.param .u64 words, .param .u64 first, .param .u64 end,\n"
          ".param .u64 constants, .param .u64 fault)\n{\n",
          text.out);
    fprintf(text.out, ".reg .b64 %%v<%zu>;\n", contents->program.count);
    fputs(".reg .b64 %i, %constants, %a, %b, %r, %t, %u;\n"
          ".reg .b32 %n, %block, %size; .reg .b16 %h; .reg .pred %p, %failed;\n"
          "mov.u32 %block, %ctaid.x; mov.u32 %size, %ntid.x; mov.u32 %n, %tid.x;\n"
          "mad.lo.u32 %n, %block, %size, %n;\n"
          "cvt.u64.u32 %i, %n; ld.param.u64 %t, [first]; add.u64 %i, %i, %t;\n"
          "ld.param.u64 %t, [end]; setp.ge.u64 %failed, %i, %t; @%failed ret;\n"
          "ld.param.u64 %constants, [constants];\n",
          text.out);
    put_node(&contents->program, contents->program.root, text.out);
    put_store(contents, text.out);
    fputs("done: ld.param.u64 %t, [fault]; @%failed st.global.u32 [%t], 1; ret;\n}\n", text.out);
    return mw_document_finish(&text, true, error);
}
