#include "explain/explain.h"

#include "base/dialect.h"
#include "base/text.h"

#include <math.h>

/* A resource with less of either time is left out. */
#define LEAST_SHARE 0.2

typedef mw_short_text (*formatter)(double value);

static mw_short_text rate_text(double gbps)
{
    mw_short_text result;
    snprintf(result.text, sizeof result.text, "%.*f GB/s", gbps < 1 ? 3 : gbps < 100, gbps);
    return result;
}

static mw_short_text share_text(double share)
{
    mw_short_text result;
    snprintf(result.text, sizeof result.text, "%.*f%%", share < 0.1, 100 * share);
    return result;
}

/* Pads by characters, for "µs" has more bytes than that. */
static void print_cell(const char *text, FILE *out)
{
    int padding = 20;
    for (const char *at = text; *at; at++)
        padding -= (*at & 0xC0) != 0x80;
    fprintf(out, "%*s%s", padding > 2 ? padding : 2, "", text);
}

static void print_row(const char *label, const char *a, const char *b, double ratio, FILE *out)
{
    fprintf(out, "  %-26s", label);
    print_cell(a, out);
    print_cell(b, out);
    if (isfinite(ratio))
        fprintf(out, "  %8.*f", ratio > 0 && ratio < 0.1 ? 3 : 2, ratio);
    fputc('\n', out);
}

static void print_figures(const char *label, formatter format, double a, double b, FILE *out)
{
    print_row(label, format(a).text, format(b).text, a > 0 ? b / a : NAN, out);
}

static double gbps_of(const mw_prediction *p)
{
    return p->useful_bytes / p->seconds / 1e9;
}

static void print_verdict(const mw_prediction *a, const mw_prediction *b, FILE *out)
{
    const double gain = fmax(a->seconds / b->seconds, b->seconds / a->seconds);
    const bool overlap = a->low_seconds < b->high_seconds && b->low_seconds < a->high_seconds;
    if (gain < MW_WORTHWHILE_GAIN)
        fputs("They take about the same time.\n\n", out);
    else
        fprintf(out, "%c is predicted to be %.*f times faster.%s\n\n", a->seconds < b->seconds ? 'A' : 'B',
                mw_gain_decimals(gain), gain, overlap ? " But their intervals overlap." : "");
}

void mw_explain_difference(const mw_prediction *a, const mw_prediction *b, bool is_cuda, FILE *out)
{
    print_verdict(a, b, out);
    fprintf(out, "%48s%20s%10s\n", "A", "B", "B / A");
    print_figures("time", mw_seconds_text, a->seconds, b->seconds, out);
    print_row("its 90% interval", mw_interval_text(a->low_seconds, " to ", a->high_seconds).text,
              mw_interval_text(b->low_seconds, " to ", b->high_seconds).text, NAN, out);
    print_figures("effective bandwidth", rate_text, gbps_of(a), gbps_of(b), out);
    print_figures("share of the bus peak", share_text, gbps_of(a) / a->peak_gbps, gbps_of(b) / b->peak_gbps,
                  out);
    print_figures("useful data", mw_bytes_text, a->useful_bytes, b->useful_bytes, out);
    print_figures("moved by DRAM", mw_bytes_text, a->dram_read_bytes + a->dram_write_bytes,
                  b->dram_read_bytes + b->dram_write_bytes, out);
    print_figures("L2 hit rate", share_text, a->l2_hit_rate, b->l2_hit_rate, out);
    print_figures("occupancy", share_text, a->occupancy, b->occupancy, out);
    print_row("limited by", mw_reword(is_cuda, a->limiter).text, mw_reword(is_cuda, b->limiter).text, NAN,
              out);
    fputs("Time that each would take alone\n", out);
    for (size_t k = 0; k < a->resource_count && k < b->resource_count; k++) {
        const double first = a->resources[k].busy_seconds, second = b->resources[k].busy_seconds;
        if (first >= LEAST_SHARE * a->seconds || second >= LEAST_SHARE * b->seconds)
            print_figures(mw_reword(is_cuda, a->resources[k].name).text, mw_seconds_text, first, second, out);
    }
}
