#include "engine/check/snapshot.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/hash.h"
#include "base/json.h"
#include "cuda/kernel.h"
#include "engine/batch/fingerprint.h"
#include "engine/batch/toolchain.h"
#include "explain/advice/source.h"
#include "explain/code.h"
#include "model/hardware.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Generated code may have a whole kernel on one line, which each access would repeat. */
enum { MOST_LINE_BYTES = 300 };

bool mw_snapshot_keep(mw_snapshot *snapshot, const char *text, const char **kept, mw_error *error)
{
    char *line = mw_format(error, "%s", text), *end = line;
    if (!line)
        return false;
    for (const char *at = line; *at; at++) {
        if ((unsigned char)*at > ' ' && *at != '\x7f')
            *end++ = *at;
        else if (end > line && end[-1] != ' ')
            *end++ = ' ';
    }
    *end = '\0';
    mw_utf8_repair(line);
    size_t number;
    const bool ok = mw_names_add(&snapshot->texts, mw_trim(line), &number, error);
    if (ok)
        *kept = snapshot->texts.names[number];
    free(line);
    return ok;
}

/* Frees `text`, which is NULL after a failure. */
static bool keep_new(mw_snapshot *snapshot, char *text, const char **kept, mw_error *error)
{
    const bool ok = text && mw_snapshot_keep(snapshot, text, kept, error);
    free(text);
    return ok;
}

bool mw_snapshot_start(mw_snapshot *snapshot, const char *case_name, const char *params, const char *profile,
                       mw_error *error)
{
    *snapshot = (mw_snapshot){.failure = ""};
    return mw_snapshot_keep(snapshot, case_name, &snapshot->case_name, error) &&
           mw_snapshot_keep(snapshot, params, &snapshot->params, error) &&
           mw_snapshot_keep(snapshot, profile, &snapshot->profile, error);
}

bool mw_snapshot_fail(mw_snapshot *snapshot, const mw_error *cause, mw_error *error)
{
    size_t number;
    if (!mw_names_add(&snapshot->texts, cause->message, &number, error))
        return false;
    snapshot->failure = snapshot->texts.names[number];
    return true;
}

static double to_four_digits(double value)
{
    mw_short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.3e", value);
    return strtod(digits.text, NULL);
}

static double to_hundredths(double value)
{
    return round(100 * value) / 100;
}

/* clang is no vendor's tool, but its optimiser decides an OpenCL kernel's accesses too. */
static char *tools_of(const mw_point *point, mw_error *error)
{
    mw_document list;
    if (!mw_document_open(&list, error))
        return NULL;
    if (point->launch && !mw_is_cuda_file(point->launch->kernel_path))
        fputs("clang " MEMWALL_LLVM_MAJOR, list.out);
    json_t *tools = mw_toolchain_json(mw_tools_to_predict(point));
    for (size_t k = 0; k < json_array_size(tools); k++)
        fprintf(list.out, "%s%s %s", ftell(list.out) ? ", " : "",
                mw_json_text(json_array_get(tools, k), "name"),
                mw_json_text(json_array_get(tools, k), "version"));
    json_decref(tools);
    fputs(ftell(list.out) ? "" : "none", list.out);
    return mw_document_finish(&list, true, error);
}

static bool take_conditions(mw_snapshot *snapshot, const mw_point *point, unsigned flags, mw_error *error)
{
    uint64_t hardware = 0; /* of the values alone, so that a profile's comments may change */
    mw_hash_bytes(&hardware, mw_profile_hardware(point->profile), sizeof(mw_hardware));
    snapshot->model = mw_model_identity;
    snapshot->simulation = flags & MW_ANALYSE_EXACT ? "exact" : MW_SAMPLED;
    snapshot->code = mw_code_of(point->analysis.workload).kind;
    return mw_snapshot_keep(snapshot, mw_hash_digits(hardware).text, &snapshot->hardware, error) &&
           keep_new(snapshot, tools_of(point, error), &snapshot->tools, error);
}

/* A buffer is counted in scalars, so that a wider type is a change to the kernel and not to its problem. */
static char *arguments_of(const mw_launch *launch, mw_error *error)
{
    mw_document list;
    if (!mw_document_open(&list, error))
        return NULL;
    for (size_t k = 0; launch && k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        if (arg->kind == MW_ARG_BUFFER)
            fprintf(list.out, "%s=[%" PRIu64 "] ", arg->name, arg->bytes / mw_scalar_bytes(arg->type.scalar));
        else if (arg->kind == MW_ARG_VALUE && arg->value_count == 1 && !arg->raw)
            fprintf(list.out, "%s=%s ", arg->name, mw_number_text(arg->values[0].real).text);
    }
    return mw_document_finish(&list, true, error);
}

/* The journal's hash of the work, on a launch that has neither a kernel nor a shape. */
static bool take_data(mw_snapshot *snapshot, const mw_point *point, mw_error *error)
{
    const mw_launch *launch = point->launch;
    snapshot->data = "";
    if (!launch)
        return true;
    char nothing[] = "";
    mw_launch bare = {.source = nothing,
                      .options = nothing,
                      .args = launch->args,
                      .arg_count = launch->arg_count,
                      .useful_bytes = launch->useful_bytes,
                      .seed = launch->seed,
                      .cold_cache = launch->cold_cache};
    mw_sequence alone = {.launches = &bare, .count = 1};
    bare.sequence = &alone;
    uint64_t hash;
    return mw_work_hash(&mw_journal_hasher, &(mw_point){.case_name = "", .label = nothing, .launch = &bare},
                        &hash, error) &&
           mw_snapshot_keep(snapshot, mw_hash_digits(hash).text, &snapshot->data, error);
}

