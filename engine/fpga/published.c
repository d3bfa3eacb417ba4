#include "engine/fpga/published.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "model/fpga/report.h"

#include <stdlib.h>
#include <string.h>

/* Streams settle quickly, and this spans several refreshes and rows. */
enum { CYCLES = 16640 };

static const mw_fpga_mix mixes[] = {{"R1W0", "a", "", true},
                                    {"R1W1", "a", "d", true},
                                    {"R2W1", "ab", "d", true},
                                    {"R3W1", "abc", "d", false},
                                    {"R2W2", "ab", "cd", false}};

static bool read_number(const mw_table *table, size_t row, const char *column, double min, double max,
                        double *value, mw_error *error)
{
    if (!mw_table_number(table, row, column, value, error))
        return false;
    if (*value >= min && *value <= max)
        return true;
    return mw_fail(error, "%s must be from %g to %g, not '%s'", column, min, max,
                   mw_table_text(table, row, column));
}

static bool read_row(const mw_table *table, size_t row, mw_fpga_points *points, mw_error *error)
{
    mw_fpga_point point = {.is_interleaved = strcmp(mw_table_text(table, row, "interleave"), "Y") == 0};
    if (!read_number(table, row, "vec", 1, 256, &point.vector_floats, error) ||
        !read_number(table, row, "pad_floats", 0, 1e6, &point.pad_floats, error) ||
        !read_number(table, row, "freq_MHz", 10, 2000, &point.clock_mhz, error))
        return false;
    for (point.mix = mixes; point.mix < mixes + MW_COUNT(mixes); point.mix++) {
        char column[16];
        snprintf(column, sizeof column, "%s_GBs", point.mix->name);
        if (!read_number(table, row, column, 1e-3, 1e4, &point.published_gbps, error) ||
            !mw_grow(points->points, points->capacity, points->count, error))
            return false;
        points->points[points->count++] = point;
    }
    return true;
}

static bool read_file(const char *path, mw_fpga_points *points, mw_error *error)
{
    static const char *const required[] = {"interleave", "vec",      "freq_MHz", "pad_floats", "R1W0_GBs",
                                           "R1W1_GBs",   "R2W1_GBs", "R3W1_GBs", "R2W2_GBs",   NULL};
    mw_table *table = mw_table_read_csv(path, required, error);
    bool ok = table != NULL;
    for (size_t row = 0; ok && row < mw_table_rows(table); row++) {
        ok = read_row(table, row, points, error);
        if (!ok && !strstr(error->message, path))
            mw_error_locate(error, path, 0);
    }
    mw_table_free(table);
    return ok;
}

bool mw_fpga_published_read(const char *directory, mw_fpga_points *points, mw_error *error)
{
    static const char *const names[] = {"fpga_std.csv", "fpga_pad.csv"};
    for (size_t k = 0; k < MW_COUNT(names); k++) {
        char *path = mw_format(error, "%s/%s", directory, names[k]);
        const bool ok = path && read_file(path, points, error);
        free(path);
        if (!ok)
            return false;
    }
    return points->count > 0 || mw_fail_at(error, directory, 0, "the files have no rows");
}

static void add_ports(mw_fpga_design *design, const mw_fpga_point *point, const char *arrays, double access)
{
    for (const char *array = arrays; *array; array++) {
        mw_fpga_part *part = mw_fpga_design_add(design, MW_FPGA_PORT, (char[]){*array, 0});
        part->kernel = 0;
        part->port.access = access;
        part->port.width_bytes = floor(point->vector_floats) * sizeof(float);
        part->port.offset_bytes = point->pad_floats * sizeof(float);
        /* The benchmark puts A and C in one bank, and B and D in the other. */
        part->port.bank = point->is_interleaved ? MW_FPGA_INTERLEAVED : (*array - 'a') % 2;
    }
}

static bool is_same_design(const mw_fpga_point *a, const mw_fpga_point *b)
{
    return a->mix == b->mix && a->is_interleaved == b->is_interleaved &&
           a->vector_floats == b->vector_floats && a->pad_floats == b->pad_floats &&
           a->clock_mhz == b->clock_mhz;
}

/* Most designs were measured twice, as an NDRange and as a single work-item, which the model cannot tell
 * apart. Only the first of its kind is simulated. */
static const mw_fpga_point *first_of_kind(const mw_fpga_points *points, const mw_fpga_point *point)
{
    const mw_fpga_point *first = points->points;
    while (!is_same_design(first, point))
        first++;
    return first;
}

typedef struct {
    mw_fpga_points *points;
    const mw_fpga_board *board;
} prediction_job;

