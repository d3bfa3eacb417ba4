/* What the inputs of a command turn out to be: cases, kernels of traces, and launches of captures. */
#ifndef MEMWALL_ENGINE_INPUTS_SOURCES_H
#define MEMWALL_ENGINE_INPUTS_SOURCES_H

#include "case/case.h"
#include "engine/capture/folder.h"
#include "trace/file/trace.h"

typedef struct {
    mw_case *c;      /* NULL for a trace */
    mw_trace *trace; /* NULL for a case */
    size_t kernel;
    char *path, *name;

    /* A capture's row has a case, or else only the `obstacle` to one. Its first row owns the table. */
    mw_captured captured; /* its name is NULL for any other source */
    mw_table *capture;
    char *obstacle;

    /* What tells it from the other sources of its input: "kernel=3" or "config=2". */
    char *tag_texts;
    mw_param *tags;
    size_t tag_count;
    bool is_left_out; /* by a --set of one of its tags */
} mw_input_source;

/* A zeroed list is empty. */
typedef struct {
    mw_input_source *items;
    size_t count, capacity;
} mw_sources;

/* Adds a case file, a built-in case, a Spatter file or generator, each kernel of a trace, or each row of a
 * capture. */
bool mw_sources_add(mw_sources *sources, const char *input, mw_error *error);

/* The same, or a kernel. Only a case or a kernel can have lines to edit, or a `label`, which may be NULL. */
bool mw_sources_add_edited(mw_sources *sources, const char *input, const mw_case_edits *edits,
                           const char *label, mw_error *error);

/* What a device must run to measure them, for mw_device_open. An input that cannot tell adds nothing. */
unsigned mw_sources_languages(const mw_sources *sources);
unsigned mw_languages_of_inputs(const char *const *inputs, size_t count);

/* Takes ownership of `c`, which is NULL after a failure. `tags` is "name=value ..." or "". */
bool mw_sources_add_case(mw_sources *sources, mw_case *c, const char *tags, mw_error *error);

/* Replaces the parameter in each case that has it, and picks among the sources that have it as a tag. */
bool mw_sources_set(mw_sources *sources, const char *name, const char *values, mw_error *error);

/* Adds the constraint to each case. */
bool mw_sources_constrain(mw_sources *sources, const char *expression, mw_error *error);
void mw_sources_tell_constraints(const mw_sources *sources, FILE *out);

void mw_sources_free(mw_sources *sources);

#endif
