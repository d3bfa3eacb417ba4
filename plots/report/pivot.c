#include "plots/report/pivot.h"

#include "base/alloc.h"
#include "base/params.h"
#include "plots/charts/sweep_space.h"
#include "plots/report/brief.h"

#include <string.h>

typedef struct {
    mw_sweep_space space;
    unsigned quantities;
    bool has_cases, has_one_kind;
    mw_table *table;
} pivot;

static bool is_same_point(const mw_result *a, const mw_result *b)
{
    return strcmp(a->params, b->params) == 0 && strcmp(a->case_name, b->case_name) == 0;
}

/* The parameters keep the order in which the case gives them, which is that of its loops. */
static void set_point(const pivot *p, const mw_result *point)
{
    if (p->has_cases) {
        mw_table_set_text(p->table, "case", mw_point_name(point).text);
        return;
    }
    const mw_label readable = mw_params_for_readers(point->params);
    const char *rest = readable.text;
    for (mw_param_span param; mw_next_param(&rest, &param);) {
        const mw_label name = mw_label_of("%.*s", param.name_length, param.name);
        for (size_t k = 0; k < p->space.varying_count; k++)
            if (strcmp(p->space.dimensions[k].name.text, name.text) == 0)
                mw_table_set_text(p->table, name.text,
                                  mw_label_of("%.*s", param.value_length, param.value).text);
    }
}

static void set_source(const pivot *p, const mw_source *source, const mw_result *point)
{
    static const char *const units[] = {
        [MW_SHOW_BANDWIDTH] = "GB/s", [MW_SHOW_PERCENT] = "% of peak", [MW_SHOW_TIME] = "µs"};
    static const mw_quantity order[] = {MW_SHOW_BANDWIDTH, MW_SHOW_PERCENT, MW_SHOW_TIME};
    const mw_result *row = point, *last = p->space.results.rows + p->space.results.count - 1;
    while (row < last && (!is_same_point(row, point) || isnan(mw_source_seconds(source, row))))
        row++;
    const double seconds = is_same_point(row, point) ? mw_source_seconds(source, row) : NAN;
    const mw_label group = mw_source_short_name(&p->space, source);
    for (const mw_quantity *q = order; q < order + MW_COUNT(order); q++) {
        if (!(p->quantities & *q))
            continue;
        const mw_label column = mw_label_of("%s %s", group.text, units[*q]);
        const double percent = mw_result_percent_of_peak(row, seconds);
        if (*q == MW_SHOW_PERCENT && percent >= 0.095)
            mw_table_set_rounded(p->table, column.text, percent, 1);
        else
            mw_brief_amount(p->table, column.text,
                            *q == MW_SHOW_PERCENT ? percent
                            : *q == MW_SHOW_TIME  ? 1e6 * seconds
                                                  : mw_result_gbps(row, seconds));
        mw_table_group_column(p->table, column.text, strlen(group.text));
    }
}

static void set_note(const pivot *p)
{
    const mw_label stars = mw_stars_note(p->space.cards, p->space.results);
    const mw_source *device = &p->space.sources[p->space.predicted_count];
    mw_label origin = {""};
    if (p->has_one_kind && p->space.predicted_count > 0)
        origin = mw_label_of("All figures are predicted.");
    else if (mw_has_one_device(&p->space) && *device->hardware)
        origin = mw_label_of("The %s times are of %s.", device->kind, device->hardware);
    mw_table_set_note(
        p->table,
        mw_label_of("%s%s%s", origin.text, *origin.text && *stars.text ? " " : "", stars.text).text);
}

mw_table *mw_pivot(mw_result_list rows, const mw_cards *cards, mw_quantity quantity, mw_error *error)
{
    pivot p = {.has_cases = strcmp(rows.rows->case_name, rows.rows[rows.count - 1].case_name) != 0 ||
                            !mw_is_swept(rows)};
    if (mw_sweep_space_open(rows, cards, quantity, &p.space, error))
        p.table = mw_table_new(error);
    p.quantities = p.space.quantity | (quantity ? 0 : p.space.known & MW_SHOW_PERCENT);
    p.has_one_kind = p.space.predicted_count == p.space.source_count;
    for (const mw_result *point = rows.rows; p.table && point < rows.rows + rows.count; point++) {
        const mw_result *first = rows.rows;
        while (!is_same_point(first, point))
            first++;
        if (first < point)
            continue;
        mw_table_add_row(p.table);
        set_point(&p, point);
        for (size_t k = 0; k < p.space.source_count; k++)
            set_source(&p, &p.space.sources[k], point);
    }
    if (p.table)
        set_note(&p);
    mw_sweep_space_close(&p.space);
    return p.table;
}
