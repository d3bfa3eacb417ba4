/* memwall channels: how each point's DRAM traffic is spread over the channels. */
#include "cli/inputs.h"

#include <math.h>

static void add_rows(mw_table *table, const mw_point *point, const mw_prediction *prediction)
{
    const double bytes = prediction->dram_read_bytes + prediction->dram_write_bytes;
    for (size_t channel = 0; channel < prediction->channel_count; channel++) {
        mw_table_add_row(table);
        mw_table_set_text(table, "case", point->case_name);
        mw_table_set_text(table, "params", point->label);
        mw_table_set_text(table, "profile", mw_profile_name(point->profile));
        mw_table_set_number(table, "channel", (double)channel);
        mw_table_set_number(table, "dram_bytes", round(bytes * prediction->channel_shares[channel]));
        mw_table_set_number(table, "share", prediction->channel_shares[channel]);
        mw_table_set_number(table, "skew", prediction->channel_skew);
    }
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    mw_study study;
    bool ok = mw_cli_study_open(arguments, true, &study, error);
    for (size_t k = 0; ok && k < mw_points_count(study.points); k++) {
        mw_error cause = {0};
        mw_point *point = mw_cli_analyse(study.points, k, study.flags, &cause);
        if (point)
            add_rows(study.rows, point, &point->analysis.prediction);
        else
            ok = mw_study_record_failure(&study, k, &cause, error);
        mw_point_free(point);
    }
    ok = ok && mw_cli_study_finish(arguments, &study, error);
    mw_cli_study_close(&study);
    return ok;
}

MW_COMMAND(channels, "INPUT...", 1, SIZE_MAX, "predict each DRAM channel's share of the traffic",
           &mw_option_profile, MW_INPUT_OPTIONS, &mw_option_exact, &mw_option_format);