static bool predict_point(void *context, size_t index, mw_error *error)
{
    const prediction_job *job = context;
    mw_fpga_point *point = &job->points->points[index];
    if (first_of_kind(job->points, point) != point)
        return true;
    mw_fpga_design design = {.version = 1, .clock_mhz = point->clock_mhz};
    mw_fpga_design_add(&design, MW_FPGA_KERNEL, "stream");
    add_ports(&design, point, point->mix->reads, MW_FPGA_READ);
    add_ports(&design, point, point->mix->writes, MW_FPGA_WRITE);
    mw_fpga_result result;
    if (!mw_fpga_design_check(&design, job->board, point->mix->name, error) ||
        !mw_fpga_simulate(&design, job->board, CYCLES, &result, error))
        return false;
    point->predicted_gbps = result.read_gbps + result.write_gbps;
    return true;
}

bool mw_fpga_published_predict(mw_fpga_points *points, const mw_fpga_board *board, unsigned threads,
                               mw_error *error)
{
    prediction_job job = {points, board};
    if (!mw_parallel_for(points->count, threads, predict_point, &job, error))
        return false;
    for (mw_fpga_point *point = points->points; point < points->points + points->count; point++)
        point->predicted_gbps = first_of_kind(points, point)->predicted_gbps;
    return true;
}

static const char *role_of(const mw_fpga_mix *mix)
{
    return mix->is_fitted ? "fitted" : "unseen";
}

void mw_fpga_published_list(const mw_fpga_points *points, mw_table *table)
{
    for (const mw_fpga_point *point = points->points; point < points->points + points->count; point++) {
        mw_table_add_row(table);
        mw_table_set_text(table, "mix", point->mix->name);
        mw_table_set_text(table, "role", role_of(point->mix));
        mw_table_set_text(table, "interleaving", point->is_interleaved ? "on" : "off");
        mw_table_set_number(table, "width_bytes", point->vector_floats * sizeof(float));
        mw_table_set_number(table, "offset_bytes", point->pad_floats * sizeof(float));
        mw_table_set_number(table, "published_gbps", point->published_gbps);
        mw_table_set_number(table, "predicted_gbps", point->predicted_gbps);
    }
}

/* What the ports would move if nothing ever stalled. */
static double demand_gbps(const mw_fpga_point *point)
{
    const size_t ports = strlen(point->mix->reads) + strlen(point->mix->writes);
    return (double)ports * point->vector_floats * sizeof(float) * point->clock_mhz / 1e3;
}

typedef struct {
    double count, sum, worst, baseline_sum;
    double stalled_count, stalled_sum; /* narrow ports that never stall are easy, and flatter the mean */
} error_sums;

static void add_error(error_sums *sums, const mw_fpga_point *point, double peak_gbps)
{
    const double error = mw_fpga_time_error(point->published_gbps, point->predicted_gbps);
    sums->count++;
    sums->sum += error;
    sums->worst = fmax(sums->worst, error);
    sums->baseline_sum += mw_fpga_time_error(point->published_gbps, fmin(demand_gbps(point), peak_gbps));
    if (point->published_gbps < 0.9 * demand_gbps(point)) {
        sums->stalled_count++;
        sums->stalled_sum += error;
    }
}

static void add_summary(mw_table *table, const char *name, const char *role, const error_sums *sums)
{
    mw_table_add_row(table);
    mw_table_set_text(table, "mix", name);
    mw_table_set_text(table, "role", role);
    mw_table_set_number(table, "points", sums->count);
    mw_table_set_number(table, "mean_error_percent", mw_fpga_percent(sums->sum / sums->count));
    mw_table_set_number(table, "worst_error_percent", mw_fpga_percent(sums->worst));
    mw_table_set_number(table, "stalled_points", sums->stalled_count);
    mw_table_set_number(table, "stalled_error_percent",
                        mw_fpga_percent(sums->stalled_sum / sums->stalled_count));
    mw_table_set_number(table, "baseline_error_percent", mw_fpga_percent(sums->baseline_sum / sums->count));
}

void mw_fpga_published_summarise(const mw_fpga_points *points, const mw_fpga_board *board, mw_table *table)
{
    error_sums by_mix[MW_COUNT(mixes)] = {0}, fitted = {0}, unseen = {0};
    const double peak_gbps = mw_fpga_board_peak_gbps(board);
    for (const mw_fpga_point *point = points->points; point < points->points + points->count; point++) {
        add_error(&by_mix[point->mix - mixes], point, peak_gbps);
        add_error(point->mix->is_fitted ? &fitted : &unseen, point, peak_gbps);
    }
    for (size_t k = 0; k < MW_COUNT(mixes); k++)
        add_summary(table, mixes[k].name, role_of(&mixes[k]), &by_mix[k]);
    add_summary(table, "all", "fitted", &fitted);
    add_summary(table, "all", "unseen", &unseen);
}
