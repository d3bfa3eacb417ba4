/* Design files, each simulated at every point of a sweep. */
#ifndef MEMWALL_ENGINE_FPGA_DESIGNS_H
#define MEMWALL_ENGINE_FPGA_DESIGNS_H

#include "base/table.h"
#include "engine/settings.h"
#include "model/fpga/simulate.h"

typedef struct {
    char name[256];  /* the file's stem */
    char label[512]; /* the swept values: "a.width_bytes=64 design.clock_mhz=200" */
    const mw_settings *sweep;
    size_t point;
    mw_fpga_design design;
    mw_fpga_board board;
    mw_fpga_result result;
    mw_error failure; /* its message is "" unless this point failed */
} mw_fpga_run;

typedef struct {
    mw_fpga_run *runs; /* release with free() */
    size_t count, capacity;
} mw_fpga_runs;

/* Reads and checks every point before any work is done, and fails if none is good. The sweep must outlive the
 * runs. */
bool mw_fpga_runs_add(mw_fpga_runs *runs, const char *path, const mw_fpga_board *board,
                      const mw_settings *sweep, mw_error *error);
bool mw_fpga_runs_simulate(mw_fpga_runs *runs, unsigned threads, mw_error *error);

/* Adds a row that holds the design's name and a column for each swept value. */
void mw_fpga_run_start_row(const mw_fpga_run *run, mw_table *table);

#endif
