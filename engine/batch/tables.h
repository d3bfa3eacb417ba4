/* The CSV files of a results folder. docs/experiments.md lists their columns. */
#ifndef MEMWALL_ENGINE_BATCH_TABLES_H
#define MEMWALL_ENGINE_BATCH_TABLES_H

#include "engine/batch/plan.h"
#include "results/journal.h"

/* Writes results.csv from what the journal holds so far. A row with nothing done is left out. */
bool mw_save_results(const mw_plan *plan, const mw_journal *journal, mw_batch_outcome *outcome,
                     mw_error *error);

/* Writes the waterfalls, the accesses and the kernels' sources. */
bool mw_save_details(const mw_plan *plan, const mw_journal *journal, mw_error *error);

#endif
