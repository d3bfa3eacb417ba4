/* memwall tune: a case's variants, best first. */
#include "cli/inputs.h"

enum { USUALLY_MEASURED = 5 };

static const mw_option option_measure = {"measure", 0, "N",
                                         "measure the best N (default: 5 with --device, and otherwise none)"};

static const mw_option option_thorough = {"thorough", 0, NULL,
                                          "predict every variant in full, and not only the best"};

/* Invalid variants are to be expected, so they fail the command only if no other is left. */
static bool report(const mw_arguments *arguments, const mw_study *study, mw_error *error)
{
    if (mw_table_rows(study->rows) == 0)
        return mw_cli_study_verdict(study, error);
    mw_cli_list_failures(study, "Skipped ");
    return mw_print_table(arguments, error);
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    unsigned long long measured = mw_argument(arguments, &mw_option_device) ? USUALLY_MEASURED : 0;
    if (!mw_argument_integer(arguments, &option_measure, 0, UINT32_MAX, &measured, error))
        return false;
    mw_study study;
    bool ok = mw_cli_study_open(arguments, true, &study, error);
    study.is_thorough = mw_argument(arguments, &option_thorough) != NULL;
    ok = ok && mw_study_tune(&study, measured, error) && report(arguments, &study, error);
    mw_cli_study_close(&study);
    return ok;
}

MW_COMMAND(tune, "INPUT...", 1, SIZE_MAX,
           "rank a case's variants by predicted time, and measure the best few", &mw_option_profile,
           MW_INPUT_OPTIONS, &mw_option_device, &option_measure, &mw_option_timeout, &option_thorough,
           &mw_option_exact, &mw_option_format, &mw_option_jobs);
