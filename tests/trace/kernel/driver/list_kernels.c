/* usage: list_kernels FOLDER < INPUTS
 * Saves each distinct OpenCL program of the inputs as FOLDER/N.cl, and lists their kernels in
 * FOLDER/index.csv. An input is a line: the name of its set, and then a case file, or a source file and its
 * build options. */
#include "base/alloc.h"
#include "base/document.h"
#include "base/files.h"
#include "base/text.h"
#include "case/case.h"
#include "trace/kernel/signature.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *folder, *set;
    mw_table *index;
    size_t program_count;
} listing;

static bool holds(const listing *l, size_t row, const char *column, const char *text)
{
    return !strcmp(mw_table_text(l->index, row, column), text);
}

/* Cases in different folders reach one file by different paths. */
static const char *plain_path(const char *path, char whole[PATH_MAX])
{
    char here[PATH_MAX];
    return realpath(path, whole) && realpath(".", here) && mw_starts_with(whole, here)
               ? whole + strlen(here) + 1
               : path;
}

static bool add_kernel(listing *l, const mw_kernel_source *source, const char *entry, mw_error *error)
{
    char program[32] = "", whole[PATH_MAX];
    const char *file = plain_path(source->path, whole);
    for (size_t row = 0; row < mw_table_rows(l->index); row++) {
        if (!holds(l, row, "path", file) || !holds(l, row, "options", source->options))
            continue;
        if (holds(l, row, "entry", entry))
            return true;
        snprintf(program, sizeof program, "%s", mw_table_text(l->index, row, "program"));
    }
    if (!*program)
        snprintf(program, sizeof program, "%zu", l->program_count++);
    mw_table_add_row(l->index);
    mw_table_set_text(l->index, "program", program);
    mw_table_set_text(l->index, "set", l->set);
    mw_table_set_text(l->index, "path", file);
    mw_table_set_text(l->index, "options", source->options);
    mw_table_set_text(l->index, "entry", entry);
    char *path = mw_format(error, "%s/%s.cl", l->folder, program);
    const bool ok = path && mw_write_file(path, source->text, strlen(source->text), error);
    free(path);
    return ok;
}

/* With no entry, every kernel of the source. */
static bool add_source(listing *l, const mw_kernel_source *source, const char *entry, mw_error *error)
{
    if (entry)
        return add_kernel(l, source, entry, error);
    mw_signatures *signatures = mw_signatures_read(source, error);
    bool ok = signatures;
    for (size_t k = 0; ok && k < signatures->count; k++)
        ok = add_kernel(l, source, signatures->kernels[k].name, error);
    mw_signatures_free(signatures);
    return ok;
}

static bool add_case(listing *l, const char *path, mw_error *error)
{
    mw_case *c = mw_case_open(path, error);
    bool ok = c;
    for (size_t point = 0; ok && point < mw_case_point_count(c); point++) {
        mw_launch *launch = mw_case_launch(c, point, error);
        ok = launch &&
             (!mw_ends_with(launch->kernel_path, ".cl") ||
              add_source(l, &(mw_kernel_source){launch->source, launch->kernel_path, NULL, launch->options},
                         launch->entry, error));
        mw_launch_free(launch);
    }
    mw_case_free(c);
    return ok;
}

static bool add_input(listing *l, char *line, mw_error *error)
{
    l->set = strsep(&line, " ");
    const char *path = strsep(&line, " ");
    if (!path)
        return mw_fail(error, "the set %s is given no file", l->set);
    if (mw_ends_with(path, ".ini"))
        return add_case(l, path, error);
    char *text = mw_read_text(path, error);
    const bool ok =
        text && add_source(l, &(mw_kernel_source){text, path, NULL, line ? line : ""}, NULL, error);
    free(text);
    return ok;
}

int main(int argc, char **argv)
{
    mw_error error = {"usage: list_kernels FOLDER < INPUTS", true};
    listing l = {.folder = argv[argc - 1], .index = mw_table_new(&error)};
    bool ok = argc == 2 && l.index && mw_make_directory(l.folder, &error);
    for (char line[4096]; ok && fgets(line, sizeof line, stdin);)
        ok = add_input(&l, mw_trim(line), &error);
    ok = ok && mw_table_save_in(l.index, MW_FORMAT_CSV, l.folder, "index.csv", &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    mw_table_free(l.index);
    return !ok;
}
