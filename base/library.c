#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

bool mw_library_load(const char *const *names, bool is_public, const mw_symbol *symbols, mw_error *error)
{
    void *library = NULL;
    for (; !library && *names; names++)
        library = dlopen(*names, RTLD_LAZY | (is_public ? RTLD_GLOBAL : RTLD_LOCAL));
    for (; symbols->name; symbols++) {
        const void *address = library ? dlsym(is_public ? RTLD_DEFAULT : library, symbols->name) : NULL;
        if (!address)
            return mw_fail(error, "%s", dlerror());
        memcpy(symbols->pointer, &address, sizeof address);
    }
    return true;
}

bool mw_library_load_once(mw_library *library, const char *const *names, mw_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!library->was_tried)
        mw_library_load(names, library->is_public, library->symbols, &library->failure);
    library->was_tried = true;
    pthread_mutex_unlock(&lock);
    return !*library->failure.message || mw_fail(error, "%s", library->failure.message);
}
