/* journal.jsonl: every finished prediction and measurement, a line each, under a hash of all that it depends
 * on. Lines are only ever added, so a run that stops at any moment can be resumed. */
#ifndef MEMWALL_RESULTS_JOURNAL_H
#define MEMWALL_RESULTS_JOURNAL_H

#include "base/error.h"

#include <jansson.h>
#include <stdint.h>

#define MW_JOURNAL_FILE "journal.jsonl"

/* Each record has its own. The formats differ only in how keys are made. */
enum { MW_JOURNAL_FORMAT = 2 };

typedef struct mw_journal mw_journal;

/* Makes the folder, and keeps other runs out of it until the journal is closed. */
mw_journal *mw_journal_open(const char *directory, mw_error *error);
void mw_journal_close(mw_journal *journal);

/* The journal owns the record. NULL if there is none. */
const json_t *mw_journal_find(const mw_journal *journal, uint64_t key);

bool mw_journal_has_format(const mw_journal *journal, int format);

/* Returns once the record is on disk. One with a "failure" is kept for this run only, so the next tries
 * again. */
bool mw_journal_add(mw_journal *journal, uint64_t key, json_t *record, mw_error *error);

/* Adds the records of another folder's journal, if it has one. */
bool mw_journal_import(mw_journal *journal, const char *directory, mw_error *error);

#endif
