/* BabelStream 5.0's output, so that scripts written for it can read ours. */
#include "measure/stream/stream.h"

static const struct {
    const char *name;
    unsigned arrays_moved;
} kernels[MW_STREAM_KERNELS] = {{"Copy", 2},  {"Mul", 2}, {"Add", 3},
                                {"Triad", 3}, {"Dot", 2}, {"Nstream", 4}};

typedef struct {
    double mega, giga;
    const char *mega_name, *giga_name, *rate, *csv_rate, *csv_giga_rate;
} units;

static units units_of(mw_stream_style style)
{
    return style.mibibytes
               ? (units){0x1p20,           0x1p30, "MiB", "GiB", "MiBytes/sec", "max_mibytes_per_sec",
                         "gibytes_per_sec"}
               : (units){1e6, 1e9, "MB", "GB", "MBytes/sec", "max_mbytes_per_sec", "gbytes_per_sec"};
}

static double array_bytes(const mw_stream_request *request)
{
    return (double)request->elements * mw_stream_element_bytes(request);
}

static bool is_triad_only(const mw_stream_request *request)
{
    return request->first == MW_STREAM_TRIAD && request->last == MW_STREAM_TRIAD;
}

void mw_stream_write_sizes(const mw_stream_request *request, mw_stream_style style, FILE *out)
{
    if (style.csv)
        return;
    const units unit = units_of(style);
    const double bytes = array_bytes(request);
    if (is_triad_only(request))
        fprintf(out, "Running triad %u times\nNumber of elements: %llu\n", request->rounds,
                (unsigned long long)request->elements);
    else if (request->first != request->last)
        fprintf(out, "Running kernels %u times\n", request->rounds);
    fprintf(out, "Precision: %s\n", request->is_float ? "float" : "double");
    fprintf(out, "Array size: %.1f %s (=%.1f %s)\n", bytes / unit.mega, unit.mega_name, bytes / unit.giga,
            unit.giga_name);
    fprintf(out, "Total size: %.1f %s (=%.1f %s)\n", 3 * bytes / unit.mega, unit.mega_name,
            3 * bytes / unit.giga, unit.giga_name);
}

static void write_phase(const mw_stream_request *request, const char *name, double seconds,
                        mw_stream_style style, FILE *out)
{
    const units unit = units_of(style);
    const double rate = 3 * array_bytes(request) / unit.mega / seconds;
    if (style.csv)
        fprintf(out, "%s,%llu,%u,%g,%g\n", name, (unsigned long long)request->elements,
                mw_stream_element_bytes(request), rate, seconds);
    else
        fprintf(out, "%s: %f s (=%f %s)\n", name, seconds, rate, unit.rate);
}

static void start_csv_row(const mw_stream_request *request, mw_stream_kernel kernel, FILE *out)
{
    fprintf(out, "%s,%u,%llu,%u,", kernels[kernel].name, request->rounds,
            (unsigned long long)request->elements, mw_stream_element_bytes(request));
}

static void write_table(const mw_stream_request *request, const mw_stream_result *result,
                        mw_stream_style style, FILE *out)
{
    const units unit = units_of(style);
    if (style.csv)
        fprintf(out, "function,num_times,n_elements,sizeof,%s,min_runtime,max_runtime,avg_runtime\n",
                unit.csv_rate);
    else
        fprintf(out, "%-12s%-12s%-12s%-12s%-12s\n", "Function", unit.rate, "Min (sec)", "Max", "Average");
    for (mw_stream_kernel k = request->first; k <= request->last; k++) {
        const mw_stream_times *times = &result->kernels[k];
        const double rate = kernels[k].arrays_moved * array_bytes(request) / unit.mega / times->min_seconds;
        if (style.csv) {
            start_csv_row(request, k, out);
            fprintf(out, "%g,%g,%g,%g\n", rate, times->min_seconds, times->max_seconds, times->mean_seconds);
        } else { /* eleven and a space, so that 10 TB/s does not run into the next column */
            fprintf(out, "%-12s%-11.3f %-12.5f%-12.5f%-12.5f\n", kernels[k].name, rate, times->min_seconds,
                    times->max_seconds, times->mean_seconds);
        }
    }
}

static void write_triad_total(const mw_stream_request *request, double seconds, mw_stream_style style,
                              FILE *out)
{
    const units unit = units_of(style);
    const double rate = 3 * array_bytes(request) * request->rounds / unit.giga / seconds;
    if (style.csv) {
        fprintf(out, "function,num_times,n_elements,sizeof,%s,runtime\n", unit.csv_giga_rate);
        start_csv_row(request, MW_STREAM_TRIAD, out);
        fprintf(out, "%g,%g\n", rate, seconds);
    } else {
        fprintf(out, "--------------------------------\nRuntime (seconds): %.5f\nBandwidth (%s/s):  %.3f\n",
                seconds, unit.giga_name, rate);
    }
}

void mw_stream_write_result(const mw_stream_request *request, const mw_stream_result *result,
                            mw_stream_style style, FILE *out)
{
    if (result->init_seconds > 0) {
        if (style.csv)
            fprintf(out, "phase,n_elements,sizeof,%s,runtime\n", units_of(style).csv_rate);
        write_phase(request, "Init", result->init_seconds, style, out);
        write_phase(request, "Read", result->read_seconds, style, out);
    }
    if (is_triad_only(request))
        write_triad_total(request, result->kernels[MW_STREAM_TRIAD].total_seconds, style, out);
    else
        write_table(request, result, style, out);
}
