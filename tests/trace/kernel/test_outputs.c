/* On the CUDA and Triton kernels, the interpreter leaves in each buffer what an H100 did. */
#include "base/alloc.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/table.h"
#include "base/text.h"
#include "case/case.h"
#include "tests/trace/kernel/tracing.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "tests/data/outputs/"

static mw_table *small_launches(void)
{
    mw_table *launches = mw_table_read_csv(FOLDER "launches.csv",
                                           (const char *[]){"case", "params", "ulps", NULL}, &test_error);
    REQUIRE(launches);
    return launches;
}

/* A .cu kernel is replaced by its recorded PTX. */
static mw_launch *small_launch(const char *name, const char *params)
{
    mw_case *c = mw_case_open_built_in(name, &test_error);
    REQUIRE(c);
    char param[32], value[32];
    for (int length; sscanf(params, " %31[^=]=%31s%n", param, value, &length) == 2; params += length)
        REQUIRE(mw_case_set(c, param, value, &test_error));
    mw_launch *launch = mw_case_launch(c, 0, &test_error);
    REQUIRE(launch);
    mw_case_free(c);
    if (mw_ends_with(launch->kernel_path, ".cu")) {
        free(launch->kernel_path);
        free(launch->source);
        launch->kernel_path = mw_format(&test_error, FOLDER "%s.ptx", name);
        launch->source = launch->kernel_path ? mw_read_text(launch->kernel_path, &test_error) : NULL;
        REQUIRE(launch->source);
    }
    return launch;
}

static void *first_contents(const mw_arg *buffer)
{
    void *bytes = mw_alloc(buffer->bytes, 1, &test_error);
    REQUIRE(bytes && mw_contents_read(buffer->contents, 0, buffer->bytes, bytes, &test_error));
    return bytes;
}

/* These cases keep bfloat16 in ushort. Other integers have 0, and so must be equal. */
static double precision_of(mw_scalar scalar)
{
    static const double precisions[MW_DOUBLE + 1] = {
        [MW_USHORT] = 0x1p-7, [MW_HALF] = 0x1p-10, [MW_FLOAT] = FLT_EPSILON, [MW_DOUBLE] = DBL_EPSILON};
    return precisions[scalar];
}

static double element(const uint8_t *bytes, mw_scalar scalar, size_t index)
{
    const unsigned size = mw_scalar_bytes(scalar);
    const uint64_t bits = mw_load_bits(bytes + index * size, size);
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } as = {scalar == MW_USHORT ? bits << 16 : bits};
    return scalar == MW_HALF ? mw_half_value((uint16_t)bits) : scalar == MW_DOUBLE ? as.wide : as.narrow;
}

/* The worst difference, in units in the last place. A small element may be what is left when large terms
 * cancel, so none counts as smaller than the buffer's mean. */
static double distance(const mw_arg *buffer, const uint8_t *actual, const uint8_t *expected)
{
    const mw_scalar scalar = buffer->type.scalar;
    const size_t count = buffer->bytes / mw_scalar_bytes(scalar);
    if (memcmp(actual, expected, buffer->bytes) == 0)
        return 0;
    if (precision_of(scalar) == 0)
        return INFINITY;

    double mean = 0, worst = DBL_MIN;
    for (size_t k = 0; k < count; k++)
        mean += fabs(element(expected, scalar, k)) / (double)count;
    for (size_t k = 0; k < count; k++) {
        const double wanted = element(expected, scalar, k);
        const double apart = fabs(element(actual, scalar, k) - wanted) / fmax(fabs(wanted), mean);
        worst = isnan(apart) ? INFINITY : fmax(worst, apart);
    }
    return worst / precision_of(scalar);
}

/* Returns whether the GPU changed the buffer, for only then was it saved. */
static bool check_buffer(mw_workload *workload, const mw_arg *buffer, const mw_table *launches, size_t row)
{
    char *path =
        mw_format(&test_error, FOLDER "%s.%s.bin", mw_table_text(launches, row, "case"), buffer->name);
    REQUIRE(path);
    const bool is_output = mw_path_exists(path);
    size_t bytes = buffer->bytes, index = 0;
    void *expected = is_output ? mw_read_file(path, &bytes, &test_error) : first_contents(buffer);
    void *actual = mw_alloc(bytes, 1, &test_error);
    while (index < workload->buffer_count && strcmp(workload->buffers[index].name, buffer->name) != 0)
        index++;
    REQUIRE(expected && actual && bytes == buffer->bytes &&
            mw_tracer_read_buffer(workload, index, actual, &test_error));

    const double apart = distance(buffer, actual, expected);
    const double allowed = is_output ? mw_table_number_or_nan(launches, row, "ulps") : 0;
    if (apart > allowed)
        printf("\n    %s: %.3g units in the last place apart", path, apart);
    CU_ASSERT(apart <= allowed);
    free(actual);
    free(expected);
    free(path);
    return is_output;
}

static void check_launches(mw_trace_mode mode)
{
    mw_tracer *tracer = mw_tracer_new(&test_error);
    mw_table *launches = small_launches();
    REQUIRE(tracer);
    for (size_t row = 0; row < mw_table_rows(launches); row++) {
        mw_launch *launch =
            small_launch(mw_table_text(launches, row, "case"), mw_table_text(launches, row, "params"));
        mw_workload *workload = mw_tracer_open_as(tracer, launch, &like_nvidia, mode, &test_error);
        REQUIRE(workload && run_groups(workload, 0, workload->group_count, NULL, NULL));
        size_t outputs = 0;
        for (size_t k = 0; k < launch->arg_count; k++)
            if (launch->args[k].kind == MW_ARG_BUFFER)
                outputs += check_buffer(workload, &launch->args[k], launches, row);
        CU_ASSERT(outputs > 0);
        mw_workload_close(workload);
        mw_launch_free(launch);
    }
    mw_table_free(launches);
    mw_tracer_free(tracer);
}

static void whole_warps_compute_what_the_gpu_did(void)
{
    check_launches(MW_TRACE_FULL);
}

static void single_lanes_compute_what_the_gpu_did(void)
{
    check_launches(MW_TRACE_REFERENCE);
}

static void every_case_has_a_launch(void)
{
    mw_table *launches = small_launches();
    size_t cases = 0;
    char name[128];
    for (const mw_embedded_file *file = mw_embedded_files; file->path; file++)
        cases += mw_case_built_in_name(file->path, name, sizeof name) &&
                 (mw_starts_with(name, "cuda/") || mw_starts_with(name, "triton/"));
    CU_ASSERT_EQUAL(mw_table_rows(launches), cases);
    mw_table_free(launches);
}

const mw_test mw_tests[] = {TEST(whole_warps_compute_what_the_gpu_did),
                            TEST(single_lanes_compute_what_the_gpu_did),
                            TEST(every_case_has_a_launch),
                            {0}};
