/* memwall explain: where one launch's bandwidth goes and what to change, or how two launches differ. */
#include "cli/inputs.h"

#include <stdlib.h>

static const mw_option option_draw = {"draw", 0, NULL, "also draw which lanes touch which sectors and banks"};
static const mw_option option_fixes = {"fixes", 0, NULL,
                                       "print only a table of the performance issues and their fixes"};
static const mw_option option_no_advice = {"no-advice", 0, NULL, "do not look for fixes, which is quicker"};

static bool check_wishes(const mw_arguments *arguments, mw_error *error)
{
    const bool lists_fixes = mw_argument(arguments, &option_fixes);
    if (lists_fixes && mw_argument(arguments, &option_no_advice))
        return mw_fail_usage(error, "--fixes and --no-advice contradict each other");
    if (mw_argument(arguments, &option_draw) && (lists_fixes || arguments->format != MW_FORMAT_TABLE))
        return mw_fail_usage(error, "--draw goes with the plain explanation, not with --fixes or --format");
    return true;
}

/* It prints the text or one table: a program's launches, or else the fixes or the accesses. */
static bool explain(const mw_arguments *arguments, mw_study *study, const char *const *settings,
                    mw_error *error)
{
    mw_explain_request request = {.input = arguments->inputs[0],
                                  .settings = settings,
                                  .advises = !mw_argument(arguments, &option_no_advice),
                                  .draws = mw_argument(arguments, &option_draw)};
    size_t first;
    const bool is_program = mw_explains_program(study, &request, &first);
    if (!is_program && mw_argument(arguments, &option_fixes))
        request.fixes = arguments->table;
    else if (arguments->format == MW_FORMAT_TABLE)
        request.text = stdout;
    else if (!is_program)
        request.accesses = arguments->table;
    request.advises &= !request.accesses;

    mw_table *unshown = mw_table_new(error);
    study->rows = is_program ? arguments->table : unshown;
    bool ok = unshown && mw_study_explain(study, &request, error);
    if (ok && !request.text && mw_table_rows(study->rows) > 0) {
        if (request.fixes && !mw_table_rows(request.fixes))
            fputs("None of the usual performance issues was found.\n", stderr);
        ok = mw_print_table(arguments, error);
    }
    ok = ok && mw_cli_study_verdict(study, error);
    mw_table_free(unshown);
    return ok;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    mw_study study = {0};
    const char **settings = mw_argument_list(arguments, &mw_option_set, NULL, error);
    const bool ok = settings && check_wishes(arguments, error) &&
                    mw_cli_study_open(arguments, true, &study, error) &&
                    explain(arguments, &study, settings, error);
    mw_cli_study_close(&study);
    free(settings);
    return ok;
}

MW_COMMAND(explain, "INPUT [INPUT]", 1, 2,
           "say where the bandwidth goes and what to change, or compare two inputs, profiles or values",
           &mw_option_profile, MW_INPUT_OPTIONS, &option_draw, &option_fixes, &option_no_advice,
           &mw_option_exact, &mw_option_format, &mw_option_jobs);
