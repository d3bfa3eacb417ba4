/* Small cases from text, for the tests of case files. Their kernel is never compiled. */
#ifndef MEMWALL_TESTS_SUPPORT_CASES_H
#define MEMWALL_TESTS_SUPPORT_CASES_H

#include "base/alloc.h"
#include "case/case.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)

static inline void check_text(const char *actual, const char *expected, const char *file, unsigned line)
{
    const bool same = actual && strcmp(actual, expected) == 0;
    if (!same)
        printf("\n    %s:%u: wanted \"%s\", got \"%s\"\n", file, line, expected,
               actual ? actual : test_error.message);
    CU_assertImplementation(same, line, "the texts are equal", file, "", CU_FALSE);
}

/* `rest` starts on line 3 of t.ini, still under [case]. Files that it names are in test_directory(). */
static inline mw_case *case_of(const char *rest)
{
    static const mw_case_file kernel = {"k.cl", "kernel void k() {}", 18};
    char path[512];
    snprintf(path, sizeof path, "%s/t.ini", test_directory());
    char *text = mw_format(&test_error, "[case]\nkernel = k.cl\n%s", rest);
    REQUIRE(text);
    mw_case *c = mw_case_parse_with_files(text, path, &kernel, 1, &test_error);
    free(text);
    return c;
}

/* The first point, or NULL. It lives until the next call. */
static inline const mw_launch *launch_of(const char *rest)
{
    static mw_launch *launch;
    mw_launch_free(launch);
    launch = NULL;
    mw_case *c = case_of(rest);
    launch = c ? mw_case_launch(c, 0, &test_error) : NULL;
    mw_case_free(c);
    return launch;
}

/* The argument `a = value`, on line 5, or NULL. */
static inline const mw_arg *arg_of(const char *value)
{
    char *rest = mw_format(&test_error, "global = 1\n[args]\na = %s\n", value);
    REQUIRE(rest);
    const mw_launch *launch = launch_of(rest);
    free(rest);
    return launch ? launch->args : NULL;
}

static inline uint64_t element_of(const mw_arg *arg, uint64_t index)
{
    uint64_t bits = 0;
    REQUIRE(arg && mw_contents_gather(arg->contents, &index, 1, &bits, &test_error));
    return bits;
}

/* A seeded generator (Knuth's MMIX constants), so that a failing property fails again. */
static inline uint32_t next_random(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 33) % limit;
}

#endif
