/* FPGAMemBench's measurements (Zohouri and Matsuoka, H2RC'19), and the model's figures for the same kernels.
 * The files are not part of the project; docs/fpga.md gives their layout. */
#ifndef MEMWALL_ENGINE_FPGA_PUBLISHED_H
#define MEMWALL_ENGINE_FPGA_PUBLISHED_H

#include "base/table.h"
#include "model/fpga/board.h"
#include "results/results.h"

/* A kernel that streams through some float arrays. */
typedef struct {
    const char *name;
    const char *reads, *writes; /* the arrays, a letter each */
    bool is_fitted;             /* the fit may look at it */
} mw_fpga_mix;

typedef struct {
    const mw_fpga_mix *mix;
    bool is_interleaved;
    double vector_floats, pad_floats, clock_mhz;
    double published_gbps, predicted_gbps;
} mw_fpga_point;

typedef struct {
    mw_fpga_point *points;
    size_t count, capacity;
} mw_fpga_points;

/* Reads fpga_std.csv and fpga_pad.csv. Free points->points with free(), after a failure too. */
bool mw_fpga_published_read(const char *directory, mw_fpga_points *points, mw_error *error);

/* Fills in predicted_gbps. `threads` is as for mw_parallel_for. */
bool mw_fpga_published_predict(mw_fpga_points *points, const mw_fpga_board *board, unsigned threads,
                               mw_error *error);

/* |predicted - published| / published, on time, as for the GPU models. */
static inline double mw_fpga_time_error(double published_gbps, double predicted_gbps)
{
    return fabs(mw_relative_error(1 / predicted_gbps, 1 / published_gbps));
}

/* Adds a row for each point. */
void mw_fpga_published_list(const mw_fpga_points *points, mw_table *table);

/* Adds a row of errors for each mix, and for the fitted and the unseen ones together. */
void mw_fpga_published_summarise(const mw_fpga_points *points, const mw_fpga_board *board, mw_table *table);

/* Varies the values whose comment in the profile starts with "fitted:", from where they stand, and returns
 * the profile with the best that it finds. It sees only the mixes marked is_fitted. The same input gives the
 * same output. `path` is for messages. Free the text with free(). */
char *mw_fpga_fit(const char *profile_text, const char *path, const mw_fpga_points *points, unsigned threads,
                  mw_error *error);

#endif
