/* Groups that are recorded ahead, on one thread or two, against the same groups run live. */
#include "model/memory/mapping.h"
#include "model/predict.h"
#include "tests/support/paper_device.h"
#include "tests/support/suite.h"

#include <string.h>

/* Warps of very different lengths, with hoisted loads, stores and barriers. Some end before the last barrier.
 */
static void uneven(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    const uint32_t lot = mw_scramble(mw_scramble((uint32_t)group * 8 + warp) + step);
    const unsigned phase = 3 + mw_scramble((uint32_t)group * 8 + warp) % (group % 7 ? 5 : 300);
    if (step >= (2 + warp % 2) * phase)
        return;
    if (step % phase == phase - 1)
        *event = (mw_event){.kind = MW_BARRIER};
    else
        *event = strided_request((lot >> 8) % 5 ? LOAD_SITE : STORE_SITE + (lot >> 12) % 3,
                                 (uint64_t)(lot >> 14) * 32, 4 << (lot >> 4) % 6);
    event->depth = event->kind == MW_REQUEST && step % 3 == 2 ? step / 3 : step / 3 + 1;
    event->work[MW_PIPE_ISSUE] = 1 + lot % 9;
}

static bool predict(scripted_workload work, bool is_live, unsigned threads, bool exact, mw_prediction *out)
{
    mw_profile *profile = paper_profile("l1.store_lines=16");
    work.workload.overread = is_live ? "" : NULL; /* allowing over-reads keeps a workload live */
    const bool ok = mw_predict(&work.workload, profile,
                               &(mw_predict_options){.exact = exact, .threads = threads}, out, &test_error);
    mw_profile_free(profile);
    return ok;
}

static void compare(uint64_t groups, bool exact)
{
    mw_prediction live;
    REQUIRE(predict(scripted(uneven, groups, 3), true, 1, exact, &live));
    CU_ASSERT_EQUAL(live.sampled_share == 1, exact);
    for (unsigned threads = 1; threads <= 2; threads++) {
        mw_prediction ahead;
        REQUIRE(predict(scripted(uneven, groups, 3), false, threads, exact, &ahead));
        CHECK_NEAR(ahead.seconds, live.seconds, 0);
        CHECK_NEAR(ahead.dram_read_bytes, live.dram_read_bytes, 0);
        CHECK_NEAR(ahead.dram_write_bytes, live.dram_write_bytes, 0);
        CHECK_NEAR(ahead.sampled_share, live.sampled_share, 0);
        mw_prediction_free(&ahead);
    }
    mw_prediction_free(&live);
}

static void a_whole_launch_is_the_same(void)
{
    compare(300, true);
}

static void a_sample_is_the_same(void)
{
    compare(4000, false);
}

static const mw_workload_ops *scripted_ops;
static unsigned opened;

static mw_group *open_or_fail(mw_workload *workload, uint64_t index, mw_error *error)
{
    /* The pilot and the survey have each opened every group once by then. */
    if (index == 200 && ++opened > 2)
        return mw_fail_null(error, "group 200 is broken");
    return scripted_ops->open_group(workload, index, error);
}

static void one_load(uint64_t group, unsigned warp, unsigned step, mw_event *event)
{
    if (step == 0)
        *event = strided_request(LOAD_SITE, (2 * group + warp) * 128, 4);
}

static void a_failure_comes_back_from_the_other_thread(void)
{
    scripted_workload work = scripted(one_load, 300, 2);
    scripted_ops = work.workload.ops;
    mw_workload_ops failing = *scripted_ops;
    failing.open_group = open_or_fail;
    work.workload.ops = &failing;
    for (unsigned threads = 1; threads <= 2; threads++) {
        mw_prediction prediction;
        opened = 0;
        CU_ASSERT_FALSE(predict(work, false, threads, true, &prediction));
        CU_ASSERT_STRING_EQUAL(test_error.message, "group 200 is broken");
        CU_ASSERT_EQUAL(opened, 3);
    }
}

const mw_test mw_tests[] = {
    TEST(a_whole_launch_is_the_same),
    TEST(a_sample_is_the_same),
    TEST(a_failure_comes_back_from_the_other_thread),
    {0},
};
