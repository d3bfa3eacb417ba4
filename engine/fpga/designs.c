#include "engine/fpga/designs.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RUNS = 4096 };

static bool apply_settings(mw_fpga_run *run, mw_error *error)
{
    bool ok = true;
    for (size_t key = 0; key < run->sweep->key_count; key++) {
        const mw_param setting = mw_settings_value(run->sweep, run->point, key);
        if (ok && !(ok = mw_fpga_set(&run->design, &run->board, setting.name, setting.text, error))) {
            mw_error_locate(error, "--set", 0);
            error->is_usage = true;
        }
        const size_t used = strlen(run->label);
        if (setting.swept)
            snprintf(run->label + used, sizeof run->label - used, "%s%s=%s", used ? " " : "", setting.name,
                     setting.text);
    }
    return ok && mw_fpga_board_check(&run->board, error);
}

static bool read_design(const char *path, mw_fpga_run *run, mw_error *error)
{
    const char *name = mw_file_name_of(path), *dot = strrchr(name, '.');
    snprintf(run->name, sizeof run->name, "%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    char *text = mw_read_text(path, error);
    const bool ok = text && mw_fpga_design_parse(text, path, &run->design, error);
    free(text);
    return ok;
}

bool mw_fpga_runs_add(mw_fpga_runs *runs, const char *path, const mw_fpga_board *board,
                      const mw_settings *sweep, mw_error *error)
{
    const size_t points = mw_settings_points(sweep);
    if (points > MAX_RUNS - runs->count)
        return mw_fail_usage(error, "the sweep has more than %d points", MAX_RUNS);
    mw_fpga_run unchanged = {.sweep = sweep, .board = *board};
    if (!read_design(path, &unchanged, error) ||
        !mw_reserve(&runs->runs, &runs->capacity, runs->count + points, sizeof *runs->runs, error))
        return false;
    bool has_good = false;
    for (size_t point = 0; point < points; point++) {
        mw_fpga_run *run = &runs->runs[runs->count++];
        *run = unchanged;
        run->point = point;
        if (apply_settings(run, error) && mw_fpga_design_check(&run->design, &run->board, path, error))
            has_good = true;
        else
            run->failure = *error;
    }
    if (!has_good)
        *error = runs->runs[runs->count - points].failure;
    return has_good;
}

static bool simulate_one(void *runs, size_t index, mw_error *error)
{
    mw_fpga_run *run = (mw_fpga_run *)runs + index;
    if (!*run->failure.message &&
        !mw_fpga_simulate(&run->design, &run->board, MW_FPGA_DEFAULT_CYCLES, &run->result, error))
        run->failure = *error;
    return true;
}

bool mw_fpga_runs_simulate(mw_fpga_runs *runs, unsigned threads, mw_error *error)
{
    return mw_parallel_for(runs->count, threads, simulate_one, runs->runs, error);
}

void mw_fpga_run_start_row(const mw_fpga_run *run, mw_table *table)
{
    mw_table_add_row(table);
    mw_table_set_text(table, "design", run->name);
    for (size_t key = 0; key < run->sweep->key_count; key++) {
        const mw_param setting = mw_settings_value(run->sweep, run->point, key);
        if (setting.swept)
            mw_table_set_value(table, setting.name, setting.text);
    }
}
