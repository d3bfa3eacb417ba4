/* All that explain does with a trace that the readers accept, however odd its addresses.
 * Seeds: tests/data/traces/accesses.csv tests/data/traces/version-1.mwt tests/data/traces/strided.csv */
#include "explain/explain.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/trace_input.h"

#include <math.h>

static mw_workload *open_again(const void *trace, mw_error *error)
{
    return mw_trace_workload(trace, 0, error);
}

static void explain(mw_trace *trace, mw_workload *workload, const mw_profile *profile, FILE *out)
{
    mw_error error;
    mw_prediction prediction = {0};
    mw_specimens specimens = {0};
    mw_advice advice;
    mw_access_row *rows = NULL;
    size_t count;
    const mw_advice_request request = {workload,   &specimens, profile, &prediction, {0},
                                       open_again, trace,      NULL,    NULL};
    if (mw_predict(workload, profile, &(mw_predict_options){0}, &prediction, &error) &&
        (rows = mw_access_rows(workload, profile, &prediction, &count, &error)) &&
        mw_specimens_take(workload, &specimens, &error) && mw_advise(&request, &advice, &error)) {
        fuzz_require(isfinite(prediction.seconds) && prediction.seconds > 0);
        mw_explain_summary(workload, &prediction, out);
        mw_explain_accesses(workload, rows, count, out);
        mw_explain_fixes(workload, &advice, &prediction, out);
        mw_explain_footnote(workload, &prediction, out);
        mw_draw_accesses(workload, &specimens, profile, rows, count, out);
    }
    free(rows);
    mw_specimens_free(&specimens);
    mw_prediction_free(&prediction);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static mw_profile *profile;
    static FILE *out;
    mw_error error;
    if (!profile) {
        profile = mw_profile_open("tests/data/profiles/paper.ini", &error);
        out = fopen("/dev/null", "w");
        fuzz_require(profile && out && mw_profile_set(profile, "dispatch.launch_us", "0.001", &error) &&
                     mw_profile_set(profile, "l2.bytes", "64Ki", &error));
    }
    mw_trace *trace = mw_trace_import(fuzz_path_of(data, size), NULL, &error);
    mw_workload *workload = trace ? open_again(trace, &error) : NULL;
    if (workload)
        explain(trace, workload, profile, out);
    mw_workload_close(workload);
    mw_trace_close(trace);
    return 0;
}
