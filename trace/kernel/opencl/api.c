#include "trace/kernel/opencl/api.h"

#include "base/files.h"
#include "base/library.h"

#include <pthread.h>

mw_llvm_api mw_llvm;

static mw_cache_key as_found;

static void find(void)
{
    mw_key_file(&as_found, MEMWALL_LLVM_PATH);
    as_found.is_unsure = !mw_path_exists(MEMWALL_LLVM_PATH);
}

/* It stays loaded, so the file that was first found may be the one at work. */
void mw_key_llvm(mw_cache_key *key)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find);
    mw_key_merge(key, &as_found);
}

bool mw_llvm_load(mw_error *error)
{
#define ROW(name) {"LLVM" #name, &mw_llvm.name},
    static const mw_symbol functions[] = {MW_LLVM_FUNCTIONS(ROW){0}};
    static mw_library library = {.symbols = functions};
    mw_key_llvm(&(mw_cache_key){0});
    /* Where it was at build time, or else wherever the loader finds that name. */
    const char *const names[] = {MEMWALL_LLVM_PATH, mw_file_name_of(MEMWALL_LLVM_PATH), NULL};
    return mw_library_load_once(&library, names, error) ||
           mw_fail(error,
                   "cannot load LLVM: %s. Tracing a kernel needs LLVM %d (on Debian or Ubuntu: apt-get "
                   "install clang-%d)",
                   error->message, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
}
