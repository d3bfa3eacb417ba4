#include "base/library.h"
#include "measure/opencl/opencl.h"

mw_cl_api mw_cl;

bool mw_cl_load(mw_error *error)
{
#define ROW(name) {"cl" #name, &mw_cl.name},
    static const mw_symbol functions[] = {MW_CL_FUNCTIONS(ROW){0}};
    static mw_library library = {.symbols = functions, .is_public = true};
    return mw_library_load_once(&library, (const char *[]){"libOpenCL.so.1", NULL}, error) ||
           mw_fail(error,
                   "cannot load OpenCL: %s. Measuring needs its ICD loader (on Debian or Ubuntu: apt-get "
                   "install ocl-icd-libopencl1)",
                   error->message);
}
