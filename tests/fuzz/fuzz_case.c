/* Case files, with their sweeps and expressions.
 * Seeds: kernels/[a-z]*.ini tests/data/cases/format-1.ini */
#include "base/alloc.h"
#include "case/case.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void use_launch(const mw_launch *launch)
{
    mw_error error;
    unsigned char out[1024];
    for (unsigned d = 0; d < 3; d++)
        fuzz_require(launch->global[d] % launch->local[d] == 0);
    for (size_t k = 0; k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        for (int scalar = MW_CHAR; scalar <= MW_DOUBLE; scalar++)
            mw_arg_store_value(launch, arg, 0, (mw_scalar)scalar, out, &error);
        if (!arg->contents)
            continue;
        const size_t bytes = arg->bytes < sizeof out ? arg->bytes : sizeof out;
        mw_contents_read(arg->contents, (arg->bytes - bytes) / 2, bytes, out, &error);
        free(mw_contents_opencl(arg->contents, &error));
    }
}

/* The case's folder does not exist, so only an absolute path could reach a real file. Division needs spaces
 * here. */
static bool may_hold_absolute_path(const char *text)
{
    for (const char *slash = strchr(text, '/'); slash; slash = strchr(slash + 1, '/'))
        if (slash[1] != ' ' && (slash == text || !strchr(".s", slash[-1])) /* the seeds' "../buffers/" */)
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char matrix[] = "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 .5\n";
    static const mw_case_file files[] = {{"scale.cl", "", 0},
                                         {"stream.cl", "", 0},
                                         {"random.cl", "", 0},
                                         {"search.cl", "", 0},
                                         {"strided.cl", "", 0},
                                         {"chase.cl", "", 0},
                                         {"a.bin", "12345678", 8},
                                         {"a.csv", "x,y\n1,2\n", 8},
                                         {"../buffers/small.mtx", matrix, sizeof matrix - 1}};
    mw_error error;
    char *text = fuzz_text(data, size);
    mw_case *c = text && !may_hold_absolute_path(text)
                     ? mw_case_parse_with_files(text, "absent/input.ini", files, MW_COUNT(files), &error)
                     : NULL;
    if (c) {
        mw_case_set(c, "n", "64..256 x2", &error);
        mw_launch *launch = mw_case_launch(c, size % mw_case_point_count(c), &error);
        if (launch)
            use_launch(launch);
        mw_launch_free(launch);
    }
    mw_case_free(c);
    free(text);
    return 0;
}
