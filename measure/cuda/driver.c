#include "measure/cuda/driver.h"

#include "base/library.h"

mw_cu_api mw_cu;

bool mw_cu_load(mw_error *error)
{
#define ROW(name, parameters) {"cu" #name, &mw_cu.name},
    static const mw_symbol functions[] = {MW_CU_FUNCTIONS(ROW){0}};
    static mw_library library = {.symbols = functions};
    return (mw_library_load_once(&library, (const char *[]){"libcuda.so.1", NULL}, error) &&
            mw_cu_ok(mw_cu.Init(0), "start its driver", error)) ||
           mw_fail(error,
                   "there is no CUDA device (%s). Measuring a .cu or .ptx kernel needs an NVIDIA GPU and its "
                   "driver, version 470 or later",
                   error->message);
}

bool mw_cu_ok(int status, const char *action, mw_error *error)
{
    if (status == CU_OK)
        return true;
    const char *name = NULL, *text = NULL;
    mw_cu.GetErrorName(status, &name);
    mw_cu.GetErrorString(status, &text);
    return name && text ? mw_fail(error, "cannot %s: %s (%s)", action, text, name)
                        : mw_fail(error, "cannot %s: CUDA's error %d", action, status);
}
