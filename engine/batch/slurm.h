/* A batch as Slurm jobs: an array with a task for each shard, and a merge that waits for them all. */
#ifndef MEMWALL_ENGINE_BATCH_SLURM_H
#define MEMWALL_ENGINE_BATCH_SLURM_H

#include "base/text.h"

#include <stdio.h>

/* Each list ends with NULL. */
typedef struct {
    const char *directory;
    unsigned shard_count;
    const char *const *run_words, *const *merge_words; /* memwall's arguments, beyond those about shards */
    const char *const *array_options, *const *merge_options; /* sbatch's */
} mw_slurm_jobs;

/* Writes DIRECTORY/slurm/shard.sh and merge.sh. They run this program, from the current directory. */
bool mw_slurm_save_scripts(const mw_slurm_jobs *jobs, mw_error *error);

/* Gives the two job numbers. */
bool mw_slurm_submit(const mw_slurm_jobs *jobs, mw_short_text *array_job, mw_short_text *merge_job,
                     mw_error *error);

/* Writes shell commands that do the same as mw_slurm_submit. */
bool mw_slurm_write_commands(const mw_slurm_jobs *jobs, FILE *out, mw_error *error);

#endif
