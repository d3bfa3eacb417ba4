/* A row for each point, timed on a real device. */
#include "engine/study/study.h"

#include "base/alloc.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/batch/batch.h"
#include "engine/batch/records.h"
#include "engine/batch/workers.h"

/* The first task only opens the device, and each of the others measures a point of the list. */
typedef struct {
    mw_study *study;
    const mw_shortlist *list;
    mw_device *device; /* where the tasks run */
    char device_name[sizeof(mw_device_info){0}.name];
    size_t timed;
    bool is_enough;
} measuring;

static size_t point_of(const measuring *m, size_t task)
{
    return m->list->order ? m->list->order[task - 1] : task - 1;
}

static json_t *work(void *context, size_t task, mw_error *error)
{
    measuring *m = context;
    const mw_points *points = m->study->points;
    if (!m->device &&
        !(m->device = mw_device_open(m->study->device.choice, mw_points_languages(points), error)))
        return NULL;
    if (task == 0)
        return mw_device_json(mw_device_describe(m->device));
    mw_point *point = mw_points_get(points, point_of(m, task), error);
    json_t *record = point ? mw_record_measurement(point, m->device, error) : NULL;
    if (record && point->trace)
        mw_json_set_number(record, "replay_seconds", point->replay_seconds);
    mw_point_free(point);
    return record;
}

static bool add_row(const measuring *m, size_t index, const json_t *record, mw_error *error)
{
    static const char *const statistics[] = {"low_seconds", "high_seconds", "samples"};
    const mw_captured *captured = mw_points_captured(m->study->points, index);
    const double seconds = mw_json_number(record, "seconds"), bytes = mw_json_number(record, "useful_bytes");
    mw_table *table = m->list->rows;
    if (!mw_study_start_row(m->study, index, table, error))
        return false;
    mw_table_set_number(table, "seconds", seconds);
    mw_table_set_number(table, "useful_bytes", bytes);
    mw_table_set_number(table, "gbps", bytes / seconds / 1e9);
    for (size_t k = 0; k < MW_COUNT(statistics); k++)
        mw_table_set_number(table, statistics[k], mw_json_number(record, statistics[k]));
    mw_table_set_text(table, "noisy", mw_json_text(record, "noisy"));
    mw_table_set_text(table, "device", m->device_name);
    if (json_object_get(record, "replay_seconds"))
        mw_table_set_number(table, "replay_seconds", mw_json_number(record, "replay_seconds"));
    mw_tabulate_captured(captured, captured ? captured->reason : "", false, table);
    return true;
}

/* Of the newest row of `table`. Without a place for progress, only a caution is worth a line. */
static void tell(const measuring *m, size_t task, const mw_table *table, const json_t *record)
{
    const char *warning = mw_json_text(record, "warning"), *failure = mw_json_text(record, "failure");
    FILE *out = m->study->device.progress ? m->study->device.progress : *warning ? m->study->notes : NULL;
    if (!out)
        return;
    const size_t most = m->list->wanted + (task - 1 - m->timed); /* each that failed is replaced */
    if (out == m->study->device.progress)
        fprintf(out, "[%zu/%zu] ", task, most < m->list->count ? most : m->list->count);
    mw_write_point_name(table, mw_table_rows(table) - 1, out);
    if (*failure)
        fprintf(out, "%s: %s\n", table == m->list->rows ? " has no case" : ": failed", failure);
    else
        fprintf(out, ": %s%s%s%s\n", mw_seconds_text(mw_json_number(record, "seconds")).text,
                *mw_json_text(record, "noisy") == 'y' ? " (noisy)" : "", *warning ? "; " : "", warning);
}

static void note_device(measuring *m, const json_t *description)
{
    const bool is_gpu = json_is_true(json_object_get(description, "is_gpu"));
    FILE *out = m->study->device.progress ? m->study->device.progress : is_gpu ? NULL : m->study->notes;
    snprintf(m->device_name, sizeof m->device_name, "%s", mw_json_text(description, "name"));
    if (out && m->list->count)
        fprintf(out, "Measuring on %s%s\n", m->device_name, is_gpu ? "" : ", which is no GPU");
}

static bool finish(void *context, size_t task, json_t *record, mw_error *error)
{
    measuring *m = context;
    mw_error cause;
    mw_error_set(&cause, json_object_get(record, "is_usage"), "%s", mw_json_text(record, "failure"));
    if (task == 0 && *cause.message) {
        *error = cause;
        return false;
    }
    if (task == 0) {
        note_device(m, record);
        return true;
    }
    const size_t index = point_of(m, task);
    const mw_captured *captured = mw_points_captured(m->study->points, index);
    const bool has_row = !*cause.message || (captured && *captured->reason); /* one with no case keeps it */
    if (has_row ? !add_row(m, index, record, error)
                : !mw_study_record_failure(m->study, index, &cause, error))
        return false;
    tell(m, task, has_row ? m->list->rows : m->study->failures, record);
    if (m->list->seconds)
        m->list->seconds[task - 1] = mw_json_number(record, "seconds");
    m->timed += has_row;
    m->is_enough = m->timed == m->list->wanted;
    return true;
}

bool mw_study_measure_some(mw_study *study, const mw_shortlist *list, mw_error *error)
{
    measuring m = {.study = study, .list = list};
    const mw_workers workers = {.work = work,
                                .finish = finish,
                                .context = &m,
                                .task_count = 1 + list->count,
                                .processes = 1,
                                .timeout_seconds = study->device.timeout_seconds,
                                .retire_after_failure = true,
                                .is_enough = &m.is_enough};
    const bool ok =
        study->device.is_isolated ? mw_workers_run(&workers, error) : mw_workers_run_here(&workers, error);
    mw_device_close(m.device);
    return ok;
}

bool mw_study_measure(mw_study *study, mw_error *error)
{
    const size_t count = mw_points_count(study->points);
    return mw_study_measure_some(study, &(mw_shortlist){.count = count, .wanted = count, .rows = study->rows},
                                 error);
}
