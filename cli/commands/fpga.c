/* memwall fpga: simulates a design's ports and channels, or checks and fits the board's profile. */
#include "cli/command.h"

#include "base/files.h"
#include "engine/fpga/designs.h"
#include "engine/fpga/published.h"
#include "model/fpga/report.h"

#include <stdlib.h>
#include <string.h>

static const mw_option option_profile = {"profile", 'p', "P", "the board: arria10 (the default) or a file"};
static const mw_option option_set = {"set", 0, "NAME.KEY=VALUES",
                                     "replace or sweep a value of the design or the board"};
static const mw_option option_summary = {"summary", 0, NULL,
                                         "totals only: a row for each point, or each mix"};
static const mw_option option_published = {"published", 0, "DIR",
                                           "instead of a design, compare with FPGAMemBench's files in DIR"};
static const mw_option option_fit = {"fit", 0, "FILE",
                                     "with --published: fit the profile, and save it as FILE"};

static const char *profile_of(const mw_arguments *arguments)
{
    const char *profile = mw_argument(arguments, &option_profile);
    return profile ? profile : "arria10";
}

static void print_banks(const mw_fpga_run *run)
{
    for (int bank = 0; bank < run->board.banks; bank++) {
        const double *shares = run->result.bank_shares[bank];
        printf("Bank %d:", bank);
        for (int activity = 0; activity < MW_FPGA_ACTIVITY_COUNT; activity++)
            printf(" %.0f%% %s,", 100 * shares[activity], mw_fpga_activity_names[activity]);
        printf(" %.0f%% idle\n", 100 * fmax(0, 1 - mw_fpga_bank_load(&run->result, bank)));
    }
}

/* Each channel that stalls, and the port that stalls most. */
static void print_causes(const mw_fpga_run *run)
{
    const mw_fpga_result *result = &run->result;
    const mw_fpga_site *worst_port = result->sites;
    for (const mw_fpga_site *site = result->sites; site < result->sites + result->site_count; site++)
        if (mw_fpga_is_port(site) && site->stall > worst_port->stall)
            worst_port = site;
    for (const mw_fpga_site *site = result->sites; site < result->sites + result->site_count; site++) {
        const mw_fpga_cause cause = mw_fpga_find_cause(&run->design, &run->board, result, site);
        if (*cause.text && (site == worst_port || !mw_fpga_is_port(site)))
            printf("\nKernel %s stalls at %s for %.0f%% of cycles:\n  %s.\n",
                   run->design.parts[site->kernel].name, mw_fpga_site_name(&run->design, site).text,
                   100 * site->stall, cause.text);
    }
}

/* For people: the same figures as the other formats, with the long texts below the table. */
static bool print_explanation(const mw_fpga_run *run, mw_error *error)
{
    const mw_fpga_result *result = &run->result;
    const double gbps = result->read_gbps + result->write_gbps, peak = mw_fpga_board_peak_gbps(&run->board);
    printf("%s%s%s: predicted to read %.2f GB/s and write %.2f GB/s, %.0f%% of the board's %.1f GB/s\n\n",
           run->name, *run->label ? " " : "", run->label, result->read_gbps, result->write_gbps,
           100 * gbps / peak, peak);
    mw_table *table = mw_table_new(error);
    for (size_t k = 0; table && k < result->site_count; k++) {
        mw_table_add_row(table);
        mw_fpga_report_site(&run->design, &result->sites[k], table);
    }
    const bool ok = table && mw_table_write(table, MW_FORMAT_TABLE, stdout, error);
    mw_table_free(table);
    if (ok) {
        putchar('\n');
        print_banks(run);
        print_causes(run);
    }
    return ok;
}

static void add_rows(const mw_fpga_run *run, bool is_summary, mw_table *table)
{
    if (is_summary) {
        mw_fpga_run_start_row(run, table);
        mw_fpga_report_total(&run->board, &run->result, table);
        return;
    }
    for (const mw_fpga_site *site = run->result.sites; site < run->result.sites + run->result.site_count;
         site++) {
        const mw_fpga_cause cause = mw_fpga_find_cause(&run->design, &run->board, &run->result, site);
        mw_fpga_run_start_row(run, table);
        mw_fpga_report_site(&run->design, site, table);
        mw_table_set_text(table, "stall_source",
                          cause.port ? mw_fpga_site_name(&run->design, cause.port).text : "");
        mw_table_set_text(table, "cause", cause.text);
    }
}

