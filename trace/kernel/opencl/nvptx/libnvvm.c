#include "trace/kernel/opencl/nvptx/libnvvm.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/library.h"
#include "base/text.h"
#include "cuda/tools.h"

#include <stdlib.h>
#include <string.h>

typedef struct nvvm_program *program;

/* Each returns 0 for success. */
static struct {
    int (*IRVersion)(int *, int *, int *, int *);
    int (*CreateProgram)(program *), (*DestroyProgram)(program *);
    int (*AddModuleToProgram)(program, const char *, size_t, const char *);
    int (*LazyAddModuleToProgram)(program, const char *, size_t, const char *);
    int (*CompileProgram)(program, int, const char **);
    int (*GetCompiledResultSize)(program, size_t *), (*GetCompiledResult)(program, char *);
    int (*GetProgramLogSize)(program, size_t *), (*GetProgramLog)(program, char *);
} nvvm;

bool mw_nvvm_load(int versions[4], mw_error *error)
{
    /* clang-format off */
#define ROW(name) {"nvvm" #name, &nvvm.name}
    static const mw_symbol functions[] = {
        ROW(IRVersion), ROW(CreateProgram), ROW(DestroyProgram), ROW(AddModuleToProgram),
        ROW(LazyAddModuleToProgram), ROW(CompileProgram), ROW(GetCompiledResultSize), ROW(GetCompiledResult),
        ROW(GetProgramLogSize), ROW(GetProgramLog), {0}};
    /* clang-format on */
    static mw_library library = {.symbols = functions};
    const char *const names[] = {mw_cuda_tool_path(MW_NVVM, error), NULL};
    if (!names[0] || !mw_library_load_once(&library, names, error))
        return false;
    nvvm.IRVersion(&versions[0], &versions[1], &versions[2], &versions[3]);
    return true;
}

static char *take_text(program p, int (*measure)(program, size_t *), int (*copy)(program, char *),
                       mw_error *error)
{
    size_t bytes = 0;
    measure(p, &bytes);
    char *text = mw_alloc(bytes + 1, 1, error);
    if (text)
        copy(p, text);
    return text;
}

char *mw_nvvm_compile(const char *kernel, const char *library, const char **options, int option_count,
                      mw_error *error)
{
    size_t bytes;
    const char *path = mw_cuda_tool_path(MW_LIBDEVICE, error);
    char *libdevice = path ? mw_read_file(path, &bytes, error) : NULL, *ptx = NULL;
    if (!libdevice)
        return NULL;
    program p = NULL;
    if (nvvm.CreateProgram(&p) || nvvm.AddModuleToProgram(p, kernel, strlen(kernel), "kernel") ||
        nvvm.AddModuleToProgram(p, library, strlen(library), "library") ||
        nvvm.LazyAddModuleToProgram(p, libdevice, bytes, "libdevice") ||
        nvvm.CompileProgram(p, option_count, options)) {
        char *log = take_text(p, nvvm.GetProgramLogSize, nvvm.GetProgramLog, error);
        if (log)
            mw_error_set(error, false, "libnvvm cannot compile the kernel: %s", mw_trim(log));
        free(log);
    } else {
        ptx = take_text(p, nvvm.GetCompiledResultSize, nvvm.GetCompiledResult, error);
    }
    nvvm.DestroyProgram(&p);
    free(libdevice);
    return ptx;
}
