#include "cuda/compile.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/once.h"
#include "case/include_key.h"
#include "cuda/compiler.h"
#include "cuda/diagnostics.h"
#include "cuda/names.h"
#include "cuda/tools.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_ARCH = 90 }; /* for a device that is not NVIDIA's */

typedef struct {
    const mw_cuda_compiler *compiler;
    unsigned architectures[MW_MAX_ARCHITECTURES];
    size_t count;
} installation;

static void *survey(const void *compiler, mw_error *error)
{
    installation *found = mw_alloc(1, sizeof *found, error);
    if (found && (found->compiler = compiler) &&
        (found->count = found->compiler->architectures(found->architectures, error)))
        return found;
    free(found);
    return NULL;
}

static const installation *installed(const mw_cuda_compiler *compiler, mw_error *error)
{
    static mw_once_table installations;
    return mw_once(&installations, (uintptr_t)compiler, survey, compiler, error);
}

/* The newest that the device can run, or failing that the oldest. */
static unsigned nearest_arch(const installation *in, unsigned wanted)
{
    unsigned below = 0, oldest = UINT_MAX;
    for (size_t k = 0; k < in->count; k++) {
        const unsigned arch = in->architectures[k];
        below = arch <= wanted && arch > below ? arch : below;
        oldest = arch < oldest ? arch : oldest;
    }
    return below ? below : oldest;
}

typedef struct {
    const mw_cuda_compiler *compiler;
    mw_cuda_job job;
    unsigned sm_arch;
} request;

static bool make_ptx(void *context, mw_product *ptx, mw_error *error)
{
    const request *wanted = context;
    const installation *in = installed(wanted->compiler, error);
    if (!in)
        return false;
    char flag[32];
    mw_cuda_job job = wanted->job;
    const unsigned sm_arch = wanted->sm_arch, arch = nearest_arch(in, sm_arch ? sm_arch : USUAL_ARCH);
    snprintf(flag, sizeof flag, "-arch=compute_%u%s", arch, arch == job.options->specific_arch ? "a" : "");
    job.architecture = flag;
    job.for_cache = ptx;
    /* A device that the compiler has dropped still takes its own branches. */
    char *older = NULL;
    if (sm_arch && sm_arch < arch &&
        !(job.text = older =
              mw_format(error, "#undef __CUDA_ARCH__\n#define __CUDA_ARCH__ %u0\n%s", sm_arch, job.text)))
        return false;
    const bool ok = mw_product_take_text(ptx, in->compiler->compile(&job, error));
    free(older);
    return ok;
}

bool mw_cuda_job_folders(const mw_cuda_job *job, mw_names *folders, mw_error *error)
{
    for (size_t k = 0; k < job->options->folders.count; k++)
        if (!mw_names_add(folders, job->options->folders.names[k], NULL, error))
            return false;
    return !job->own_folder || mw_names_add(folders, job->own_folder, NULL, error);
}

static void describe(const void *context, mw_cache_key *key)
{
    const request *wanted = context;
    const mw_cuda_job *job = &wanted->job;
    mw_error ignored;
    mw_names folders = {0};
    key->is_unsure |= !mw_cuda_job_folders(job, &folders, &ignored);
    wanted->compiler->describe(key, &folders);
    mw_key_source(key, job->text, &folders);
    mw_key_source(key, job->entry ? job->entry : "", &folders);
    mw_names_free(&folders);
    mw_key_number(key, wanted->sm_arch);
    mw_key_number(key, job->options->specific_arch);
    mw_key_number(key, job->is_debug);
    for (size_t k = 0; k < job->options->flags.count; k++)
        mw_key_text(key, job->options->flags.names[k]);
    mw_key_text(key, job->own_folder);
    for (size_t k = 0; k < job->options->folders.count; k++)
        mw_key_text(key, job->options->folders.names[k]);
}

static char *run(const mw_cuda_compiler *compiler, const mw_cuda_job *job, unsigned sm_arch, mw_error *error)
{
    const mw_recipe recipe = {compiler == &mw_nvcc ? "nvcc" : "NVRTC", describe, make_ptx};
    return mw_cached(&recipe, &(request){compiler, *job, sm_arch}, NULL, error);
}

/* Never from the cache, since the question is whether it works now. */
static void *compile_nothing(const void *compiler, mw_error *error)
{
    mw_product ptx = {0};
    make_ptx(&(request){compiler, {.text = "", .options = &(mw_cuda_options){0}}, 0}, &ptx, error);
    mw_names_free(&ptx.watched);
    return ptx.data;
}

