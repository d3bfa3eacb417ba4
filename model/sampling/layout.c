/* Where in the launch a stratum's groups lie, and the effort of simulating them. */
#include "model/sampling/sample.h"

#include <math.h>

double mw_effort_between(const mw_sample *sample, uint64_t first, uint64_t end, size_t stratum)
{
    const mw_strata *strata = &sample->strata;
    double effort = 0;
    for (size_t k = mw_run_of(strata, first); k < strata->run_count && strata->runs[k].first < end; k++) {
        const mw_run *run = &strata->runs[k];
        const uint64_t run_end = mw_run_end(strata, k);
        if (stratum == MW_ALL_STRATA || stratum == run->stratum)
            effort += (double)((run_end < end ? run_end : end) - (run->first > first ? run->first : first)) *
                      sample->samples[run->stratum].group_effort;
    }
    return effort;
}

uint64_t mw_group_before(const mw_sample *sample, uint64_t end, double effort)
{
    while (end > 0) {
        const mw_run *run = &sample->strata.runs[mw_run_of(&sample->strata, end - 1)];
        const double each = sample->samples[run->stratum].group_effort, groups = (double)(end - run->first);
        if (groups * each > effort)
            return end - (uint64_t)fmin(ceil(effort / each), groups);
        effort -= groups * each;
        end = run->first;
    }
    return 0;
}

size_t mw_list_members(const mw_sample *sample, size_t stratum, size_t most, uint64_t *groups)
{
    const mw_strata *strata = &sample->strata;
    const double members = strata->strata[stratum].groups, spacing = fmax(members / (double)most, 1);
    double passed = 0, wanted = floor(spacing / 2);
    size_t count = 0;
    for (size_t k = 0; k < strata->run_count; k++) {
        const mw_run *run = &strata->runs[k];
        if (run->stratum != stratum)
            continue;
        const uint64_t size = mw_run_end(strata, k) - run->first;
        /* Only the group that was surveyed is sure to be a member, so the others are counted from it. */
        for (uint64_t taken = 0; count < most && wanted < passed + (double)size; wanted += spacing)
            groups[count++] =
                run->first + (run->surveyed - run->first + (uint64_t)((double)taken++ * spacing)) % size;
        passed += (double)size;
    }
    return count;
}

uint64_t mw_median_member(const mw_sample *sample, size_t stratum)
{
    const mw_strata *strata = &sample->strata;
    double left = floor(strata->strata[stratum].groups / 2);
    for (size_t k = 0; k < strata->run_count; k++) {
        const double size = (double)(mw_run_end(strata, k) - strata->runs[k].first);
        if (strata->runs[k].stratum != stratum)
            continue;
        if (left < size)
            return strata->runs[k].first + (uint64_t)left;
        left -= size;
    }
    return 0;
}

uint64_t mw_wave_around(const mw_sample *sample, uint64_t group)
{
    const uint64_t half = sample->wave_groups / 2, first = group > half ? group - half : 0,
                   latest = sample->workload->group_count - sample->wave_groups;
    return first < latest ? first : latest;
}

bool mw_is_everywhere(const mw_sample *sample, size_t stratum)
{
    enum { PARTS = 16 };
    const uint64_t count = sample->workload->group_count, size = count / PARTS;
    const double mean_share =
        mw_effort_between(sample, 0, count, stratum) / mw_effort_between(sample, 0, count, MW_ALL_STRATA);
    for (uint64_t first = size; size > 0 && first < (PARTS - 1) * size; first += size)
        if (mw_effort_between(sample, first, first + size, stratum) <
            mean_share / 2 * mw_effort_between(sample, first, first + size, MW_ALL_STRATA))
            return false;
    return true;
}
