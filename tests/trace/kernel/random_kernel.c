/* Kernels that no one would write, to find what the written ones miss. Nothing in them is undefined. */
#include "base/alloc.h"
#include "tests/trace/kernel/tracing.h"

#include <stdio.h>
#include <stdlib.h>

enum { VARIABLES = 4 };

typedef struct {
    FILE *out;
    uint64_t state;
} author;

static unsigned pick(author *a, size_t count)
{
    a->state = a->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)((a->state >> 33) % count);
}

static void write_expression(author *a, int depth);
static void write_statements(author *a, int depth, bool in_loop);

/* In a form, $ is an expression, @ a variable, # the depth, and B and L the body of a branch and of a loop.
 */
static void write_form(author *a, const char *form, int depth, bool in_loop)
{
    for (; *form; form++) {
        if (*form == '$')
            write_expression(a, depth - 1);
        else if (*form == '@')
            fprintf(a->out, "v%u", pick(a, VARIABLES));
        else if (*form == '#')
            fprintf(a->out, "%d", depth);
        else if (*form == 'B' || *form == 'L')
            write_statements(a, depth - 1, in_loop || *form == 'L');
        else
            fputc(*form, a->out);
    }
}

static void write_expression(author *a, int depth)
{
    static const char *const leaves[] = {"@",
                                         "@",
                                         "@",
                                         "id",
                                         "id",
                                         "n",
                                         "1u",
                                         "3u",
                                         "16u",
                                         "37u",
                                         "0x7ffffff0u",
                                         "0xfffffff0u",
                                         "(uint)get_local_id(0)"};
    static const char *const forms[] = {"($ + $)",
                                        "($ + $)",
                                        "($ - $)",
                                        "($ * $)",
                                        "($ & $)",
                                        "($ | $)",
                                        "($ ^ $)",
                                        "($ << $)",
                                        "($ >> $)",
                                        "(uint)((int)$ >> $)",
                                        "($ / ($ | 1))",
                                        "($ % n)",
                                        "(uint)((int)$ / 8)",
                                        "(uint)((int)$ % (int)n)",
                                        "(uint)(char)$",
                                        "(uint)(ushort)$",
                                        "min($, $)",
                                        "(uint)max((int)$, (int)$)",
                                        "($ < $ ? $ : $)",
                                        "(uint)((int)$ <= (int)$)",
                                        "(uint)((ulong)$ * $ >> 27)",
                                        "(uint)(((long)(int)$ + $) / 3)",
                                        "in[$ % 256]"};
    if (depth <= 0 || pick(a, 5) == 0)
        write_form(a, leaves[pick(a, MW_COUNT(leaves))], depth, false);
    else
        write_form(a, forms[pick(a, MW_COUNT(forms))], depth, false);
}

static void write_statements(author *a, int depth, bool in_loop)
{
    static const char *const simple[] = {"@ = $;\n",
                                         "@ += $;\n",
                                         "own[$ % 4] += $;\n",
                                         "@ ^= own[$ % 4];\n",
                                         "{ uint t = v0; v0 = v1; v1 = t; }\n",
                                         "array[$ % 8] = $;\n",
                                         "@ += array[$ % 8];\n",
                                         "if ($ % 29 == 7) return;\n"};
    static const char *const jumps[] = {"if ($ % 3 == 0) break;\n", "if ($ & 1) continue;\n"};
    static const char *const compound[] = {"if ($ < $) {\nB}\n", "if ($ & 2 && $ & 1) {\nB} else {\nB}\n",
                                           "for (uint k# = $ % 5; k# > 0; k#--) {\n@ += k#;\nL}\n",
                                           "for (uint k# = 0; k# < n % 7; k#++) {\nL}\n",
                                           "switch ($ % 4) {\ncase 0: Bcase 1: Bbreak;\ndefault: B}\n"};
    for (unsigned count = 1 + pick(a, 3); count > 0; count--) {
        if (depth > 0 && pick(a, 3) > 0)
            write_form(a, compound[pick(a, MW_COUNT(compound))], depth, in_loop);
        else if (in_loop && pick(a, 4) == 0)
            write_form(a, jumps[pick(a, MW_COUNT(jumps))], 2, true);
        else
            write_form(a, simple[pick(a, MW_COUNT(simple))], 3, in_loop);
    }
}

mw_launch *random_launch(unsigned seed)
{
    char *source = NULL, rest[256];
    size_t length = 0;
    author a = {open_memstream(&source, &length), seed * UINT64_C(0x9e3779b97f4a7c15)};
    REQUIRE(a.out);
    fprintf(a.out,
            "kernel void random_%u(global const uint *in, global uint *out, uint n)\n{\n"
            "const uint id = get_global_id(0);\nglobal uint *own = out + id * %d;\n"
            "uint v0 = id, v1 = n, v2 = 20 - id, v3 = in[id %% 256], array[8] = {0};\n",
            seed, RANDOM_OUTPUTS);
    write_statements(&a, 3, false);
    write_statements(&a, 2, false);
    fputs("vstore4((uint4)(v0, v1, v2, v3), 1, own);\n}\n", a.out);
    REQUIRE(fclose(a.out) == 0);
    snprintf(rest, sizeof rest,
             "entry = random_%u\noptions = -w\nglobal = 150\nlocal = 75\n"
             "[args]\nin = uint[256] of random(4Gi)\nout = uint[150 * %d]\nn = 11",
             seed, RANDOM_OUTPUTS);
    mw_launch *launch = launch_of(source, rest);
    free(source);
    return launch;
}

unsigned random_kernel_count(unsigned usual)
{
    const char *wanted = getenv("MEMWALL_RANDOM_KERNELS");
    return wanted ? (unsigned)strtoul(wanted, NULL, 10) : usual;
}
