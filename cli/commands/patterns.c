/* memwall patterns: lists the built-in cases, or shows one. */
#include "base/embedded.h"
#include "case/case.h"
#include "cli/command.h"

#include <string.h>

static const mw_option case_option = {"case", 0, NULL, "with a name, print only the case file"};
static const mw_option kernel_option = {"kernel", 0, NULL, "with a name, print only the kernel"};

static bool add_patterns(mw_table *table, bool in_subfolders, mw_error *error)
{
    for (const mw_embedded_file *file = mw_embedded_files; file->path; file++) {
        char name[128];
        if (!mw_case_built_in_name(file->path, name, sizeof name) ||
            (strchr(name, '/') != NULL) != in_subfolders)
            continue;
        mw_case *c = mw_case_open_built_in(name, error);
        if (!c)
            return false;
        mw_table_add_row(table);
        mw_table_set_text(table, "name", name);
        mw_table_set_number(table, "points", (double)mw_case_point_count(c));
        mw_table_set_text(table, "description", mw_case_description(c));
        mw_case_free(c);
    }
    return true;
}

static bool print_files(const mw_arguments *arguments, const mw_case *c, const mw_launch *launch,
                        mw_error *error)
{
    const bool only_case = mw_argument(arguments, &case_option),
               only_kernel = mw_argument(arguments, &kernel_option);

    if (only_case != only_kernel) {
        fputs(only_case ? mw_case_text(c) : launch->source, stdout);
    } else if (arguments->format == MW_FORMAT_TABLE) {
        printf("==> %s <==\n%s\n==> %s <==\n%s", launch->case_path, mw_case_text(c), launch->kernel_path,
               launch->source);
    } else {
        mw_table *table = arguments->table;
        mw_table_add_row(table);
        mw_table_set_text(table, "name", arguments->inputs[0]);
        mw_table_set_text(table, "case", mw_case_text(c));
        mw_table_set_text(table, "kernel", launch->source);
        return mw_print_table(arguments, error);
    }
    return true;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    if (arguments->input_count == 0 &&
        (mw_argument(arguments, &case_option) || mw_argument(arguments, &kernel_option)))
        return mw_fail_usage(error, "--case and --kernel need a pattern's name");
    if (arguments->input_count == 0)
        return add_patterns(arguments->table, false, error) && add_patterns(arguments->table, true, error) &&
               mw_print_table(arguments, error);
    mw_case *c = mw_case_open_built_in(arguments->inputs[0], error);
    mw_launch *launch = c ? mw_case_launch(c, 0, error) : NULL;
    const bool ok = launch && print_files(arguments, c, launch, error);
    mw_launch_free(launch);
    mw_case_free(c);
    return ok;
}

MW_COMMAND(patterns, "[NAME]", 0, 1, "list the built-in cases, or print one with its kernel", &case_option,
           &kernel_option, &mw_option_format);
