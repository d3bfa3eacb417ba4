#include "measure/stream/stream.h"

#include "base/alloc.h"
#include "base/text.h"
#include "case/case.h"
#include "measure/stream/verify.h"
#include "measure/timing.h"

#include <math.h>
#include <stdlib.h>

const char *const *mw_stream_cases(const mw_stream_request *request)
{
    static const char *const cases[][MW_STREAM_KERNELS] = {
        {"stream/copy", "stream/mul", "stream/add", "stream/triad", "stream/dot", "stream/nstream"},
        {"stream/cuda/copy", "stream/cuda/mul", "stream/cuda/add", "stream/cuda/triad", "stream/cuda/dot",
         "stream/cuda/nstream"}};
    return cases[request->is_cuda];
}

static mw_launch *launch_of(const mw_stream_request *request, mw_stream_kernel kernel, mw_error *error)
{
    mw_case *c = mw_case_open_built_in(mw_stream_cases(request)[kernel], error);
    const bool ok = c && mw_case_set(c, "n", mw_number_text((double)request->elements).text, error) &&
                    mw_case_set(c, "T", request->is_float ? "float" : "double", error);
    mw_launch *launch = ok ? mw_case_launch(c, 0, error) : NULL;
    mw_case_free(c);
    return launch;
}

static void add_time(mw_stream_times *times, unsigned round, double seconds)
{
    times->total_seconds += seconds;
    if (round == 0)
        return;
    times->min_seconds = round == 1 ? seconds : fmin(times->min_seconds, seconds);
    times->max_seconds = fmax(times->max_seconds, seconds);
    times->mean_seconds += (seconds - times->mean_seconds) / round;
}

typedef struct {
    const mw_stream_request *request;
    mw_launch *launches[MW_STREAM_KERNELS];
    mw_prepared *kernels[MW_STREAM_KERNELS]; /* Triad is always there: it has all three arrays to lend */
    void *group_sums;
    double dot_product;
    mw_timer_check timer;
    mw_stream_times by_device[MW_STREAM_KERNELS], by_host[MW_STREAM_KERNELS];
} stream_run;

static size_t dot_groups(const stream_run *run)
{
    const mw_launch *dot = run->launches[MW_STREAM_DOT];
    return dot->global[0] / dot->local[0];
}

static bool prepare(stream_run *run, mw_device *device, mw_error *error)
{
    for (mw_stream_kernel k = 0; k < MW_STREAM_KERNELS; k++) {
        run->launches[k] = launch_of(run->request, k, error);
        if (!run->launches[k])
            return false;
    }
    mw_prepared *triad = mw_prepare(device, run->launches[MW_STREAM_TRIAD], error);
    run->kernels[MW_STREAM_TRIAD] = triad;
    if (!triad)
        return false;
    for (mw_stream_kernel k = run->request->first; k <= run->request->last; k++) {
        if (!run->kernels[k])
            run->kernels[k] = mw_prepare_sharing(triad, run->launches[k], error);
        if (!run->kernels[k])
            return false;
    }
    run->group_sums = mw_alloc(dot_groups(run), sizeof(double), error);
    return run->group_sums != NULL;
}

static void add_group_sums(stream_run *run)
{
    const size_t groups = dot_groups(run);
    double sum = 0;
    for (size_t k = 0; k < groups; k++)
        sum += mw_stream_element(run->request, run->group_sums, k);
    run->dot_product = sum;
}

/* As in BabelStream, Dot's time includes fetching the groups' sums and adding them. */
static bool time_on_host(stream_run *run, mw_stream_kernel kernel, unsigned round, mw_error *error)
{
    const bool is_dot = kernel == MW_STREAM_DOT;
    const double began = mw_clock_seconds();
    if (!mw_prepared_run_plain(run->kernels[kernel], is_dot ? "sums" : NULL, run->group_sums, error))
        return false;
    if (is_dot)
        add_group_sums(run);
    add_time(&run->by_host[kernel], round, mw_clock_seconds() - began);
    return true;
}

static bool time_on_device(stream_run *run, mw_stream_kernel kernel, unsigned round, mw_error *error)
{
    mw_launch_times times;
    if (!mw_prepared_run(run->kernels[kernel], &times, error))
        return false;
    add_time(&run->by_host[kernel], round, times.host_end - times.host_start);
    add_time(&run->by_device[kernel], round, times.device_end - times.device_start);
    mw_timer_check_add(&run->timer, &times);
    if (kernel != MW_STREAM_DOT)
        return true;
    const size_t bytes = dot_groups(run) * mw_stream_element_bytes(run->request);
    if (!mw_prepared_read(run->kernels[kernel], "sums", 0, bytes, run->group_sums, error))
        return false;
    add_group_sums(run);
    return true;
}

static bool run_rounds(stream_run *run, mw_error *error)
{
    const mw_stream_request *request = run->request;
    for (unsigned round = 0; round < request->rounds; round++)
        for (mw_stream_kernel k = request->first; k <= request->last; k++)
            if (!(request->host_clock ? time_on_host(run, k, round, error)
                                      : time_on_device(run, k, round, error)))
                return false;
    return true;
}

static bool verify(const stream_run *run, double *read_seconds, mw_error *error)
{
    const mw_launch *triad = run->launches[MW_STREAM_TRIAD];
    return mw_stream_verify_arrays(run->request, triad, run->kernels[MW_STREAM_TRIAD], read_seconds, error) &&
           (!run->kernels[MW_STREAM_DOT] ||
            mw_stream_verify_dot(run->request, triad, run->launches[MW_STREAM_DOT], run->dot_product, error));
}

bool mw_stream_measure(mw_device *device, const mw_stream_request *request, mw_stream_result *result,
                       mw_error *error)
{
    const mw_device_info *info = mw_device_describe(device);
    if (!request->is_float && !info->has_doubles)
        return mw_fail(error, "%s has no double precision; use --float", info->name);
    const double began = mw_clock_seconds();
    stream_run run = {.request = request};
    bool ok = prepare(&run, device, error);
    *result = (mw_stream_result){.init_seconds = mw_clock_seconds() - began};
    ok = ok && run_rounds(&run, error) && verify(&run, &result->read_seconds, error);

    const char *fault = mw_timer_fault(&run.timer);
    if (fault)
        snprintf(result->warning, sizeof result->warning, "the device's timer %s; these are the host's times",
                 fault);
    for (size_t k = 0; k < MW_STREAM_KERNELS; k++) {
        result->kernels[k] = request->host_clock || fault ? run.by_host[k] : run.by_device[k];
        mw_prepared_free(run.kernels[k]);
        mw_launch_free(run.launches[k]);
    }
    free(run.group_sums);
    return ok;
}
