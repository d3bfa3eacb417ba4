/* usage: record_outputs FOLDER CASE [NAME=VALUE...]
 * Launches the case's one point once on a device, for tests that compare the interpreter with it. Each buffer
 * that the launch changed is saved as FOLDER/CASE.BUFFER.bin, and gets a CSV row with its XXH3 digest. */
#include "base/alloc.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/table.h"
#include "case/case.h"
#include "measure/prepared.h"

#include <stdlib.h>

static mw_launch *launch_of(const char *input, char **settings, mw_error *error)
{
    mw_case *c = mw_case_open(input, error);
    bool ok = c != NULL;
    for (; ok && *settings; settings++) {
        char *value = *settings;
        const char *name = strsep(&value, "=");
        ok = value ? mw_case_set(c, name, value, error) : mw_fail(error, "'%s' is not NAME=VALUE", name);
    }
    ok = ok && (mw_case_point_count(c) == 1 ||
                mw_fail(error, "%s has several points; give each swept parameter one value", input));
    mw_launch *launch = ok ? mw_case_launch(c, 0, error) : NULL;
    mw_case_free(c);
    return launch;
}

static bool save(const mw_launch *launch, const mw_arg *arg, const void *bytes, const char *folder,
                 mw_table *table, mw_error *error)
{
    uint64_t digest = 0;
    mw_hash_bytes(&digest, bytes, arg->bytes);
    mw_table_add_row(table);
    mw_table_set_text(table, "case", launch->case_name);
    mw_table_set_text(table, "params", launch->label);
    mw_table_set_text(table, "buffer", arg->name);
    mw_table_set_number(table, "bytes", (double)arg->bytes);
    mw_table_set_text(table, "digest", mw_hash_digits(digest).text);
    char *path = mw_format(error, "%s/%s.%s.bin", folder, launch->case_name, arg->name);
    const bool ok = path && mw_write_file(path, bytes, arg->bytes, error);
    free(path);
    return ok;
}

static bool record(mw_device *device, const mw_launch *launch, const char *folder, mw_table *table,
                   mw_error *error)
{
    mw_prepared *prepared = mw_prepare(device, launch, error);
    bool ok = prepared && mw_prepared_run(prepared, NULL, error);
    for (const mw_arg *arg = launch->args; ok && arg < launch->args + launch->arg_count; arg++) {
        if (arg->kind != MW_ARG_BUFFER)
            continue;
        char *before = mw_alloc(arg->bytes, 1, error), *after = mw_alloc(arg->bytes, 1, error);
        ok = before && after && mw_contents_read(arg->contents, 0, arg->bytes, before, error) &&
             mw_prepared_read(prepared, arg->name, 0, arg->bytes, after, error) &&
             (memcmp(before, after, arg->bytes) == 0 || save(launch, arg, after, folder, table, error));
        free(before);
        free(after);
    }
    mw_prepared_free(prepared);
    return ok && (mw_table_rows(table) > 0 || mw_fail(error, "%s changed no buffer", launch->case_name));
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: record_outputs FOLDER CASE [NAME=VALUE...]\n", stderr);
        return 2;
    }
    mw_error error;
    mw_table *table = mw_table_new(&error);
    mw_launch *launch = table ? launch_of(argv[2], argv + 3, &error) : NULL;
    mw_device *device = launch ? mw_device_open(NULL, mw_language_of(launch->kernel_path), &error) : NULL;
    const bool ok = device && mw_make_directory(argv[1], &error) &&
                    record(device, launch, argv[1], table, &error) &&
                    mw_table_write(table, MW_FORMAT_CSV, stdout, &error);
    if (!ok)
        fprintf(stderr, "record_outputs: %s\n", error.message);
    mw_device_close(device);
    mw_launch_free(launch);
    mw_table_free(table);
    return !ok;
}