static bool print_runs(const mw_arguments *arguments, const mw_fpga_runs *runs, mw_error *error)
{

    const bool is_summary = mw_argument(arguments, &option_summary) != NULL;
    if (arguments->format == MW_FORMAT_TABLE && !is_summary) {
        bool ok = true;
        for (size_t k = 0; ok && k < runs->count; k++) {
            fputs(k ? "\n" : "", stdout);
            ok = print_explanation(&runs->runs[k], error);
        }
        return ok;
    }
    for (size_t k = 0; k < runs->count; k++)
        add_rows(&runs->runs[k], is_summary, arguments->table);
    return mw_print_table(arguments, error);
}

static bool read_settings(const mw_arguments *arguments, mw_settings *sweep, mw_error *error)
{
    const char *setting;
    for (size_t k = 0; (setting = mw_argument_at(arguments, &option_set, k)); k++) {
        const size_t length = strcspn(setting, "=");
        char key[128];
        if (!setting[length] || length >= sizeof key)
            return mw_fail_usage(error, "--set takes NAME.KEY=VALUES, not '%s'", setting);
        snprintf(key, sizeof key, "%.*s", (int)length, setting);
        if (!mw_settings_set(sweep, key, setting + length + 1, error))
            return false;
    }
    return true;
}

/* Names each on stderr, and returns how many there were. */
static size_t drop_failures(mw_fpga_runs *runs)
{
    const size_t count = runs->count;
    runs->count = 0;
    for (const mw_fpga_run *run = runs->runs; run < runs->runs + count; run++) {
        if (*run->failure.message)
            fprintf(stderr, "memwall: %s%s%s: %s\n", run->name, *run->label ? " " : "", run->label,
                    run->failure.message);
        else
            runs->runs[runs->count++] = *run;
    }
    return count - runs->count;
}

static bool simulate_designs(const mw_arguments *arguments, mw_error *error)
{
    mw_fpga_board board;
    mw_fpga_runs runs = {0};
    mw_settings sweep = {0};
    bool ok =
        read_settings(arguments, &sweep, error) && mw_fpga_board_open(profile_of(arguments), &board, error);
    for (size_t k = 0; ok && k < arguments->input_count; k++)
        ok = mw_fpga_runs_add(&runs, arguments->inputs[k], &board, &sweep, error);
    ok = ok && mw_fpga_runs_simulate(&runs, arguments->jobs, error);
    const size_t count = runs.count, failed = ok ? drop_failures(&runs) : 0;
    ok = ok && (failed == count || print_runs(arguments, &runs, error)) &&
         (failed == 0 || mw_fail(error, "%zu of %zu points failed", failed, count));
    free(runs.runs);
    mw_settings_free(&sweep);
    return ok;
}

static bool fit(const char *profile, const mw_fpga_points *points, unsigned threads, const char *path,
                mw_error *error)
{
    char *text = mw_fpga_board_text(profile, error);
    if (text)
        fputs("memwall: fitting to R1W0, R1W1 and R2W1; this takes a few minutes\n", stderr);
    char *fitted = text ? mw_fpga_fit(text, profile, points, threads, error) : NULL;
    const bool ok = fitted && mw_write_file(path, fitted, strlen(fitted), error);
    free(fitted);
    free(text);
    return ok;
}

static bool compare_with_published(const mw_arguments *arguments, mw_error *error)
{
    const char *fitted_path = mw_argument(arguments, &option_fit);
    mw_fpga_points points = {0};
    mw_fpga_board board;
    bool ok = mw_fpga_published_read(mw_argument(arguments, &option_published), &points, error) &&
              (!fitted_path || fit(profile_of(arguments), &points, arguments->jobs, fitted_path, error)) &&
              mw_fpga_board_open(fitted_path ? fitted_path : profile_of(arguments), &board, error) &&
              mw_fpga_published_predict(&points, &board, arguments->jobs, error);
    if (ok && (fitted_path || mw_argument(arguments, &option_summary)))
        mw_fpga_published_summarise(&points, &board, arguments->table);
    else if (ok)
        mw_fpga_published_list(&points, arguments->table);
    free(points.points);
    return ok && mw_print_table(arguments, error);
}

static bool run(const mw_arguments *arguments, mw_error *error)
{

    if (mw_argument(arguments, &option_published)) {
        if (arguments->input_count || mw_argument(arguments, &option_set))
            return mw_fail_usage(error, "--published takes no design and no --set");
        return compare_with_published(arguments, error);
    }
    if (mw_argument(arguments, &option_fit))
        return mw_fail_usage(error, "--fit needs --published");
    if (!arguments->input_count)
        return mw_fail_usage(error, "fpga needs a design file");
    return simulate_designs(arguments, error);
}

MW_COMMAND(fpga, "DESIGN...", 0, SIZE_MAX, "simulate an FPGA design's memory ports and channels",
           &option_profile, &option_set, &mw_option_format, &option_summary, &option_published, &option_fit,
           &mw_option_jobs);
