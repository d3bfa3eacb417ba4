#include "engine/capture/ledger.h"

#include "base/alloc.h"
#include "base/document.h"
#include "engine/capture/folder.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

mw_row *mw_ledger_add(mw_ledger *ledger, const mw_seen_kernel *kernel, const char *device, const char *reason,
                      mw_error *error)
{
    const char *file = mw_vault_new_name(&ledger->vault, "", kernel->name, ".ini", error);
    if (!file || !mw_grow(ledger->rows, ledger->capacity, ledger->count, error))
        return NULL;
    mw_row *row = &ledger->rows[ledger->count];
    *row = (mw_row){.kernel = kernel,
                    .name = mw_format(error, "%.*s", (int)(strlen(file) - strlen(".ini")), file),
                    .device = mw_format(error, "%s", device),
                    .reason = reason ? mw_format(error, "%.*s", (int)strcspn(reason, "\r\n"), reason) : NULL,
                    .note = ""};
    ledger->count++;
    return row->name && row->device && (!reason || row->reason) ? row : NULL;
}

static bool save_case(const mw_ledger *ledger, mw_row *row, mw_error *error)
{
    const bool is_cold = row->history && !*row->history, has_history = row->history && *row->history;
    mw_document text;
    char *file = mw_format(error, "%s.ini", row->name);
    row->is_saved = file && mw_document_open(&text, error);
    if (row->is_saved) {
        fprintf(text.out, "# A launch of %.200s, as it was captured.\n", row->kernel->name);
        if (*row->note)
            fprintf(text.out, "# Note: %s.\n", row->note);
        fprintf(text.out, "[case]\n%s%s", is_cold ? "cache = cold\n" : "", row->body);
        if (has_history)
            fprintf(text.out, "\n[history]   # what was touched before it, the latest last\n%s",
                    row->history);
        row->is_saved = mw_document_save(&text, ledger->vault.request->directory, file, error);
    }
    free(file);
    return row->is_saved;
}

/* A launch that was not timed is taken to be like the others. */
static void tabulate(mw_row *row, mw_table *table)
{
    const size_t count = row->time_count;
    const mw_captured captured = {
        .name = row->name,
        .entry = row->kernel->name,
        .device = row->device,
        .reason = row->reason ? row->reason : "",
        .note = row->note,
        .launches = (double)(row->launches ? row->launches : 1),
        .seconds = count ? round(1e9 * gsl_stats_median(row->times, 1, count)) / 1e9 : NAN,
        .total_seconds =
            count ? round(1e9 * gsl_stats_mean(row->times, 1, count) * (double)row->launches) / 1e9 : NAN};
    mw_captured_tabulate(&captured, table);
}

bool mw_ledger_save(mw_ledger *ledger, size_t kept, mw_capture_outcome *outcome, mw_error *error)
{
    mw_table *table = mw_table_new(error);
    bool ok = table != NULL;
    outcome->launches = outcome->rows = outcome->cases = 0;
    for (size_t k = 0; ok && k < ledger->count; k++) {
        mw_row *row = &ledger->rows[k];
        if (row->launches == 0 && k != kept)
            continue;
        ok = row->reason || row->is_saved || save_case(ledger, row, error);
        tabulate(row, table);
        outcome->launches += row->launches ? row->launches : 1;
        outcome->rows++;
        outcome->cases += !row->reason;
    }
    outcome->disk_bytes = ledger->vault.bytes;
    ok = ok && (outcome->rows == 0 || mw_table_save_in(table, MW_FORMAT_CSV, ledger->vault.request->directory,
                                                       MW_LAUNCHES_FILE, error));
    mw_table_free(table);
    return ok;
}

void mw_ledger_release(mw_ledger *ledger)
{
    for (mw_row *row = ledger->rows; row < ledger->rows + ledger->count; row++) {
        free(row->name);
        free(row->device);
        free(row->reason);
        free(row->body);
        free(row->history);
        free(row->reaches);
        free(row->parts);
        free(row->times);
    }
    free(ledger->rows);
    mw_vault_release(&ledger->vault);
}
