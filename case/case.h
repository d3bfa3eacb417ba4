/* A case file: a launch or a sequence of them, with kernels and data, over a sweep of points. See
 * docs/case-files.md. */
#ifndef MEMWALL_CASE_CASE_H
#define MEMWALL_CASE_CASE_H

#include "case/data/blob.h"
#include "case/launch.h"

typedef struct mw_case mw_case;

/* `input` is a path, or the name of a built-in case: "banks" is kernels/banks.ini, and "validation/spmv" is
 * kernels/validation/spmv.ini. */
mw_case *mw_case_open(const char *input, mw_error *error);

/* One "key = value" under [section]. A section of "" stands for [buffers] if the key is there, and otherwise
 * for the arguments of each launch that has it. */
typedef struct {
    const char *section, *key, *value;
} mw_case_line;

/* What a caller changes in a case without touching its file. */
typedef struct {
    const mw_case_line *lines; /* each replaces the one of its key, or else ends its section */
    size_t line_count;
    const mw_memory_file *files; /* found before those on disk; the case itself may be one */
    size_t file_count;
} mw_case_edits;

mw_case *mw_case_open_edited(const char *input, const mw_case_edits *edits, mw_error *error);

/* A case that has only `kernel` and the edits. It names its files from the working directory. */
mw_case *mw_case_of_kernel(const char *kernel_path, const mw_case_edits *edits, mw_error *error);

/* Only a built-in case, whatever files the working directory has. */
mw_case *mw_case_open_built_in(const char *name, mw_error *error);

/* Whether an embedded file (see base/embedded.h) is a built-in case; if so, `name` is what opens it. */
bool mw_case_built_in_name(const char *path, char *name, size_t name_bytes);

/* A case from text. `path` names it in messages, and its files are found beside that path. */
mw_case *mw_case_parse(const char *text, const char *path, mw_error *error);

/* The same, with files in memory, which are copied. A name that the case uses is looked for among them first.
 */
typedef struct {
    const char *name;
    const void *data;
    size_t bytes;
} mw_case_file;

mw_case *mw_case_parse_with_files(const char *text, const char *path, const mw_case_file *files, size_t count,
                                  mw_error *error);

/* A case from the command line, in place of a file. It needs `kernel_path`, and `global` or `grid`. */
typedef struct {
    const char *kernel_path;
    const char *entry, *options, *global, *local, *grid, *block, *shared; /* as under [case] */
    const char *const *args; /* "NAME=VALUE" as under [args]. A scalar is a parameter too: the sizes may use
                                it, and a list sweeps it. */
    size_t arg_count;
    const char *const *settings; /* "NAME=VALUES"; each that the rest refers to becomes a parameter */
    size_t setting_count;
} mw_case_flags;

mw_case *mw_case_from_flags(const mw_case_flags *flags, mw_error *error);
void mw_case_free(mw_case *c);

const char *mw_case_name(const mw_case *c);
const char *mw_case_description(const mw_case *c);
const char *mw_case_kernel(const mw_case *c); /* as written, so it may hold a ${parameter} */

/* The file as it was read, or "" for a case from flags. */
const char *mw_case_text(const mw_case *c);

/* Whether it has [launch NAME] sections. Its last parameter is then `launch`, which picks one of them. */
bool mw_case_is_sequence(const mw_case *c);

bool mw_case_has_param(const mw_case *c, const char *name);

/* Replaces a parameter by a value, list or range. One that the file sweeps stays in the label even when it is
 * set to a single value, so that the point still matches its recorded time. */
bool mw_case_set(mw_case *c, const char *name, const char *values, mw_error *error);

/* Adds a constraint, as under [constraints]. */
bool mw_case_constrain(mw_case *c, const char *expression, mw_error *error);

typedef struct {
    const char *expression;
    size_t left_out; /* the points that meet the constraints before it, but not this one */
} mw_constraint_effect;

/* False after the last. */
bool mw_case_constraint(const mw_case *c, size_t index, mw_constraint_effect *effect);

/* Of those that meet the constraints, so it may be 0. */
size_t mw_case_point_count(const mw_case *c);

/* The point's label alone, for a point whose launch fails. */
char *mw_case_label(const mw_case *c, size_t point, mw_error *error);

/* The launch owns all it refers to, and may outlive the case. Safe from several threads. */
mw_launch *mw_case_launch(const mw_case *c, size_t point, mw_error *error);

#endif
