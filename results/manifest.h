/* manifest.json: how a results folder was made. docs/experiments.md lists its members. */
#ifndef MEMWALL_RESULTS_MANIFEST_H
#define MEMWALL_RESULTS_MANIFEST_H

#include "base/table.h"

#include <jansson.h>

#define MW_MANIFEST_FILE "manifest.json"

/* The version of the folder as a whole: the manifest and the CSV files. */
enum { MW_RESULTS_FORMAT = 1 };

enum { MW_MAX_SHARDS = 1000000, MW_MAX_ADVISED = 1000 };

bool mw_manifest_save(json_t *manifest, bool is_complete, const char *directory, mw_error *error);

/* Sets *manifest to NULL if the folder has none. Fails on one that is damaged, foreign, or of a later format.
 */
bool mw_manifest_read(const char *directory, json_t **manifest, mw_error *error);

/* Fails if results written there would replace files of another program, or of a later format. */
bool mw_manifest_check_folder(const char *directory, mw_error *error);

/* Fails, saying what differs, unless the two are of the same inputs, tools and hardware. */
bool mw_manifest_check_same(const json_t *first, const json_t *second, mw_error *error);

/* The manifest for readers, in columns `name` and `value`. It may be NULL. */
mw_table *mw_manifest_facts(const json_t *manifest, mw_error *error);

#endif
