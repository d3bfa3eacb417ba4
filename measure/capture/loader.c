/* The CUDA toolkit brings an OpenCL loader that ignores layers, and puts it ahead of the system's. */
#include "measure/capture/parent.h"

#include "base/files.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static bool takes_layers(const char *loader)
{
    static const char sign[] = "OPENCL_LAYERS";
    mw_error ignored;
    size_t bytes;
    char *code = mw_read_file(loader, &bytes, &ignored);
    const bool found = code && memmem(code, bytes, sign, strlen(sign));
    free(code);
    return found;
}

char *mw_loader_that_ignores_layers(void)
{
    void *loader = dlopen(MW_OPENCL_LOADER, RTLD_LAZY);
    if (!loader)
        return NULL;
    struct link_map *file;
    char *path = dlinfo(loader, RTLD_DI_LINKMAP, &file) == 0 && !takes_layers(file->l_name)
                     ? strdup(file->l_name)
                     : NULL;
    dlclose(loader);
    return path;
}

char *mw_loader_that_takes_layers(void)
{
    static const char pattern[] =
        "{/usr/lib/" MEMWALL_MULTIARCH ",/usr/lib64,/usr/local/lib}/" MW_OPENCL_LOADER;
    glob_t matches = {0};
    char *path = NULL;
    glob(pattern, GLOB_BRACE, NULL, &matches);
    for (size_t k = 0; !path && k < matches.gl_pathc; k++)
        path = takes_layers(matches.gl_pathv[k]) ? strdup(matches.gl_pathv[k]) : NULL;
    globfree(&matches);
    return path;
}
