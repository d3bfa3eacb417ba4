/* The PTX that CuPy and Numba emit computes what its Python says. */
#include "case/case.h"
#include "tests/trace/kernel/tracing.h"

#include <stdlib.h>

enum { ROWS = 40, COLUMNS = 24 };

static void *output_of(const char *path, const char *buffer)
{
    mw_tracer *tracer = mw_tracer_new(&test_error);
    mw_case *c = mw_case_open(path, &test_error);
    mw_launch *launch = tracer && c ? mw_case_launch(c, 0, &test_error) : NULL;
    REQUIRE(launch);
    const trace t = {launch, mw_tracer_open_as(tracer, launch, &like_nvidia, MW_TRACE_FULL, &test_error)};
    REQUIRE(t.workload);
    void *output = traced_buffer(t.workload, buffer);
    end_trace(t);
    mw_case_free(c);
    mw_tracer_free(tracer);
    return output;
}

static void cupy_broadcasts_a_row(void)
{
    float *y = output_of("tests/data/python/cupy-broadcast.ini", "y");
    for (int k = 0; k < ROWS * COLUMNS; k++)
        CU_ASSERT_EQUAL(y[k], 2 * k + (k % COLUMNS) * (k % COLUMNS));
    free(y);
}

static void cupy_reduces_an_axis(void)
{
    float *y = output_of("tests/data/python/cupy-reduction.ini", "y");
    for (int row = 0; row < ROWS; row++) {
        int squares = 0;
        for (int column = 0; column < COLUMNS; column++)
            squares += (row + column) * (row + column);
        CU_ASSERT_EQUAL(y[row], squares);
    }
    free(y);
}

static void numba_indexes_in_two_dimensions(void)
{
    float *out = output_of("tests/data/python/numba-distances.ini", "out");
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            CU_ASSERT_EQUAL(out[row * COLUMNS + column], abs(3 * row - column * column));
    free(out);
}

static void numba_counts_with_atomics(void)
{
    int *bins = output_of("tests/data/python/numba-count.ini", "bins");
    /* From -500 to 499 there are 31 of each remainder, and one more of those from -500 to -493. */
    for (int bin = 0; bin < 32; bin++)
        CU_ASSERT_EQUAL(bins[bin], 31 + (bin >= 12 && bin < 20));
    free(bins);
}

const mw_test mw_tests[] = {TEST(cupy_broadcasts_a_row),
                            TEST(cupy_reduces_an_axis),
                            TEST(numba_indexes_in_two_dimensions),
                            TEST(numba_counts_with_atomics),
                            {0}};
