/* PTX that cannot be traced is refused with its file, its line and its cause. */
#include "base/alloc.h"
#include "cuda/ptx/ptx.h"
#include "tests/trace/kernel/tracing.h"

#include <stdlib.h>
#include <string.h>

#define HEADING ".version 8.0\n.target sm_90a\n.address_size 64\n"

/* `before` is on line 4, and `body` starts on line 7. %a holds a buffer of 64 words. */
static bool traces_after(const char *before, const char *body)
{
    char *text = mw_format(&test_error,
                           HEADING "%s\n.entry k(.param .u64 p) { .reg .b64 %%a, %%b; .reg .b32 %%r<8>;\n"
                                   ".reg .pred %%p; ld.param.u64 %%a, [p]; mov.u32 %%r0, %%tid.x;\n%s\n}\n",
                           before, body);
    REQUIRE(text);
    mw_tracer *tracer = test_tracer();
    trace t = {launch_of(text, "grid = 1\nblock = 64\n[args]\na = uint[64] of 0"), NULL};
    t.workload = mw_tracer_open(tracer, t.launch, &like_nvidia, &test_error);
    const bool ok = t.workload && run_groups(t.workload, 0, 1, NULL, NULL);
    end_trace(t);
    free(text);
    return ok;
}

static bool traces(const char *body)
{
    return traces_after("", body);
}

static void instructions_are_refused_by_name(void)
{
    static const char *const refusals[][2] = {
        {"tex.1d.v4.u32.s32 {%r1, %r2, %r3, %r4}, [%a, {%r0}];", "textures are"},
        {"suld.b.1d.b32.trap {%r1}, [%a, {%r0}];", "surfaces are"},
        {"cp.async.bulk.global.shared::cta.bulk_group [%a], [%r0], 16;", "tensor and bulk copies are"},
        {"mbarrier.init.shared.b64 [%r0], 1;", "asynchronous barriers are"},
        {"barrier.cluster.wait;", "thread block clusters are"},
        {"wgmma.fence.sync.aligned;", "warpgroup matrix instructions are"},
        {"bar.sync 1, 32;", "barriers for part of a block are"},
        {"mov.u32 %r1, %reserved_smem_offset_1;", "barriers for part of a block are"},
        {"mov.u32 %r1, %envreg2;", "grid-wide barriers and other uses of %envreg are"},
        {"mma.sync.aligned.m16n8k8.row.col.f32.b128.b128.f32 {%r1}, {%r0}, {%r0}, {%r0};",
         "the PTX instruction mma.sync.aligned.m16n8k8.row.col.f32.b128.b128.f32 is"},
        {"mma.sync.aligned.m16n8k8.row.col.b128.f16.f16.b128 {%r1}, {%r0}, {%r0}, {%r0};",
         "the PTX instruction mma.sync.aligned.m16n8k8.row.col.b128.f16.f16.b128 is"},
        {"vadd2.u32.u32.u32 %r1, %r0, %r0, %r0;", "the PTX instruction vadd2.u32.u32.u32 is"},
        {"ld.global.novel.u32 %r1, [%a];", "the PTX instruction ld.global.novel.u32 is"}};
    CU_ASSERT(traces("st.global.u32 [%a], %r0;"));
    for (size_t k = 0; k < MW_COUNT(refusals); k++) {
        char *wanted = mw_format(&test_error, "k.ptx:7: %s not supported", refusals[k][1]);
        CHECK_FAILS(traces(refusals[k][0]), wanted);
        free(wanted);
    }
}

static void calls_that_cannot_be_inlined(void)
{
    CHECK_FAILS(traces_after(".func f() { call f; ret; }", "call f;"), "k.ptx:4: recursive calls");
    CHECK_FAILS(traces_after(".extern .func f();", "call f;"), "k.ptx:7: calls to f");
    CHECK_FAILS(traces("kind: .callprototype _ ();\ncall %a, (), kind;"), "k.ptx:8: calls through a pointer");
}

static void faults_name_the_thread(void)
{
    CHECK_FAILS(traces("mad.wide.u32 %b, %r0, 4, %a;\nst.global.u32 [%b+4], %r0;"), "k.ptx:8: thread 63 ");
    CHECK_FAILS(traces("again: st.global.u32 [%a], %r0;\nbra again;"), "loop");
}

static bool parses(const char *text)
{
    ptx_module *module = mw_ptx_parse(text, "k.ptx", &test_error);
    mw_ptx_free(module);
    return module;
}

static void broken_text(void)
{
    CU_ASSERT(parses(HEADING ".entry k() { ret; }"));
    CHECK_FAILS(parses("__global__ void k() {}"), "k.ptx:1: PTX needs its .version directive here");
    CHECK_FAILS(parses(HEADING ".entry k() {\nret;"), "k.ptx:5: the file ends where");
    CHECK_FAILS(parses(".version 8.0\n.target sm_90\n.address_size 32\n"),
                "only PTX with '.address_size 64'");
    CHECK_FAILS(parses(HEADING ".entry k() {}\n.entry k() {}"),
                "k.ptx:5: k is defined twice, first on line 4");
    CHECK_FAILS(traces("add.u32 %r1, %r0;"), "k.ptx:7: add.u32 has too few operands");
    CHECK_FAILS(traces("add.u32 %r1, %r0, %r9;"), "k.ptx:7: %r9 is not declared");
    CHECK_FAILS(traces("bra nowhere;"), "k.ptx:7: bra leads to no label");
}

static void stated_limits(void)
{
    char nested[sizeof HEADING + 2 * (size_t)PTX_MAX_NESTING] = HEADING ".entry k() ";
    memset(nested + strlen(nested), '{', PTX_MAX_NESTING + 2);
    CHECK_FAILS(parses(nested), "k.ptx:4: braces may nest at most 64 deep");
    CHECK_FAILS(parses(HEADING ".entry k() { .reg .b32 %r<5000000>; }"),
                "k.ptx:4: a function may declare at most");
    CHECK_FAILS(parses(HEADING ".global .b8 a[100000000] = {1};"), "k.ptx:4: the variables' initial values");
    char *huge = mw_alloc((size_t)PTX_MAX_TEXT_BYTES + 2, 1, &test_error);
    REQUIRE(huge);
    CHECK_FAILS(parses(memset(huge, ' ', (size_t)PTX_MAX_TEXT_BYTES + 1)), "at most 64 MiB of PTX");
    free(huge);
}

const mw_test mw_tests[] = {
    TEST(instructions_are_refused_by_name),
    TEST(calls_that_cannot_be_inlined),
    TEST(faults_name_the_thread),
    TEST(broken_text),
    TEST(stated_limits),
    {0},
};
