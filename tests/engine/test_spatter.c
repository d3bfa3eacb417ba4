/* Spatter's generators and files. */
#include "engine/inputs/spatter.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

static void check_pattern(const char *text, const uint64_t *indices, size_t count, uint64_t delta)
{
    mw_spatter_pattern pattern = {.delta = 8};
    REQUIRE(mw_spatter_pattern_parse(&pattern, text, &test_error));
    CU_ASSERT(pattern.count == count && memcmp(pattern.indices, indices, count * sizeof *indices) == 0);
    CU_ASSERT_EQUAL(pattern.delta, delta);
    free(pattern.indices);
}

static void generators(void)
{
    check_pattern("UNIFORM:4:3", (uint64_t[]){0, 3, 6, 9}, 4, 8);
    check_pattern("UNIFORM:4:3:NR", (uint64_t[]){0, 3, 6, 9}, 4, 12);
    check_pattern("uniform:2:1:5", (uint64_t[]){0, 1}, 2, 5);
    check_pattern("MS1:8:4:32", (uint64_t[]){0, 1, 2, 3, 35, 36, 37, 38}, 8, 8);
    check_pattern("MS1:5:2,3:20,10", (uint64_t[]){0, 1, 21, 31, 32}, 5, 8);
    check_pattern("LAPLACIAN:2:1:100", (uint64_t[]){0, 99, 100, 101, 200}, 5, 1);
    check_pattern("4, 0,7", (uint64_t[]){4, 0, 7}, 3, 8);
}

static bool accepts(const char *json)
{
    mw_sources sources = {0};
    const bool ok = mw_spatter_add_file(&sources, test_file("s.json", json), &test_error);
    mw_sources_free(&sources);
    return ok;
}

static void bad_files_get_line_and_cause(void)
{
    CU_ASSERT(accepts("\xEF\xBB\xBF[{\"name\": \"a\", \"nruns\": 3, \"seed\": 0, \"pattern\": [1]}]\r\n"));
    CHECK_FAILS(accepts("[{\"pattern\": [1]},\n{\"pattern\": [1], \"cuont\": 9}]"),
                "s.json:2: Spatter has no key \"cuont\"; did you mean \"count\"?");
    CHECK_FAILS(accepts("[{\"pattern\": [1], \"Delta\": 9}]"), "did you mean \"delta\"?");
    CHECK_FAILS(accepts("[{\"pattern\": [1]},\n{\"pattern\": [1"), "s.json:2: bad JSON");
    CHECK_FAILS(accepts("[{\"pattern\": [-1]}]"), "entry 1 of \"pattern\" is no index");
    CHECK_FAILS(accepts("[{\"pattern\": \"UNIFORM:999999999999:1\"}]"), "a pattern has at most");
    CHECK_FAILS(accepts("[{\"pattern\": [0], \"delta\": 1e12, \"count\": 1e12}]"), "more than 2^40");
    CHECK_FAILS(accepts("[{\"kernel\": \"multigather\", \"pattern\": [0], \"pattern-gather\": [1]}]"),
                "an index beyond the 1 of \"pattern\"");
}

const mw_test mw_tests[] = {TEST(generators), TEST(bad_files_get_line_and_cause), {0}};
