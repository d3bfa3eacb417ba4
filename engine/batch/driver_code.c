/* A point that NVIDIA's OpenCL measured is predicted from that driver's PTX. The journal keeps each text
 * once, under its own hash, so that a resumed or merged run predicts from it without the device. */
#include "engine/batch/plan.h"

#include "base/hash.h"
#include "base/json.h"

#include <stdlib.h>

bool mw_file_driver_code(mw_journal *journal, json_t *measurement, mw_error *error)
{
    const char *ptx = mw_json_text(measurement, "driver_ptx");
    if (!*ptx)
        return true;
    uint64_t key = 0;
    mw_hash_text(&key, ptx);
    json_t *code = json_object();
    mw_json_set_text(code, "ptx", ptx);
    const bool ok = mw_journal_find(journal, key) || mw_journal_add(journal, key, code, error);
    json_decref(code);
    json_object_del(measurement, "driver_ptx");
    mw_json_set_text(measurement, "ptx_key", mw_hash_digits(key).text);
    return ok;
}

void mw_plan_take_driver_code(const mw_plan *plan, const mw_journal *journal)
{
    for (mw_planned_row *row = plan->rows; row < plan->rows + plan->count; row++) {
        if (row->driver_ptx || !row->prediction_key || !row->measurement_key)
            continue;
        const uint64_t key =
            strtoull(mw_json_text(mw_journal_find(journal, row->measurement_key), "ptx_key"), NULL, 16);
        const char *ptx = mw_json_text(mw_journal_find(journal, key), "ptx");
        if (!*ptx)
            continue;
        row->driver_ptx = ptx;
        mw_hash_number(&row->prediction_key, key);
    }
}
