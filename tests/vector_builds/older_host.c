/* Makes a program take the host for one with no AVX-512, or with no AVX2 either if KEEPS_AVX2 is 0. Each
 * MW_VECTORISED function then runs the very code that is shipped for such a host.
 *
 * The loader picks a function's build from the features that libgcc has noted, after a call that the linker
 * sends here. That is before the environment can be read, so each kind of host needs a program of its own. */
#include "base/vectorised.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

#if MW_VECTOR_BUILDS > 1

/* NOLINTBEGIN(bugprone-reserved-identifier): libgcc's and the linker's names */
extern struct {
    unsigned vendor, type, subtype, features;
} __cpu_model;
extern unsigned __cpu_features2[];
int __real___cpu_indicator_init(void);
int __wrap___cpu_indicator_init(void);

/* Features are numbered by age. */
int __wrap___cpu_indicator_init(void)
{
    enum { UP_TO_SSE2 = (1 << 5) - 1, UP_TO_AVX2 = (1 << 11) - 1 };
    const int status = __real___cpu_indicator_init();
    __cpu_model.features &= KEEPS_AVX2 ? UP_TO_AVX2 : UP_TO_SSE2;
#if MW_VECTOR_BUILDS > 2
    __cpu_features2[0] = __cpu_features2[1] = __cpu_features2[2] = 0;
#endif
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* These are the loader's own questions. */
static bool has_build(void)
{
    bool is_too_new = !KEEPS_AVX2 && __builtin_cpu_supports("avx2");
#if MW_VECTOR_BUILDS > 2
    is_too_new |= __builtin_cpu_supports("x86-64-v4") != 0;
#endif
    if (is_too_new) {
        fputs("FAILED: the host's newer features are not hidden\n", stderr);
        exit(EXIT_FAILURE);
    }
    return !KEEPS_AVX2 || __builtin_cpu_supports("avx2");
}

#else

static bool has_build(void)
{
    return false;
}

#endif

__attribute__((constructor)) static void skip_without_build(void)
{
    if (has_build())
        return;
    fputs("skipped: the compiler makes no such build, or the host cannot run it\n", stderr);
    exit(EXIT_SKIPPED);
}
