/* A batch has a stage for each device, one for the predictions, and one for advice. Stages never overlap, so
 * that nothing else loads the host while a device is being timed. */
#include "engine/batch/batch.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/json.h"
#include "engine/batch/plan.h"
#include "engine/batch/records.h"
#include "engine/batch/workers.h"
#include "results/manifest.h"

#include <stdlib.h>

typedef struct {
    const mw_plan *plan;
    mw_journal *journal;
    const mw_target *measured; /* NULL: a stage that runs the model */
    size_t *rows;              /* a row of the plan for each task */
    mw_batch_progress progress;
    double next_save_time;
    mw_device *device; /* in a worker only */
} stage;

static uint64_t key_in(const stage *s, const mw_planned_row *row)
{
    if (!s->measured)
        return s->progress.is_advising ? row->advice_key : row->prediction_key;
    return row->target == s->measured ? row->measurement_key : 0;
}

static json_t *work(void *context, size_t task, mw_error *error)
{
    stage *s = context;
    const mw_planned_row *row = &s->plan->rows[s->rows[task]];
    if (s->measured && !s->device &&
        !(s->device = mw_device_open(s->measured->device_choice, s->measured->languages, error)))
        return NULL;
    const bool is_advising = s->progress.is_advising;
    const unsigned flags =
        (s->plan->batch->exact ? MW_ANALYSE_EXACT : 0u) | (is_advising ? MW_ANALYSE_ADVICE : 0u);
    mw_point *point = mw_points_get(row->target->points, row->index, error);
    json_t *record = NULL;
    if (point && s->measured)
        record = mw_record_measurement(point, s->device, error);
    else if (point && mw_point_analyse(point, row->driver_ptx, flags, error))
        record =
            is_advising ? mw_record_advice(&point->analysis, error) : mw_record_prediction(&point->analysis);
    if (record && s->measured)
        mw_record_driver_code(record, point, s->device);
    mw_point_free(point);
    if (record && !row->prediction_key && (point = mw_points_get(row->target->points, row->index, error))) {
        mw_record_working_set(record, point);
        mw_point_free(point);
    }
    return record;
}

/* The journal is what keeps a point. results.csv follows it for whoever is watching, as often as a twentieth
 * of the time allows. */
static bool refresh_results(stage *s, mw_error *error)
{
    const double start = mw_clock_seconds();
    mw_batch_outcome ignored;
    if (start < s->next_save_time)
        return true;
    mw_plan_take_driver_code(s->plan, s->journal);
    const bool ok = mw_save_results(s->plan, s->journal, &ignored, error);
    s->next_save_time = start + 20 * (mw_clock_seconds() - start);
    return ok;
}

static bool finish(void *context, size_t task, json_t *record, mw_error *error)
{
    stage *s = context;
    const mw_batch *batch = s->plan->batch;
    const mw_planned_row *row = &s->plan->rows[s->rows[task]];
    if (s->progress.is_advising && json_object_get(record, "failure"))
        mw_record_failed_advice(record);
    if (!mw_file_driver_code(s->journal, record, error) ||
        !mw_journal_add(s->journal, key_in(s, row), record, error) || !refresh_results(s, error))
        return false;
    s->progress.done++;
    s->progress.case_name = row->case_name;
    s->progress.params = row->params;
    s->progress.profile = row->profile;
    s->progress.seconds = mw_json_number(record, "seconds");
    s->progress.noisy = *mw_json_text(record, "noisy") == 'y';
    s->progress.failure = mw_json_text(record, "failure");
    batch->progress(batch->context, &s->progress);
    return true;
}

static bool list_tasks(stage *s, mw_error *error)
{
    mw_names listed = {0};
    bool ok = (s->rows = mw_alloc(s->plan->count, sizeof *s->rows, error));
    for (size_t k = 0; ok && k < s->plan->count; k++) {
        const uint64_t key = key_in(s, &s->plan->rows[k]);
        if (!key || !s->plan->rows[k].is_mine || mw_names_find(&listed, mw_hash_digits(key).text, NULL))
            continue;
        ok = mw_names_add(&listed, mw_hash_digits(key).text, NULL, error);
        if (mw_journal_find(s->journal, key))
            s->progress.saved++;
        else
            s->rows[s->progress.total++] = k;
    }
    mw_names_free(&listed);
    return ok;
}

static bool run_stage(const mw_plan *plan, mw_journal *journal, const mw_target *measured, bool is_advising,
                      mw_error *error)
{
    const mw_batch *batch = plan->batch;
    stage s = {plan, journal, measured,
               .progress = {.device_name = measured ? measured->device_name : NULL,
                            .is_advising = is_advising,
                            .failure = ""}};
    bool ok = list_tasks(&s, error);
    if (ok && s.progress.total + s.progress.saved > 0) {
        const mw_workers workers = {.work = work,
                                    .finish = finish,
                                    .context = &s,
                                    .task_count = s.progress.total,
                                    .processes = measured ? 1 : batch->processes,
                                    .timeout_seconds = measured ? batch->measure_timeout_seconds
                                                                : batch->predict_timeout_seconds,
                                    .retire_after_failure = measured != NULL};
        batch->progress(batch->context, &s.progress);
        ok = mw_workers_run(&workers, error);
    }
    free(s.rows);
    return ok;
}

static bool run_stages(const mw_plan *plan, mw_journal *journal, mw_error *error)
{
    const mw_batch *batch = plan->batch;
    for (size_t k = 0; k < batch->target_count; k++)
        if (!run_stage(plan, journal, &batch->targets[k], false, error))
            return false;
    mw_plan_take_driver_code(plan, journal);
    return run_stage(plan, journal, NULL, false, error);
}

/* A file that matches nothing is the wrong file, and it is best to say so before the work. */
static bool check_recorded(const mw_plan *plan, mw_error *error)
{
    const mw_planned_row *example = NULL;
    for (size_t k = plan->count; k-- > 0;) {
        if (plan->rows[k].recorded)
            return true;
        example = *plan->rows[k].failure ? example : &plan->rows[k];
    }
    return !plan->batch->recorded || !example ||
           mw_fail_at(error, plan->batch->recorded->path, 0,
                      "no row matches any point, such as case '%s' with params '%s'", example->case_name,
                      example->params);
}

bool mw_batch_run(const mw_batch *batch, mw_batch_outcome *outcome, mw_error *error)
{
    mw_plan plan;
    mw_journal *journal = NULL;
    json_t *manifest = NULL;
    bool ok = mw_plan_make(batch, &plan, error) && check_recorded(&plan, error) &&
              mw_manifest_check_folder(batch->directory, error) &&
              (journal = mw_journal_open(batch->directory, error)) && mw_plan_migrate(&plan, journal, error);
    if (ok)
        mw_plan_take_driver_code(&plan, journal);
    ok = ok && (manifest = mw_manifest_of(&plan, error)) &&
         mw_manifest_save(manifest, false, batch->directory, error) &&
         mw_save_results(&plan, journal, outcome, error) && run_stages(&plan, journal, error) &&
         mw_save_results(&plan, journal, outcome, error) && mw_plan_choose_advice(&plan, error) &&
         run_stage(&plan, journal, NULL, true, error) && mw_save_details(&plan, journal, error) &&
         mw_manifest_save(manifest, true, batch->directory, error);

    json_decref(manifest);
    mw_journal_close(journal);
    mw_plan_free(&plan);
    return ok;
}