static char *code_of(const mw_site *site, mw_error *error)
{
    if (mw_ends_with(site->file, ".py"))
        return mw_format(error, "%.*s", (int)strcspn(site->text, "#"), site->text);
    char *code = mw_without_comments(site->text, error), *opening = code ? strstr(code, "/*") : NULL;
    if (opening) /* of a comment that ends on a later line */
        *opening = '\0';
    return code;
}

static bool take_place(mw_snapshot *snapshot, const mw_site *site, mw_kept_access *access, mw_error *error)
{
    access->code = access->text = "";
    if (mw_is_spill(site)) /* it has only its neighbour's line */
        return true;
    access->line = site->line;
    return keep_new(snapshot, code_of(site, error), &access->code, error) &&
           keep_new(snapshot, mw_format(error, "%.*s", MOST_LINE_BYTES, access->code), &access->code,
                    error) &&
           keep_new(snapshot, mw_format(error, "%.*s", MOST_LINE_BYTES, site->text), &access->text, error) &&
           mw_snapshot_keep(snapshot, site->file, &access->file, error);
}

/* A pass through the banks is counted in the bytes that it could have carried. Nothing that private memory
 * moves is the kernel's data, so all of that is waste. */
static void take_traffic(const mw_access_row *row, const mw_hardware *hardware, mw_kept_access *access)
{
    const bool has_sectors = mw_counts_sectors(row->site);
    const double unit_bytes =
        has_sectors ? hardware->coalescer.sector_bytes : hardware->local.banks * hardware->local.bank_bytes;
    const double moved = has_sectors ? row->moved_bytes : row->sectors * row->requests * unit_bytes;
    const double beyond_ideal = (row->sectors - row->ideal_sectors) * row->requests * unit_bytes;
    access->requests = round(row->requests);
    access->per_request = to_hundredths(row->sectors);
    access->moved_bytes = round(moved);
    access->wasted_bytes = round(row->site->space == MW_PRIVATE ? moved
                                 : has_sectors ? fmax(moved - row->useful_bytes, beyond_ideal)
                                               : beyond_ideal);
    access->time_share = to_hundredths(row->time_share);
}

static bool take_accesses(mw_snapshot *snapshot, const mw_point *point, mw_error *error)
{
    const mw_analysis *analysis = &point->analysis;
    for (size_t k = 0; k < analysis->row_count; k++) {
        const mw_access_row *row = &analysis->rows[k];
        if (!mw_grow(snapshot->accesses, snapshot->access_capacity, snapshot->access_count, error))
            return false;
        mw_kept_access *access = &snapshot->accesses[snapshot->access_count++];
        access->kind = mw_access_names[row->site->access];
        access->space = mw_space_names[row->site->space];
        access->served_by = mw_level_name(row->level);
        take_traffic(row, mw_profile_hardware(point->profile), access);
        if (!mw_snapshot_keep(snapshot, row->site->name, &access->buffer, error) ||
            !take_place(snapshot, row->site, access, error))
            return false;
    }
    return true;
}

bool mw_snapshot_take(mw_snapshot *snapshot, const mw_point *point, unsigned flags, mw_error *error)
{
    const mw_workload *workload = point->analysis.workload;
    const mw_prediction *prediction = &point->analysis.prediction;
    snapshot->groups = (double)workload->group_count;
    snapshot->group_items = workload->group_items;
    snapshot->seconds = to_four_digits(prediction->seconds);
    snapshot->useful_bytes = round(prediction->useful_bytes);
    snapshot->dram_bytes = round(prediction->dram_read_bytes + prediction->dram_write_bytes);
    snapshot->instructions = round(prediction->instructions);
    snapshot->limiter = prediction->limiter;
    snapshot->registers = workload->item_registers;
    snapshot->spill_bytes = workload->spill_bytes;
    snapshot->local_bytes = (double)workload->local_bytes;
    snapshot->resident_warps = prediction->resident_warps;
    snapshot->occupancy_limit = prediction->occupancy_limit;
    snapshot->dialect = mw_dialect_of(workload);
    snapshot->has_run = take_conditions(snapshot, point, flags, error) &&
                        keep_new(snapshot, arguments_of(point->launch, error), &snapshot->arguments, error) &&
                        take_data(snapshot, point, error) && take_accesses(snapshot, point, error);
    return snapshot->has_run;
}

void mw_snapshot_release(mw_snapshot *snapshot)
{
    free(snapshot->accesses);
    mw_names_free(&snapshot->texts);
    *snapshot = (mw_snapshot){0};
}

int mw_snapshot_order(const void *a, const void *b)
{
    const mw_snapshot *first = a, *second = b;
    int order = strverscmp(first->case_name, second->case_name);
    order = order ? order : strverscmp(first->params, second->params);
    return order ? order : strverscmp(first->profile, second->profile);
}
