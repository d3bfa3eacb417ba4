/* A test program defines mw_tests; main() is in suite.c. */
#ifndef MEMWALL_TESTS_SUPPORT_SUITE_H
#define MEMWALL_TESTS_SUPPORT_SUITE_H

#include "base/error.h"

#include <CUnit/CUnit.h>

typedef struct {
    const char *name;
    void (*run)(void);
} mw_test;

/* Ends with {0}. */
extern const mw_test mw_tests[];

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */

/* For the calls under test; the macros below print it. */
extern mw_error test_error;

/* Ends the test, with the library's message, unless `condition` holds. */
#define REQUIRE(condition) \
    ((condition) ? (void)CU_PASS_AT(#condition) : test_abandon(#condition, __FILE__, __LINE__))
#define CU_PASS_AT(text) CU_assertImplementation(CU_TRUE, __LINE__, text, __FILE__, "", CU_FALSE)

/* `call` must fail, with `part` in its message. */
#define CHECK_FAILS(call, part) test_check_fails(!(call), part, __FILE__, __LINE__)

/* `actual` must be within `tolerance` of `expected`, as a share of it. */
#define CHECK_NEAR(actual, expected, tolerance) \
    test_check_near((double)(actual), (double)(expected), tolerance, #actual, __FILE__, __LINE__)

_Noreturn void test_abandon(const char *condition, const char *file, unsigned line);
void test_check_fails(bool failed, const char *part, const char *file, unsigned line);
void test_check_near(double actual, double expected, double tolerance, const char *name, const char *file,
                     unsigned line);

/* Writes a file in a folder that is removed when the program ends, and returns its path. */
const char *test_file(const char *name, const char *text);
const char *test_directory(void);

#endif
