#include "trace/kernel/opencl/api.h"

#include "base/files.h"
#include "base/library.h"

#include <pthread.h>

mw_llvm_api mw_llvm;

static mw_error failure;

static void load(void)
{
#define ROW(name) {"LLVM" #name, &mw_llvm.name},
    static const mw_symbol functions[] = {MW_LLVM_FUNCTIONS(ROW){0}};
    /* Where it was at build time, or else wherever the loader finds that name. */
    const char *const names[] = {MEMWALL_LLVM_PATH, mw_file_name_of(MEMWALL_LLVM_PATH), NULL};
    mw_library_load(names, false, functions, &failure);
}

bool mw_llvm_load(mw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return !*failure.message || mw_fail(error,
                                        "cannot load LLVM: %s. Tracing a kernel needs LLVM %d (on Debian or "
                                        "Ubuntu: apt-get install clang-%d)",
                                        failure.message, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
}
