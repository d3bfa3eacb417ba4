/* Listings from the installed ptxas and nvdisasm. */
#include "cuda/tools.h"
#include "tests/support/suite.h"
#include "trace/kernel/vendor/listing.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

static ptx_module *parse(const char *text)
{
    if (!mw_cuda_tool_path(MW_PTXAS, &test_error) || !mw_cuda_tool_path(MW_NVDISASM, &test_error))
        exit(EXIT_SKIPPED);
    ptx_module *module = mw_ptx_parse(text, "k.ptx", &test_error);
    REQUIRE(module);
    return module;
}

static void accesses_find_their_statements_in_ptx_from_the_future(void)
{
    ptx_module *module = parse(".version 99.0\n.target sm_990a\n.address_size 64\n"
                               ".entry k(.param .u64 p) { .reg .b64 %a; .reg .b32 %r; ld.param.u64 %a, [p]; "
                               "ld.global.u32 %r, [%a]; st.global.u8 [%a+9], %r; ret; }\n");
    mw_ptxas_verdict verdict;
    for (int again = 0; again < 2; again++) {
        mw_listing *listing = mw_sass_listing(module, module->functions, 90, &verdict, &test_error);
        REQUIRE(listing);
        unsigned accesses = 0;
        for (const listed_instruction *in = listing->code; in < listing->code + listing->count; in++) {
            if (in->kind != LISTED_ACCESS)
                continue;
            REQUIRE(in->tag);
            CU_ASSERT_STRING_EQUAL(module->statements[in->tag - 1].opcode,
                                   accesses ? "st.global.u8" : "ld.global.u32");
            CU_ASSERT_EQUAL(in->awaited_far != 0, accesses++);
        }
        CU_ASSERT(accesses == 2 && listing->registers > 0 && listing->frame_bytes == 0);
        mw_listing_free(listing);
    }
    mw_ptx_free(module);
}

static void a_refusal_names_the_line_and_the_cause(void)
{
    ptx_module *module = parse(".version 7.8\n.target sm_90\n.address_size 64\n"
                               ".entry k() { bar.sync 0; bar.sync 1;\ncp.async.commit_group; ret; }\n");
    mw_ptxas_verdict verdict;
    CHECK_FAILS(mw_sass_listing(module, module->functions, 75, &verdict, &test_error), "k.ptx:5: ptxas ");
    CU_ASSERT_PTR_NOT_NULL(
        strstr(test_error.message, "refuses it for sm_75: Feature 'cp.async.commit_group'"));
    CU_ASSERT_EQUAL(verdict.outcome, PTXAS_REFUSES);
    CHECK_FAILS(mw_sass_listing(module, module->functions, 10, &verdict, &test_error),
                "does not compile for sm_10");
    CU_ASSERT_EQUAL(verdict.outcome, PTXAS_HAS_NO_OBJECTION);
    mw_ptx_free(module);
}

const mw_test mw_tests[] = {
    TEST(accesses_find_their_statements_in_ptx_from_the_future),
    TEST(a_refusal_names_the_line_and_the_cause),
    {0},
};
