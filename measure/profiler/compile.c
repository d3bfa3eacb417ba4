/* Compiles a point with NVRTC, which unlike nvcc can take unmarked functions as device code. */
#include "measure/profiler/translate.h"

#include "base/alloc.h"
#include "base/library.h"
#include "cuda/tools.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct nvrtc_program *program;

/* Each returns 0 for success. */
typedef struct {
    int (*create)(program *, const char *source, const char *name, int headers, const void *, const void *);
    int (*compile)(program, int option_count, const char *const *options);
    int (*log_bytes)(program, size_t *);
    int (*log)(program, char *);
    int (*ptx_bytes)(program, size_t *);
    int (*ptx)(program, char *);
    int (*destroy)(program *);
} nvrtc_api;

static bool load(nvrtc_api *api, mw_error *error)
{
    const char *path = mw_cuda_tool_path(MW_NVRTC, error);
    const mw_symbol imports[] = {
        {"nvrtcCreateProgram", (void *)&api->create},        {"nvrtcCompileProgram", (void *)&api->compile},
        {"nvrtcGetProgramLogSize", (void *)&api->log_bytes}, {"nvrtcGetProgramLog", (void *)&api->log},
        {"nvrtcGetPTXSize", (void *)&api->ptx_bytes},        {"nvrtcGetPTX", (void *)&api->ptx},
        {"nvrtcDestroyProgram", (void *)&api->destroy},      {0}};
    return path && mw_library_load((const char *[]){path, NULL}, false, imports, error);
}

static char *output_of(const nvrtc_api *api, program built, bool compiled, mw_error *error)
{
    size_t bytes = 0;
    (compiled ? api->ptx_bytes : api->log_bytes)(built, &bytes);
    char *output = mw_alloc(bytes + 1, 1, error);
    if (!output)
        return NULL;
    (compiled ? api->ptx : api->log)(built, output);
    if (compiled)
        return output;
    mw_error_set(error, false, "the kernel does not compile as CUDA:\n%s", output);
    free(output);
    return NULL;
}

char *mw_compile_as_cuda(const mw_launch *launch, unsigned sm_arch, mw_error *error)
{
    nvrtc_api api;
    program built;
    char *source = load(&api, error) ? mw_translate_to_cuda(launch, error) : NULL, *ptx = NULL;
    if (source && (api.create(&built, source, launch->kernel_path, 0, NULL, NULL) == 0 ||
                   mw_fail(error, "NVRTC cannot start"))) {
        char target[32];
        snprintf(target, sizeof target, "compute_%u", sm_arch);
        const char *options[] = {"-default-device",
                                 "-w",
                                 "-arch",
                                 target,
                                 "-I",
                                 launch->include_directory ? launch->include_directory : "."};
        ptx = output_of(&api, built, api.compile(built, MW_COUNT(options), options) == 0, error);
        api.destroy(&built);
    }
    free(source);
    return ptx;
}
