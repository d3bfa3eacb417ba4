/* libmemwall's studies, through its public header alone. The kernel is PTX, which needs no compiler. */
#include "api/memwall.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ITEMS = 1024 };

/* out[i] = table[index[i]] */
static const char gather[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                             ".visible .entry gather(.param .u64 p0, .param .u64 p1, .param .u64 p2) {\n"
                             ".reg .b32 %r<7>; .reg .b64 %d<6>;\n"
                             "ld.param.u64 %d0, [p0]; ld.param.u64 %d1, [p1]; ld.param.u64 %d2, [p2];\n"
                             "mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x;\n"
                             "mad.lo.s32 %r3, %r0, %r1, %r2; mul.wide.u32 %d3, %r3, 4;\n"
                             "add.s64 %d0, %d0, %d3; ld.global.u32 %r4, [%d0];\n"
                             "mul.wide.u32 %d4, %r4, 4; add.s64 %d1, %d1, %d4; ld.global.u32 %r5, [%d1];\n"
                             "add.s64 %d2, %d2, %d3; st.global.u32 [%d2], %r5;\nret;\n}\n";

static bool error_says(const char *part)
{
    if (!strstr(memwall_error(), part))
        printf("\n    wanted \"%s\" in \"%s\"\n", part, memwall_error());
    return strstr(memwall_error(), part) != NULL;
}

static bool cell_is(const memwall_result *result, memwall_table table, size_t row, const char *column,
                    const char *text)
{
    return strcmp(memwall_result_text(result, table, row, column), text) == 0;
}

static int add_gather(memwall_study *study, const char *label)
{
    static const char *const lines[][3] = {{"params", "block", "128"},       {"case", "grid", "1024 / block"},
                                           {"case", "block", "block"},       {"args", "index", "uint[1024]"},
                                           {"args", "table", "float[32Ki]"}, {"args", "out", "float[1024]"}};
    const int input = memwall_study_add_input(study, "gather.ptx", label);
    for (size_t k = 0; k < sizeof lines / sizeof *lines; k++)
        REQUIRE(memwall_study_edit(study, input, lines[k][0], lines[k][1], lines[k][2]) == 0);
    return input;
}

static memwall_study *new_study(void)
{
    memwall_study *study = memwall_study_new();
    REQUIRE(study && memwall_study_add_profile(study, "h100") == 0);
    REQUIRE(memwall_study_add_file(study, "gather.ptx", gather, strlen(gather)) == 0);
    return study;
}

static void set_indices(memwall_study *study, int input, uint32_t stride)
{
    uint32_t indices[ITEMS];
    for (uint32_t k = 0; k < ITEMS; k++)
        indices[k] = k * stride;
    REQUIRE(memwall_study_set_buffer(study, input, "index", "uint", indices, sizeof indices) == 0);
}

static memwall_result *taken(memwall_result *result)
{
    mw_error_set(&test_error, false, "%s", memwall_error());
    REQUIRE(result);
    return result;
}

static void a_buffer_from_memory_steers_the_kernel(void)
{
    memwall_study *study = new_study();
    const int input = add_gather(study, NULL);
    /* A warp's three requests take 4 sectors each, or 32 for a table whose elements lie a sector apart. */
    static const double sectors[][2] = {{1, 4}, {8, (4 + 32 + 4) / 3.0}};
    for (size_t k = 0; k < 2; k++) {
        set_indices(study, input, (uint32_t)sectors[k][0]);
        memwall_result *result = taken(memwall_study_predict(study, MEMWALL_EXACT));
        CU_ASSERT_EQUAL(memwall_result_rows(result, MEMWALL_ROWS), 1);
        CHECK_NEAR(memwall_result_number(result, MEMWALL_ROWS, 0, "sectors_per_request"), sectors[k][1],
                   1e-9);
        CHECK_NEAR(memwall_result_number(result, MEMWALL_ROWS, 0, "useful_bytes"), 3 * 4 * ITEMS, 0);
        memwall_result_free(result);
    }
    memwall_study_free(study);
}

static void a_bad_point_is_listed_beside_the_rows(void)
{
    memwall_study *study = new_study();
    add_gather(study, NULL);
    REQUIRE(memwall_study_set(study, "block", "0, 32, 64, 128") == 0 &&
            memwall_study_where(study, "block != 64") == 0);
    memwall_result *result = taken(memwall_study_predict(study, 0));
    memwall_study_free(study);
    CU_ASSERT(memwall_result_rows(result, MEMWALL_ROWS) == 2 &&
              cell_is(result, MEMWALL_ROWS, 1, "params", "block=128"));
    CU_ASSERT(memwall_result_rows(result, MEMWALL_FAILURES) == 1 &&
              cell_is(result, MEMWALL_FAILURES, 0, "params", "block=0"));
    CU_ASSERT(strstr(memwall_result_text(result, MEMWALL_FAILURES, 0, "reason"), "by zero") != NULL);
    CU_ASSERT_STRING_EQUAL(memwall_result_column(result, MEMWALL_ROWS, 2), "seconds");
    CU_ASSERT(!memwall_result_column(result, MEMWALL_ROWS, 99) &&
              memwall_result_rows(result, (memwall_table)9) == 0);
    CU_ASSERT(isnan(memwall_result_number(result, MEMWALL_ROWS, 2, "seconds")));
    CU_ASSERT(strstr(memwall_result_json(result, MEMWALL_ROWS),
                     "{\"case\": \"gather\", \"params\": \"block=32\"") != NULL);
    memwall_result_free(result);
}

static void an_explanation_has_text_and_tables(void)
{
    memwall_study *study = new_study();
    set_indices(study, add_gather(study, NULL), 8);
    REQUIRE(memwall_study_set(study, "l2.bytes", "8Mi") == 0);
    memwall_result *result = taken(memwall_study_explain(study, MEMWALL_NO_ADVICE));
    CU_ASSERT(strstr(memwall_result_explanation(result), "gather l2.bytes=8Mi on h100\n") != NULL);
    CU_ASSERT(memwall_result_rows(result, MEMWALL_ROWS) == 1 &&
              memwall_result_rows(result, MEMWALL_ACCESSES) == 3);
    CU_ASSERT(cell_is(result, MEMWALL_ACCESSES, 1, "buffer", "table"));
    CHECK_NEAR(memwall_result_number(result, MEMWALL_ACCESSES, 1, "sectors_per_request"), 32, 0);
    memwall_result_free(result);
    memwall_study_free(study);
}

static void labelled_inputs_are_variants(void)
{
    memwall_study *study = new_study();
    set_indices(study, add_gather(study, "stride=32"), 32);
    set_indices(study, add_gather(study, "stride=1"), 1);
    memwall_result *result = taken(memwall_study_tune(study, 0, 0));
    CU_ASSERT(cell_is(result, MEMWALL_ROWS, 0, "params", "stride=1") &&
              cell_is(result, MEMWALL_ROWS, 0, "rank", "1"));
    memwall_result_free(result);
    REQUIRE(memwall_study_set(study, "stride", "32") == 0);
    result = taken(memwall_study_predict(study, 0));
    CU_ASSERT(memwall_result_rows(result, MEMWALL_ROWS) == 1 &&
              cell_is(result, MEMWALL_ROWS, 0, "params", "stride=32"));
    memwall_result_free(result);
    memwall_study_free(study);
}

static void a_case_in_memory_has_its_shared_buffer_replaced(void)
{
    static const char text[] =
        "[case]\nkernel = gather.ptx\ngrid = 8\nblock = 128\n[buffers]\nindex = uint[1024] of i\n"
        "[args]\nfirst = index\ntable = float[32Ki]\nout = float[1024]\n";
    memwall_study *study = new_study();
    REQUIRE(memwall_study_add_file(study, "mine.ini", text, strlen(text)) == 0);
    set_indices(study, memwall_study_add_input(study, "mine.ini", NULL), 0);
    memwall_result *result = taken(memwall_study_predict(study, 0));
    CHECK_NEAR(memwall_result_number(result, MEMWALL_ROWS, 0, "sectors_per_request"), (4 + 1 + 4) / 3.0,
               1e-9);
    memwall_result_free(result);
    memwall_study_free(study);
}

static void a_trace_is_predicted_but_cannot_be_edited(void)
{
    memwall_study *study = new_study();
    const int input = memwall_study_add_input(study, "tests/data/traces/strided.csv", NULL);
    memwall_result *result = taken(memwall_study_predict(study, 0));
    CU_ASSERT(memwall_result_number(result, MEMWALL_ROWS, 0, "seconds") > 0);
    memwall_result_free(result);
    REQUIRE(memwall_study_edit(study, input, "case", "grid", "1") == 0);
    CU_ASSERT(!memwall_study_predict(study, 0) && error_says("only a case or a kernel"));
    memwall_study_free(study);
}

static void mistakes_are_refused(void)
{
    memwall_study *study = new_study();
    CU_ASSERT(!memwall_study_predict(study, 0) && error_says("no input"));
    CU_ASSERT(memwall_study_edit(study, 0, "case", "grid", "1") == -1 && error_says("no input 0"));
    CU_ASSERT(memwall_study_set_device(study, NULL, -1) == -1 && error_says("timeout"));
    set_indices(study, add_gather(study, NULL), 64);
    CU_ASSERT(!memwall_study_predict(study, MEMWALL_ISOLATE) && error_says("flags"));
    CU_ASSERT(!memwall_study_predict(study, 0) && error_says("gather.ptx:") && error_says("table"));
    REQUIRE(memwall_study_set(study, "block", "32, 64") == 0);
    CU_ASSERT(!memwall_study_tune(study, 0, 0) && error_says("all 2 points failed"));
    memwall_study_free(study);
}

/* The isolated call comes first, while this process has not used OpenCL. */
static void a_kernel_is_measured_with_and_without_a_worker(void)
{
    static const unsigned flags[] = {MEMWALL_ISOLATE, 0};
    memwall_study *study = memwall_study_new();
    REQUIRE(study && memwall_study_add_input(study, "size-copy", NULL) == 0);
    REQUIRE(memwall_study_set(study, "bytes", "0, 16Ki") == 0);
    REQUIRE(memwall_study_set_device(study, "Portable Computing Language", 3600) == 0);
    for (size_t k = 0; k < 2; k++) {
        memwall_result *result = memwall_study_measure(study, flags[k]);
        if (!result && (strstr(memwall_error(), "the devices are") || strstr(memwall_error(), "OpenCL"))) {
            printf("skipped: %s\n", memwall_error());
            break;
        }
        CU_ASSERT(memwall_result_number(taken(result), MEMWALL_ROWS, 0, "seconds") > 0);
        CU_ASSERT(memwall_result_rows(result, MEMWALL_FAILURES) == 1);
        CU_ASSERT(strstr(memwall_result_notes(result), "no GPU") != NULL);
        memwall_result_free(result);
    }
    memwall_study_free(study);
}

const mw_test mw_tests[] = {TEST(a_buffer_from_memory_steers_the_kernel),
                            TEST(a_bad_point_is_listed_beside_the_rows),
                            TEST(an_explanation_has_text_and_tables),
                            TEST(labelled_inputs_are_variants),
                            TEST(a_case_in_memory_has_its_shared_buffer_replaced),
                            TEST(a_trace_is_predicted_but_cannot_be_edited),
                            TEST(mistakes_are_refused),
                            TEST(a_kernel_is_measured_with_and_without_a_worker),
                            {0}};
