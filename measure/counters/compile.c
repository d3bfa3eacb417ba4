/* Compiles a point with NVRTC, which unlike nvcc can take unmarked functions as device code. */
#include "measure/counters/launcher.h"

#include "base/alloc.h"
#include "base/files.h"

#include <stdlib.h>

typedef struct nvrtc_program *program;

/* Each returns 0 for success. */
typedef struct {
    int (*create)(program *, const char *source, const char *name, int headers, const void *, const void *);
    int (*compile)(program, int option_count, const char *const *options);
    int (*log_bytes)(program, size_t *);
    int (*log)(program, char *);
    int (*cubin_bytes)(program, size_t *);
    int (*cubin)(program, char *);
    int (*destroy)(program *);
} nvrtc_api;

static bool load(nvrtc_api *api, mw_error *error)
{
    static const char *const libraries[] = {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", NULL};
    const mw_symbol imports[] = {
        {"nvrtcCreateProgram", (void *)&api->create},        {"nvrtcCompileProgram", (void *)&api->compile},
        {"nvrtcGetProgramLogSize", (void *)&api->log_bytes}, {"nvrtcGetProgramLog", (void *)&api->log},
        {"nvrtcGetCUBINSize", (void *)&api->cubin_bytes},    {"nvrtcGetCUBIN", (void *)&api->cubin},
        {"nvrtcDestroyProgram", (void *)&api->destroy},      {0}};
    return (mw_library_load(libraries, false, imports, error) || mw_cuda_is_missing(error));
}

static bool save(const nvrtc_api *api, program built, bool compiled, const char *path, mw_error *error)
{
    size_t bytes = 0;
    (compiled ? api->cubin_bytes : api->log_bytes)(built, &bytes);
    char *output = mw_alloc(bytes + 1, 1, error);
    if (!output)
        return false;
    (compiled ? api->cubin : api->log)(built, output);
    const bool ok = compiled ? mw_write_file(path, output, bytes, error)
                             : mw_fail(error, "the kernel does not compile as CUDA:\n%s", output);
    free(output);
    return ok;
}

bool mw_cuda_compile(const mw_launch *launch, const char *architecture, const char *header_directory,
                     const char *cubin_path, mw_error *error)
{
    nvrtc_api api;
    if (!load(&api, error))
        return false;
    char *source = mw_cuda_source(launch, error);
    program built;
    bool ok = source && (api.create(&built, source, launch->kernel_path, 0, NULL, NULL) == 0 ||
                         mw_fail(error, "NVRTC cannot start"));
    if (ok) {
        const char *includes = launch->include_directory ? launch->include_directory : header_directory;
        const char *options[] = {"-default-device", "-w", "-arch", architecture, "-I",
                                 header_directory,  "-I", includes};
        ok = save(&api, built, api.compile(built, MW_COUNT(options), options) == 0, cubin_path, error);
        api.destroy(&built);
    }
    free(source);
    return ok;
}
