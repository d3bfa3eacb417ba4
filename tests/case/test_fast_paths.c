/* A buffer's vector plan against the tree that it was made from. */
#include "case/buffer.h"
#include "tests/case/contents_samples.h"
#include "tests/support/cases.h"

#include <inttypes.h>

static uint64_t seed = 1;

/* Returns how many of some batches the plan computed. */
static unsigned compare_with_tree(const char *text)
{
    const mw_arg *arg = arg_of(text);
    const mw_contents *contents = arg ? arg->contents : NULL; /* a fault at either end refuses the case */
    unsigned computed = 0;
    for (int batch = 0; contents && contents->plan && batch < 8; batch++) {
        uint64_t indices[MW_BATCH_LANES], fast[MW_BATCH_LANES];
        int64_t plain[MW_BATCH_LANES];
        const size_t count = 1 + next_random(&seed, MW_BATCH_LANES);
        for (size_t k = 0; k < count; k++) {
            const uint64_t bits =
                (uint64_t)next_random(&seed, INT32_MAX) << 31 | next_random(&seed, INT32_MAX);
            const uint64_t distance = (bits >> next_random(&seed, 63)) % contents->count;
            indices[k] = k % 2 ? distance : contents->count - 1 - distance;
        }
        if (!mw_vector_plan_run(contents->plan, indices, count, UINT64_MAX, fast))
            continue;
        size_t failed;
        const bool agree = mw_program_run(&contents->program, indices, count, plain, &failed, &test_error) &&
                           memcmp(fast, plain, count * sizeof *fast) == 0;
        if (!agree)
            printf("\n    %s", text);
        REQUIRE(agree);
        computed++;
    }
    return computed;
}

static void samples(void)
{
    unsigned computed = 0;
    for (size_t k = 0; k < MW_COUNT(sound_contents); k++)
        computed += compare_with_tree(sound_contents[k]);
    for (size_t k = 0; k < MW_COUNT(failing_contents); k++)
        computed += compare_with_tree(failing_contents[k]);
    CU_ASSERT(computed > 100);
}

static void write_expression(int depth, FILE *out)
{
    static const int64_t constants[] = {
        0, 1, 2, 3, 7, 16, 63, 100, -5, UINT32_MAX, 1LL << 32, (1LL << 32) + 1, (1LL << 53) + 1, INT64_MAX};
    static const char *const forms[] = {"(# + #)",
                                        "(# - #)",
                                        "(# * #)",
                                        "(# / #)",
                                        "(# % #)",
                                        "(hash(#) / (# + 1))",
                                        "(hash(#) % (# + 1))",
                                        "(# << # % 9)",
                                        "(# >> # % 65)",
                                        "(# >> 3)",
                                        "(# & #)",
                                        "(# | #)",
                                        "(# ^ #)",
                                        "(# < #)",
                                        "(# <= #)",
                                        "(# == #)",
                                        "(# != #)",
                                        "min(#, #)",
                                        "max(#, #)",
                                        "hash(#)",
                                        "random(#)",
                                        "(# ? # : #)"};
    if (depth == 0 || next_random(&seed, 6) == 0) {
        if (next_random(&seed, 2))
            fputc('i', out);
        else
            fprintf(out, "%" PRId64, constants[next_random(&seed, MW_COUNT(constants))]);
        return;
    }
    for (const char *at = forms[next_random(&seed, MW_COUNT(forms))]; *at; at++)
        if (*at == '#')
            write_expression(depth - 1, out);
        else
            fputc(*at, out);
}

static void random_expressions(void)
{
    static const char *const lengths[] = {"5", "1000", "8Gi"};
    unsigned computed = 0;
    for (unsigned trial = 0; trial < 3000; trial++) {
        char text[2048];
        FILE *out = fmemopen(text, sizeof text, "w");
        REQUIRE(out);
        fprintf(out, "long[%s] of ", lengths[trial % MW_COUNT(lengths)]);
        write_expression(1 + (int)next_random(&seed, 3), out);
        fclose(out);
        computed += compare_with_tree(text);
    }
    CU_ASSERT(computed > 12000);
}

const mw_test mw_tests[] = {TEST(samples), TEST(random_expressions), {0}};
