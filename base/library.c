#include "base/library.h"

#include <dlfcn.h>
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
