/* Compiles with the NVRTC library, which needs no host compiler and takes no host code. */
#include "base/alloc.h"
#include "base/files.h"
#include "base/library.h"
#include "cuda/compiler.h"
#include "cuda/tools.h"

#include <stdlib.h>
#include <string.h>

typedef struct nvrtc_program *program;

/* Each returns 0 for success. */
static struct {
    int (*count_architectures)(int *count);
    int (*list_architectures)(int *list);
    int (*create)(program *, const char *text, const char *name, int header_count, const char *const *headers,
                  const char *const *header_names);
    int (*instantiate)(program, const char *expression);
    int (*compile)(program, int option_count, const char *const *options);
    int (*symbol)(program, const char *expression, const char **symbol);
    int (*log_bytes)(program, size_t *bytes);
    int (*log)(program, char *out);
    int (*ptx_bytes)(program, size_t *bytes);
    int (*ptx)(program, char *out);
    int (*destroy)(program *);
} nvrtc;

static bool load(mw_error *error)
{
    static const mw_symbol functions[] = {{"nvrtcGetNumSupportedArchs", (void *)&nvrtc.count_architectures},
                                          {"nvrtcGetSupportedArchs", (void *)&nvrtc.list_architectures},
                                          {"nvrtcCreateProgram", (void *)&nvrtc.create},
                                          {"nvrtcAddNameExpression", (void *)&nvrtc.instantiate},
                                          {"nvrtcCompileProgram", (void *)&nvrtc.compile},
                                          {"nvrtcGetLoweredName", (void *)&nvrtc.symbol},
                                          {"nvrtcGetProgramLogSize", (void *)&nvrtc.log_bytes},
                                          {"nvrtcGetProgramLog", (void *)&nvrtc.log},
                                          {"nvrtcGetPTXSize", (void *)&nvrtc.ptx_bytes},
                                          {"nvrtcGetPTX", (void *)&nvrtc.ptx},
                                          {"nvrtcDestroyProgram", (void *)&nvrtc.destroy},
                                          {0}};
    static mw_library library = {.symbols = functions};
    const char *path = mw_cuda_tool_path(MW_NVRTC, error);
    return path && mw_library_load_once(&library, (const char *[]){path, NULL}, error);
}

static size_t architectures(unsigned found[MW_MAX_ARCHITECTURES], mw_error *error)
{
    int count = 0;
    if (!load(error))
        return 0;
    if (nvrtc.count_architectures(&count) || count > MW_MAX_ARCHITECTURES ||
        nvrtc.list_architectures((int *)found))
        return mw_fail(error, "NVRTC lists no architectures");
    return (size_t)count;
}

static bool add_folder(mw_names *words, const char *option, const char *folder, size_t length,
                       const char *below, mw_error *error)
{
    char *word = mw_format(error, "%s%.*s%s", option, (int)length, folder, below);
    const bool ok = word && mw_names_add(words, word, NULL, error);
    free(word);
    return ok;
}

static bool add_toolkit_folders(mw_names *list, const char *option, mw_error *error)
{
    static const char *const toolkit[] = {"../include",
                                          "../include/cccl",
                                          "../targets/x86_64-linux/include",
                                          "../targets/x86_64-linux/include/cccl",
                                          "../targets/sbsa-linux/include",
                                          "../targets/sbsa-linux/include/cccl"};
    const char *library = mw_cuda_tool_path(MW_NVRTC, error);
    bool ok = library;
    for (size_t k = 0; ok && k < MW_COUNT(toolkit); k++)
        ok = add_folder(list, option, library, (size_t)(mw_file_name_of(library) - library), toolkit[k],
                        error);
    return ok;
}

static bool list_options(const mw_cuda_job *job, mw_names *words, mw_error *error)
{
    const char *const fixed[] = {job->architecture, job->is_debug ? "-G" : "-lineinfo", "-w",
                                 "-default-device"};
    const mw_names *flags = &job->options->flags, *folders = &job->options->folders;
    bool ok =
        !job->own_folder || add_folder(words, "-I", job->own_folder, strlen(job->own_folder), "", error);
    for (size_t k = 0; ok && k < MW_COUNT(fixed); k++)
        ok = mw_names_add(words, fixed[k], NULL, error);
    for (size_t k = 0; ok && k < flags->count;
         k++) /* where all code is the device's, these two mean nothing */
        ok = strstr(flags->names[k], "constexpr") || strstr(flags->names[k], "lambda") ||
             mw_names_add(words, flags->names[k], NULL, error);
    for (size_t k = 0; ok && k < folders->count; k++)
        ok = add_folder(words, "-I", folders->names[k], strlen(folders->names[k]), "", error);
    return ok && add_toolkit_folders(words, "-I", error);
}

static char *result_of(program p, const char *entry, bool is_compiled, mw_error *error)
{
    size_t bytes = 0;
    (is_compiled ? nvrtc.ptx_bytes : nvrtc.log_bytes)(p, &bytes);
    char *text = mw_alloc(bytes + 1, 1, error);
    if (!text)
        return NULL;
    (is_compiled ? nvrtc.ptx : nvrtc.log)(p, text);
    const char *symbol = "";
    if (is_compiled && entry)
        nvrtc.symbol(p, entry, &symbol);
    char *ptx = is_compiled ? mw_format(error, "%s//" MW_ENTRY_MARKER "%s;\n", text, symbol)
                            : mw_fail_null(error, "%.3000s", text);
    free(text);
    return ptx;
}

static char *compile(const mw_cuda_job *job, mw_error *error)
{
    /* Kernels include these from habit. NVRTC has none of the host's headers, but has their functions built
     * in. */
    static const char integers[] =
        "typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t, "
        "intptr_t;\n"
        "typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t;\n"
        "typedef unsigned long uint64_t, uintptr_t;\n";
    static const char *const names[] = {"stdint.h", "cstdint",  "stdio.h",       "cstdio",   "math.h",
                                        "cmath",    "assert.h", "cassert",       "stddef.h", "cstddef",
                                        "stdlib.h", "cstdlib",  "cuda_runtime.h"};
    const char *headers[MW_COUNT(names)];
    for (size_t k = 0; k < MW_COUNT(names); k++)
        headers[k] = strstr(names[k], "stdint") ? integers : "";

    mw_names words = {0};
    program p = NULL;
    char *ptx = NULL;
    if (list_options(job, &words, error) &&
        (!nvrtc.create(&p, job->text, "kernel.cu", MW_COUNT(names), headers, names) ||
         mw_fail(error, "NVRTC cannot start"))) {
        ptx = result_of(p, job->entry,
                        !(job->entry && nvrtc.instantiate(p, job->entry)) &&
                            !nvrtc.compile(p, (int)words.count, (const char *const *)words.names),
                        error);
        nvrtc.destroy(&p);
    }
    mw_names_free(&words);
    return ptx;
}

/* It does not say which headers it read, so the toolkit's are treated as the user's are. It also looks beside
 * the program's name, which is in the working directory. */
static void describe(mw_cache_key *key, mw_names *folders)
{
    mw_error ignored;
    mw_key_cuda_tool(key, MW_NVRTC);
    key->is_unsure |=
        !add_toolkit_folders(folders, "", &ignored) || !mw_names_add(folders, ".", NULL, &ignored);
}

const mw_cuda_compiler mw_nvrtc = {architectures, compile, describe};