/* The package that holds ptxas also holds an nvcc, which lacks its headers and its parts. */
static bool nvcc_works(mw_error *error)
{
    static mw_once_table trials;
    return installed(&mw_nvcc, error) &&
           (mw_once(&trials, 0, compile_nothing, &mw_nvcc, error) ||
            mw_fail(error,
                    "%s cannot compile even an empty file. Install the whole CUDA toolkit and g++, or "
                    "cuda-nvcc from conda-forge. It said: %s",
                    mw_cuda_tool_path(MW_NVCC, error), error->message));
}

static char *run_either(const mw_cuda_job *job, const mw_cuda_source *source, mw_error *error)
{
    mw_error no_nvcc, no_nvrtc;
    char *ptx = run(&mw_nvcc, job, source->sm_arch, error);
    const bool needs_nvrtc = !ptx && !nvcc_works(&no_nvcc);
    if (needs_nvrtc && !(ptx = run(&mw_nvrtc, job, source->sm_arch, error)) &&
        !installed(&mw_nvrtc, &no_nvrtc))
        return mw_fail_null(error, "%s: %s. A .ptx file needs no tools", source->path, no_nvcc.message);
    if (!ptx)
        mw_cuda_reword_diagnostics(source, error);
    if (!ptx && needs_nvrtc)
        (void)mw_fail(error, "%s\nThe compiler was NVRTC, which takes no host code: %s", error->message,
                      no_nvcc.message);
    return ptx;
}

/* A cast chooses among overloads. */
static char *entry_expression(const char *entry, mw_error *error)
{
    char *name = mw_cuda_spelling(entry, error);
    const int length = name ? (int)mw_cuda_name_length(name) : 0;
    if (!name || !name[length])
        return name;
    char *cast = mw_format(error, "static_cast<void (*)%s>(%.*s)", name + length, length, name);
    free(name);
    return cast;
}

/* The debug build would leave out a __grid_constant__ parameter that is never used. */
static char *whole_text(const mw_cuda_source *source, const char *macros, bool is_debug, mw_error *error)
{
    return mw_format(error,
                     "%s#line 1 \"" MW_CUDA_OPTIONS_NAME "\"\n%s\n#line 1 \"" MW_CUDA_SOURCE_NAME
                     "\"\n%s\n\n#line 1 \"" MW_CUDA_ENTRY_NAME "\"\n",
                     is_debug ? "#undef __grid_constant__\n#define __grid_constant__\n" : "", macros,
                     source->text);
}

char *mw_with_register_limit(char *ptx, unsigned registers, mw_error *error)
{
    mw_document text;
    char *limited = NULL;
    if (mw_document_open(&text, error)) {
        const char *rest = ptx;
        for (const char *end; (end = strstr(rest, ".entry ")) && (end = strchr(end, ')')); rest = end) {
            end += strspn(end, ") \t\n");
            fwrite(rest, 1, (size_t)(end - rest), text.out);
            if (*end == '{')
                fprintf(text.out, ".maxnreg %u\n", registers);
        }
        fputs(rest, text.out);
        limited = mw_document_finish(&text, true, error);
    }
    free(ptx);
    return limited;
}

char *mw_cuda_compile(const mw_cuda_source *source, mw_cuda_build build, mw_error *error)
{
    char folder[PATH_MAX], *entry = NULL, *text = NULL, *ptx = NULL;
    const bool is_debug = build == MW_CUDA_DEBUG;
    const char *own_folder = source->include_directory ? realpath(source->include_directory, folder) : NULL;
    mw_cuda_options options;
    if ((mw_cuda_options_read(source->options, own_folder, &options, error) ||
         mw_blame(error, source->path, 0)) &&
        (!source->entry || (entry = entry_expression(source->entry, error))) &&
        (text = whole_text(source, options.macros, is_debug, error)))
        ptx = run_either(&(mw_cuda_job){text, own_folder, &options, NULL, is_debug, entry, NULL}, source,
                         error);
    if (ptx && options.max_registers)
        ptx = mw_with_register_limit(ptx, options.max_registers, error);
    mw_cuda_options_free(&options);
    free(text);
    free(entry);
    return ptx;
}

char *mw_cuda_entry_symbol(const char *ptx, mw_error *error)
{
    const char *marker = strstr(ptx, MW_ENTRY_MARKER);
    const char *symbol = marker ? marker + strlen(MW_ENTRY_MARKER) : "";
    return mw_format(error, "%.*s", (int)strcspn(symbol, ";"), symbol);
}
