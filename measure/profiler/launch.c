/* Shows a profiler one launch in steady state. */
#include "base/alloc.h"
#include "cuda/compiler.h"
#include "cuda/kernel.h"
#include "measure/prepared.h"
#include "measure/profiler/translate.h"

#include <stdio.h>
#include <stdlib.h>

/* Two launches leave the caches in their steady state. But for a while after the last point's buffers are
 * freed, DRAM sees writes that are not the kernel's, and the counters would include them. */
static const int warm_up_launches = 2;
static const double warm_up_seconds = 0.12;

enum { LOCAL_ALIGNMENT = 128 };

static bool warm_up_and_show(mw_device *device, const mw_launch *launch, mw_error *error)
{
    mw_prepared *prepared = mw_prepare(device, launch, error);
    bool ok = prepared != NULL;
    const double began = mw_clock_seconds();
    for (int k = 0; ok && (k < warm_up_launches || mw_clock_seconds() - began < warm_up_seconds); k++)
        ok = mw_prepared_run(prepared, NULL, error);
    ok = ok && mw_prepared_run_profiled(prepared, error);
    mw_prepared_free(prepared);
    return ok;
}

/* With NVRTC, which unlike nvcc can take unmarked functions as device code. */
static char *compile_as_cuda(const mw_launch *launch, unsigned sm_arch, mw_error *error)
{
    unsigned architectures[MW_MAX_ARCHITECTURES];
    char *source = mw_nvrtc.architectures(architectures, error) ? mw_translate_to_cuda(launch, error) : NULL;
    if (!source)
        return NULL;
    char architecture[32];
    snprintf(architecture, sizeof architecture, "-arch=compute_%u", sm_arch);
    const mw_cuda_job job = {.text = source,
                             .own_folder = launch->include_directory,
                             .options = &(mw_cuda_options){0},
                             .architecture = architecture};
    char *ptx = mw_nvrtc.compile(&job, error);
    free(source);
    return ptx ? ptx
               : mw_fail_null(error, "%s does not compile as CUDA:\n%s", launch->kernel_path, error->message);
}

/* `offsets` has room for a number for each argument. */
static void place_local_memory(const mw_launch *launch, mw_launch *cuda, mw_number *offsets)
{
    for (size_t k = 0; k < launch->arg_count; k++) {
        const mw_arg *arg = &launch->args[k];
        cuda->args[k] = *arg;
        if (arg->kind != MW_ARG_LOCAL)
            continue;
        offsets[k] = mw_integer((int64_t)cuda->shared_bytes);
        cuda->args[k] = (mw_arg){.name = arg->name,
                                 .line = arg->line,
                                 .kind = MW_ARG_VALUE,
                                 .values = &offsets[k],
                                 .value_count = 1};
        cuda->shared_bytes += (arg->bytes + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
    }
}

bool mw_launch_for_profiler(mw_device *device, const mw_launch *launch, mw_error *error)
{
    if (mw_follows_others(launch) || mw_has_offset(launch))
        return mw_fail_at(error, launch->case_path, 0,
                          "a profiler is shown only a single launch, with no [history] and no offset");
    if (mw_is_cuda_file(launch->kernel_path))
        return warm_up_and_show(device, launch, error);

    mw_launch cuda = *launch; /* borrows all that it does not replace */
    cuda.entry = "mw_timed";
    cuda.options = "";
    cuda.kernel_path = mw_format(error, "%s.ptx", launch->kernel_path);
    cuda.source = compile_as_cuda(launch, mw_device_describe(device)->sm_arch, error);
    cuda.args = mw_alloc(launch->arg_count, sizeof *cuda.args, error);
    mw_number *offsets = mw_alloc(launch->arg_count, sizeof *offsets, error);
    const bool is_made = cuda.kernel_path && cuda.source && cuda.args && offsets;
    if (is_made)
        place_local_memory(launch, &cuda, offsets);
    const bool ok = is_made && warm_up_and_show(device, &cuda, error);
    free(cuda.kernel_path);
    free(cuda.source);
    free(cuda.args);
    free(offsets);
    return ok;
}
