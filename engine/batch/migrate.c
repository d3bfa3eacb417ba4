/* Format 1 of the journal made its keys with another hash. Its predictions are of another build, and are made
 * again in any case, but a measurement may be irreplaceable. */
#include "engine/batch/fingerprint.h"
#include "engine/batch/plan.h"

#include <string.h>

/* A step of SplitMix64 (Steele, Lea and Flood, 2014). */
static void format_1_number(uint64_t *hash, uint64_t number)
{
    uint64_t mixed = (*hash ^ number) + 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    *hash = mixed ^ mixed >> 31;
}

static void format_1_bytes(uint64_t *hash, const void *data, size_t bytes)
{
    uint64_t word = 0;
    size_t at = 0;
    for (; bytes - at >= sizeof word; at += sizeof word) {
        memcpy(&word, (const char *)data + at, sizeof word);
        format_1_number(hash, word);
    }
    for (; at < bytes; at++)
        format_1_number(hash, ((const unsigned char *)data)[at]);
    format_1_number(hash, bytes);
}

static bool migrate_row(const mw_planned_row *row, mw_journal *journal, mw_error *error)
{
    static const mw_hasher format_1 = {format_1_number, format_1_bytes};
    uint64_t work_hash;
    mw_point *point = mw_points_get(row->target->points, row->index, error);
    const bool is_hashed = point && mw_work_hash(&format_1, point, &work_hash, error);
    mw_point_free(point);
    if (!is_hashed)
        return false;
    json_t *record =
        json_deep_copy(mw_journal_find(journal, mw_measurement_key(&format_1, work_hash, row->target)));
    const bool ok = !record || mw_journal_add(journal, row->measurement_key, record, error);
    json_decref(record);
    return ok;
}

bool mw_plan_migrate(const mw_plan *plan, mw_journal *journal, mw_error *error)
{
    bool ok = true;
    const size_t count = mw_journal_has_format(journal, 1) ? plan->count : 0;
    for (const mw_planned_row *row = plan->rows; ok && row < plan->rows + count; row++)
        if (row->measurement_key && !mw_journal_find(journal, row->measurement_key))
            ok = migrate_row(row, journal, error);
    return ok;
}
