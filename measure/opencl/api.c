#include "base/library.h"
#include "measure/opencl/opencl.h"

#include <pthread.h>

mw_cl_api mw_cl;

static mw_error failure;

static void load(void)
{
#define ROW(name) {"cl" #name, &mw_cl.name},
    static const mw_symbol functions[] = {MW_CL_FUNCTIONS(ROW){0}};
    mw_library_load((const char *[]){"libOpenCL.so.1", NULL}, true, functions, &failure);
}

bool mw_cl_load(mw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return !*failure.message || mw_fail(error,
                                        "cannot load OpenCL: %s. Measuring needs its ICD loader (on Debian "
                                        "or Ubuntu: apt-get install ocl-icd-libopencl1)",
                                        failure.message);
}
