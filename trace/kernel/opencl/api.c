#include "trace/kernel/opencl/api.h"

#include "base/files.h"
#include "base/library.h"

mw_llvm_api mw_llvm;

bool mw_llvm_load(mw_error *error)
{
#define ROW(name) {"LLVM" #name, &mw_llvm.name},
    static const mw_symbol functions[] = {MW_LLVM_FUNCTIONS(ROW){0}};
    static mw_library library = {.symbols = functions};
    /* Where it was at build time, or else wherever the loader finds that name. */
    const char *const names[] = {MEMWALL_LLVM_PATH, mw_file_name_of(MEMWALL_LLVM_PATH), NULL};
    return mw_library_load_once(&library, names, error) ||
           mw_fail(error,
                   "cannot load LLVM: %s. Tracing a kernel needs LLVM %d (on Debian or Ubuntu: apt-get "
                   "install clang-%d)",
                   error->message, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
}
