/* Runs nvcc in a temporary folder, with the source on its standard input. */
#include "base/alloc.h"
#include "base/document.h"
#include "base/files.h"
#include "base/process.h"
#include "base/temporary.h"
#include "case/include_key.h"
#include "cuda/compiler.h"
#include "cuda/dependencies.h"
#include "cuda/tools.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_SECONDS = 600 }; /* nvcc itself idles while its parts work */

static size_t architectures(unsigned found[MW_MAX_ARCHITECTURES], mw_error *error)
{
    mw_process nvcc = {.argv = (const char *[]){mw_cuda_tool_path(MW_NVCC, error), "--list-gpu-arch", NULL},
                       .patience_seconds = PATIENCE_SECONDS};
    char *list = nvcc.argv[0] ? mw_process_run(&nvcc, error) : NULL;
    size_t count = 0;
    for (char *at = list; at && count < MW_MAX_ARCHITECTURES && (at = strchr(at, '_'));)
        found[count++] = (unsigned)strtoul(at + 1, &at, 10);
    if (nvcc.argv[0] && count == 0)
        (void)mw_fail(error, "%s does not work. Install CUDA 11.2 or later, or cuda-nvcc from conda-forge",
                      nvcc.argv[0]);
    free(list);
    return count;
}

static void put_folder(FILE *out, const char *option, const char *folder)
{
    fprintf(out, "%s ", option);
    for (; *folder; folder++)
        fprintf(out, "\\%c", *folder);
    fputc('\n', out);
}

/* The host's preprocessor reads this file itself, so the folders' names meet no shell. */
static bool write_folders(const mw_cuda_job *job, const char *temporary, mw_error *error)
{
    mw_document list;
    if (!mw_document_open(&list, error))
        return false;
    fputs("-w -MD -MF headers\n", list.out);
    for (size_t k = 0; k < job->options->folders.count; k++)
        put_folder(list.out, "-I", job->options->folders.names[k]);
    if (job->own_folder) {
        put_folder(list.out, "-iquote", job->own_folder);
        put_folder(list.out, "-idirafter", job->own_folder);
    }
    return mw_document_save(&list, temporary, "folders", error);
}

static bool run(const mw_cuda_job *job, const char *temporary, const char *input, mw_error *error)
{
    const char *const fixed[] = {mw_cuda_tool_path(MW_NVCC, error),
                                 "-ptx",
                                 job->architecture,
                                 job->is_debug ? "-G" : "-lineinfo",
                                 "-w",
                                 "-allow-unsupported-compiler",
                                 "-Xcompiler=@folders",
                                 "-o=kernel.ptx",
                                 "-x=cu",
                                 "/dev/stdin"};
    const mw_names *flags = &job->options->flags;
    const char **words = mw_alloc(MW_COUNT(fixed) + flags->count + 1, sizeof *words, error);
    if (!words)
        return false;
    for (size_t k = 0; k < MW_COUNT(fixed) + flags->count; k++)
        words[k] = k < MW_COUNT(fixed) ? fixed[k] : flags->names[k - MW_COUNT(fixed)];
    mw_process nvcc = {
        .argv = words, .directory = temporary, .input = input, .patience_seconds = PATIENCE_SECONDS};
    char *output = mw_process_run(&nvcc, error);
    const bool ok = output != NULL;
    if (!ok && nvcc.end == MW_EXITED && *nvcc.messages.message)
        *error = nvcc.messages;
    free(output);
    free(words);
    return ok;
}

static bool add_host_folders(mw_names *folders, mw_error *error)
{
    return mw_add_search_path(folders, "CPATH", error) &&
           mw_add_search_path(folders, "CPLUS_INCLUDE_PATH", error);
}

/* The key leaves out the toolkit's and the host's headers, which are hundreds. */
static void watch_headers(const mw_cuda_job *job, const char *temporary, mw_product *ptx)
{
    mw_error ignored;
    mw_names folders = {0};
    char *path = mw_format(&ignored, "%s/headers", temporary);
    char *rule = path ? mw_read_file(path, NULL, &ignored) : NULL;
    ptx->is_fleeting = !rule || !mw_cuda_job_folders(job, &folders, &ignored) ||
                       !add_host_folders(&folders, &ignored) ||
                       !mw_names_add(&folders, "/usr/local/include", NULL, &ignored) ||
                       !mw_watch_dependencies(rule, &folders, &ptx->watched, &ignored);
    mw_names_free(&folders);
    free(rule);
    free(path);
}

static char *compile(const mw_cuda_job *job, mw_error *error)
{
    /* Taking a kernel's address instantiates it. The code that runs gets no marker, since a kernel whose
     * address the device holds may compile differently. */
    char *input =
        !job->entry ? mw_format(error, "%s", job->text)
        : job->is_debug
            ? mw_format(error, "%s__device__ void *" MW_ENTRY_MARKER "(void *)%s;\n", job->text, job->entry)
            : mw_format(error, "%svoid *memwall_launch() { return (void *)%s; }\n", job->text, job->entry);
    char *temporary = input ? mw_temporary_folder(error) : NULL;
    char *path = temporary ? mw_format(error, "%s/kernel.ptx", temporary) : NULL;
    char *ptx = path && write_folders(job, temporary, error) && run(job, temporary, input, error)
                    ? mw_read_file(path, NULL, error)
                    : NULL;
    if (ptx && job->for_cache)
        watch_headers(job, temporary, job->for_cache);
    free(path);
    mw_temporary_folder_remove(temporary);
    free(input);
    return ptx;
}

static void describe(mw_cache_key *key, mw_names *folders)
{
    static const char *const parts[] = {"nvcc.profile", "gcc", "../nvvm/bin/cicc", "../nvvm/libdevice"};
    static const char *const variables[] = {
        "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "INCLUDES",
        "SYSTEM_INCLUDES",    "CUDAFE_FLAGS",      "CPATH",      "CPLUS_INCLUDE_PATH",
        "GCC_EXEC_PREFIX",    "COMPILER_PATH",     NULL};
    mw_error ignored;
    char nvcc[PATH_MAX], part[PATH_MAX + 32];
    const char *found = mw_cuda_tool_path(MW_NVCC, &ignored);
    key->is_unsure |= !found || !realpath(found, nvcc) || !add_host_folders(folders, &ignored);
    for (size_t k = 0; k < MW_COUNT(parts) && !key->is_unsure; k++) {
        snprintf(part, sizeof part, "%.*s%s", (int)(mw_file_name_of(nvcc) - nvcc), nvcc, parts[k]);
        mw_key_file(key, part);
    }
    mw_key_cuda_tool(key, MW_NVCC);
    mw_key_program(key, "gcc");
    mw_key_environment(key, variables);
}

const mw_cuda_compiler mw_nvcc = {architectures, compile, describe};
