/* What the rows and the failures of every study have in common. */
#include "engine/study/study.h"

#include "base/alloc.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool mw_study_start_row(const mw_study *study, size_t index, mw_table *table, mw_error *error)
{
    const char *name;
    char *label = mw_points_label(study->points, index, &name, error);
    if (!label)
        return false;
    mw_table_add_row(table);
    mw_table_set_text(table, "case", name);
    mw_table_set_text(table, "params", label);
    free(label);
    return true;
}

bool mw_study_record_failure(mw_study *study, size_t index, const mw_error *cause, mw_error *error)
{
    const size_t row = mw_table_rows(study->failures);
    if (row == 0)
        study->first_failure = *cause;
    if (!mw_study_start_row(study, index, study->failures, error))
        return false;
    /* The row names the point, so the reason need not, and points that fail alike then read alike. */
    mw_error reason = *cause;
    char *place = mw_format(error, " (at %s)", mw_table_text(study->failures, row, "params"));
    if (place && mw_ends_with(reason.message, place))
        reason.message[strlen(reason.message) - strlen(place)] = '\0';
    free(place);
    mw_table_set_text(study->failures, "profile", mw_points_profile_name(study->points, index));
    mw_table_set_text(study->failures, "reason", reason.message);
    return true;
}

void mw_write_point_name(const mw_table *table, size_t row, FILE *out)
{
    const char *label = mw_table_text(table, row, "params");
    fprintf(out, "%s%s%s", mw_table_text(table, row, "case"), *label ? " " : "", label);
}

void mw_tabulate_captured(const mw_captured *captured, const char *reason, bool is_brief, mw_table *table)
{
    if (!captured)
        return;
    if (!is_brief)
        mw_table_set_text(table, "entry", captured->entry);
    mw_table_set_number(table, "launches", captured->launches);
    if (is_brief) {
        mw_table_set_text(table, "observed",
                          isnan(captured->seconds) ? "" : mw_seconds_text(captured->seconds).text);
        return;
    }
    mw_table_set_number(table, "observed_seconds", captured->seconds);
    mw_table_set_text(table, "reason", reason);
}
