/* The CUDA toolkit brings an OpenCL loader that ignores layers, and puts it ahead of the system's. */
#include "measure/capture/parent.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/names.h"
#include "base/text.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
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

/* As loaders read them: in the folder's own order. */
static glob_t icd_files(const char *folder)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*.icd", folder);
    glob_t files = {0};
    glob(pattern, GLOB_NOSORT, NULL, &files);
    return files;
}

/* One library may go by several names, and ocl-icd would list its platforms for each. */
static bool add_driver(mw_names *drivers, const char *name, mw_error *error)
{
    const void *library = dlopen(name, RTLD_LAZY);
    for (size_t k = 0; library && k < drivers->count; k++)
        if (dlopen(drivers->names[k], RTLD_LAZY) == library)
            return true;
    return mw_names_add(drivers, name, NULL, error);
}

/* ocl-icd does not know OCL_ICD_FILENAMES, by which containers name NVIDIA's driver. */
static bool find_drivers(mw_names *drivers, mw_error *error)
{
    const char *names = getenv("OCL_ICD_FILENAMES"), *vendors = getenv("OCL_ICD_VENDORS");
    char *list = mw_format(error, "%s", names ? names : "");
    bool ok = list != NULL;
    for (char *rest = list, *name; ok && (name = strsep(&rest, ":"));)
        ok = !*name || add_driver(drivers, name, error);
    free(list);
    glob_t files = icd_files(vendors && *vendors ? vendors : "/etc/OpenCL/vendors");
    for (size_t k = 0; ok && k < files.gl_pathc; k++) {
        mw_error unreadable;
        char *name = mw_read_text(files.gl_pathv[k], &unreadable);
        ok = !name || add_driver(drivers, mw_trim(name), error);
        free(name);
    }
    globfree(&files);
    return ok;
}

/* A folder's order is its file system's secret, so the files are made first and filled afterwards. */
bool mw_list_drivers_in(const char *folder, mw_error *error)
{
    mw_names drivers = {0};
    bool ok = find_drivers(&drivers, error) && mw_make_directory(folder, error);
    for (size_t k = 0; ok && k < drivers.count; k++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%zu.icd", folder, k);
        ok = mw_write_file(path, "", 0, error);
    }
    glob_t files = icd_files(folder);
    for (size_t k = 0; ok && k < files.gl_pathc && k < drivers.count; k++) {
        FILE *file = fopen(files.gl_pathv[k], "w");
        ok = file && fprintf(file, "%s\n", drivers.names[k]) > 0;
        ok = (file && fclose(file) == 0 && ok) || mw_fail(error, "cannot write %s", files.gl_pathv[k]);
    }
    globfree(&files);
    mw_names_free(&drivers);
    return ok;
}
