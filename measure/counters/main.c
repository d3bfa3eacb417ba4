/* memwall-cuda: the two steps of experiments/counters/run.sh. They are apart because the profiler runs the
 * second once for each pass. */
#include "measure/counters/launcher.h"

#include "base/alloc.h"
#include "base/parallel.h"
#include "case/case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: memwall-cuda compile|run WORK_DIR sm_NN HEADER_DIR (CASE [--set NAME=VALUES]...)...";

typedef struct {
    const char *work_directory, *architecture, *header_directory;
    mw_launch **launches;
    size_t count, capacity;
} job;

static bool add_points(job *work, const mw_case *c, mw_error *error)
{
    for (size_t point = 0; point < mw_case_point_count(c); point++) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
        if (!mw_grow(work->launches, work->capacity, work->count, error))
            return false;
        work->launches[work->count] = mw_case_launch(c, point, error);
        if (!work->launches[work->count++])
            return false;
    }
    return true;
}

/* Each --set belongs to the case before it. `words` ends with NULL. */
static bool add_cases(job *work, char **words, mw_error *error)
{
    bool ok = true;
    while (ok && *words) {
        mw_case *c = mw_case_open(*words++, error);
        for (ok = c != NULL; ok && *words && strcmp(*words, "--set") == 0; words += 2) {
            const int name_length = words[1] ? (int)strcspn(words[1], "=") : 0;
            if (!words[1] || !words[1][name_length]) {
                mw_case_free(c);
                return mw_fail(error, "--set takes NAME=VALUES");
            }
            char *name = mw_format(error, "%.*s", name_length, words[1]);
            ok = name && mw_case_set(c, name, words[1] + name_length + 1, error);
            free(name);
        }
        ok = ok && add_points(work, c, error);
        mw_case_free(c);
    }
    return ok;
}

static bool do_point(const job *work, size_t index, bool compiling, mw_error *error)
{
    const mw_launch *launch = work->launches[index];
    char *path = mw_format(error, "%s/%zu.cubin", work->work_directory, index);
    const bool ok =
        path && (compiling ? mw_cuda_compile(launch, work->architecture, work->header_directory, path, error)
                           : mw_cuda_run(launch, path, error));
    if (!ok)
        mw_error_locate(error, launch->case_name, 0);
    free(path);
    return ok;
}

static bool compile_point(void *work, size_t index, mw_error *error)
{
    return do_point(work, index, true, error);
}

int main(int argc, char **argv)
{
    if (argc < 6 || (strcmp(argv[1], "compile") != 0 && strcmp(argv[1], "run") != 0)) {
        fprintf(stderr, "%s\n", usage);
        return 2;
    }
    const bool compiling = strcmp(argv[1], "compile") == 0;
    job work = {.work_directory = argv[2], .architecture = argv[3], .header_directory = argv[4]};
    mw_error error = {0};
    bool ok = add_cases(&work, argv + 5, &error) &&
              (!compiling || mw_parallel_for(work.count, 0, compile_point, &work, &error));
    for (size_t k = 0; k < work.count; k++) {
        if (ok && compiling)
            printf("%s,%s\n", work.launches[k]->case_name, work.launches[k]->label);
        else if (ok)
            ok = do_point(&work, k, false, &error);
        mw_launch_free(work.launches[k]);
    }
    free((void *)work.launches);
    if (!ok)
        fprintf(stderr, "memwall-cuda: %s\n", error.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
