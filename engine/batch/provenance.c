/* A batch's manifest: its command, and the inputs and devices that it used. */
#include "engine/batch/plan.h"

#include "base/hash.h"
#include "base/json.h"
#include "results/manifest.h"

#include <stdlib.h>

/* The list's element of that name, added if there is none. `by_name` finds it quickly. */
static json_t *entry_named(json_t *list, json_t *by_name, const char *name)
{
    json_t *entry = json_object_get(by_name, name);
    if (!entry) {
        entry = json_object();
        mw_json_set_text(entry, "name", name);
        json_object_set_nocheck(by_name, name, entry);
        json_array_append_new(list, entry);
    }
    return json_object_get(by_name, name);
}

static void mix_into_hash(json_t *entry, uint64_t part)
{
    uint64_t hash = strtoull(mw_json_text(entry, "hash"), NULL, 16);
    mw_hash_number(&hash, part);
    mw_json_set_text(entry, "hash", mw_hash_digits(hash).text);
}

static void note_seed(json_t *entry, uint64_t seed)
{
    if (!json_object_get(entry, "seeds"))
        json_object_set_new(entry, "seeds", json_array());
    json_t *seeds = json_object_get(entry, "seeds");
    for (size_t k = 0; k < json_array_size(seeds); k++)
        if (json_integer_value(json_array_get(seeds, k)) == (json_int_t)seed)
            return;
    json_array_append_new(seeds, json_integer((json_int_t)seed));
}

/* A case's hash covers the work of each of its points. A profile's covers each variant of it. */
static void list_inputs(const mw_plan *plan, json_t *cases, json_t *profiles)
{
    json_t *cases_by_name = json_object(), *profiles_by_name = json_object(), *seen = json_object();
    for (size_t k = 0; k < plan->count; k++) {
        const mw_planned_row *row = &plan->rows[k];
        if (!json_object_get(seen, mw_hash_digits(row->work_hash).text)) {
            json_t *entry = entry_named(cases, cases_by_name, row->case_name);
            mix_into_hash(entry, row->work_hash);
            if (*row->case_file)
                mw_json_set_text(entry, "file", row->case_file);
            if (*row->source)
                note_seed(entry, row->seed);
        }
        if (row->prediction_key && !json_object_get(seen, mw_hash_digits(row->profile_hash).text))
            mix_into_hash(entry_named(profiles, profiles_by_name, row->profile), row->profile_hash);
        json_object_set_new(seen, mw_hash_digits(row->work_hash).text, json_true());
        json_object_set_new(seen, mw_hash_digits(row->profile_hash).text, json_true());
    }
    json_decref(cases_by_name);
    json_decref(profiles_by_name);
    json_decref(seen);
}

static json_t *list_devices(const mw_batch *batch)
{
    json_t *devices = json_array();
    for (const mw_target *target = batch->targets; target < batch->targets + batch->target_count; target++) {
        if (target->observation != MW_OBSERVE_MEASURED)
            continue;
        json_t *device = mw_device_json(&target->device);
        mw_json_set_text(device, "name", target->device_name);
        json_array_append_new(devices, device);
    }
    return devices;
}

json_t *mw_manifest_of(const mw_plan *plan, mw_error *error)
{
    const mw_batch *batch = plan->batch;
    json_t *command = json_array(), *cases = json_array(), *profiles = json_array(), *recorded = json_null();
    for (char *const *word = batch->command; *word; word++)
        json_array_append_new(command, mw_json_string(*word));
    list_inputs(plan, cases, profiles);
    if (batch->recorded) {
        recorded = json_object();
        mw_json_set_text(recorded, "file", batch->recorded->path);
        mw_json_set_text(recorded, "hash", mw_hash_digits(batch->recorded->hash).text);
    }
    json_t *manifest = json_pack(
        "{s:i, s:s, s:s, s:o, s:b, s:i, s:i, s:I, s:b, s:o, s:o, s:o, s:o, s:i, s:o, s:i}", "format",
        MW_RESULTS_FORMAT, "program", "memwall", "version", MEMWALL_VERSION, "command", command, "complete",
        false, "shard", (int)batch->shard, "shard_count", (int)batch->shard_count, "points",
        (json_int_t)plan->count, "exact", batch->exact, "devices", list_devices(batch), "recorded", recorded,
        "profiles", profiles, "cases", cases, "journal_format", MW_JOURNAL_FORMAT, "tools",
        mw_toolchain_json(plan->tools), "advice", (int)batch->advised_kernels);
    if (!manifest)
        mw_error_set(error, false, "out of memory");
    return manifest;
}
