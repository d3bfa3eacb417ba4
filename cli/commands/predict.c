/* memwall predict: a row for each point. */
#include "cli/inputs.h"

static bool run(const mw_arguments *arguments, mw_error *error)
{
    mw_study study;
    const bool ok = mw_cli_study_open(arguments, true, &study, error) && mw_study_predict(&study, error) &&
                    mw_cli_study_finish(arguments, &study, error);
    mw_cli_study_close(&study);
    return ok;
}

MW_COMMAND(predict, "INPUT...", 1, SIZE_MAX, "predict each point's time and bandwidth on modelled hardware",
           &mw_option_profile, MW_INPUT_OPTIONS, &mw_option_exact, &mw_option_format, &mw_option_jobs);
