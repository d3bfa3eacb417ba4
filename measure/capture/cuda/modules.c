/* Follows code from the call that loads or links it to the handles by which it is launched. */
#include "measure/capture/cuda/injection.h"

#include "measure/capture/image.h"

#include <string.h>

enum { BINARY_IS_PRESERVED = 1, LAST_LINKED_IMAGE_TYPE = 2, WRAPPER_OF_LINKED = 2 };

/* What the runtime passes for a fatbin that was compiled into the program. */
typedef struct {
    uint32_t magic, version;
    const void *fatbin;
    const void *const *inputs; /* of separate compilation, whose result has no PTX; they end with NULL */
} fatbin_wrapper;

static const char wrapper_magic[] = "\xb1\x43\x62\x46";

/* How the parameters start of each call that loads, and of each that gets one handle from another. */
typedef struct {
    const cu_handle *made;
    const void *from;
} making;

static mw_id_map codes;  /* by module, library or kernel */
static mw_id_map owners; /* the same, by the one handle whose unloading drops the images */
static mw_id_map links;  /* by the linker's state */
static mw_id_map linked; /* by the digest of the linker's result */

/* FNV-1a, in the form that the tables take. */
static const void *digest_of(mw_image image)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t k = 0; k < image.bytes; k++)
        hash = (hash ^ (unsigned char)image.data[k]) * 0x100000001b3;
    return mw_agent_address(hash);
}

static mw_injected_code *new_code_for(cu_handle handle)
{
    mw_injected_code *code = mw_injected_code_new();
    mw_agent_replace(&codes, handle, code);
    mw_injected_code_drop_images(mw_agent_replace(&owners, handle, code));
    return code;
}

static void add_lasting(mw_injected_code *code, const void *start)
{
    mw_injected_code_add(code, start, mw_image_at(start).bytes, true);
}

static void note_image(cu_handle handle, const void *start, bool is_lasting)
{
    if (strncmp(start, wrapper_magic, strlen(wrapper_magic)) == 0) {
        const fatbin_wrapper *wrapper = start;
        mw_injected_code *code = new_code_for(handle);
        for (size_t k = 0; wrapper->version == WRAPPER_OF_LINKED && wrapper->inputs && wrapper->inputs[k];
             k++)
            add_lasting(code, wrapper->inputs[k]);
        add_lasting(code, wrapper->fatbin);
        return;
    }
    const mw_image image = mw_image_at(start);
    mw_injected_code *inputs =
        linked.count && mw_image_is_cubin(image) ? mw_agent_find(&linked, digest_of(image)) : NULL;
    if (inputs)
        mw_agent_replace(&codes, handle, inputs);
    else
        mw_injected_code_add(new_code_for(handle), start, image.bytes, is_lasting);
}

static void loaded_module(const mw_driver_call *call)
{
    const making *p = call->parameters;
    if (call->has_succeeded)
        note_image(*p->made, p->from, false);
}

static void loaded_library(const mw_driver_call *call)
{
    const struct {
        making start;
        void *jit_options, *jit_values;
        unsigned jit_count;
        const int *options;
        void *const *values;
        unsigned count;
    } *p = call->parameters;
    if (!call->has_succeeded)
        return;
    bool is_lasting = false;
    for (unsigned k = 0; k < p->count; k++)
        is_lasting |= p->options[k] == BINARY_IS_PRESERVED && p->values && p->values[k];
    note_image(*p->start.made, p->start.from, is_lasting);
}

static void loaded_file(const mw_driver_call *call)
{
    const making *p = call->parameters;
    if (call->has_succeeded)
        mw_injected_code_add_file(new_code_for(*p->made), p->from);
}

static void will_unload(const mw_driver_call *call)
{
    cu_handle handle = *(const cu_handle *)call->parameters;
    mw_agent_replace(&codes, handle, NULL);
    mw_injected_code_drop_images(mw_agent_replace(&owners, handle, NULL));
}

static void got_from_library(const mw_driver_call *call)
{
    const making *p = call->parameters;
    if (call->has_succeeded)
        mw_agent_replace(&codes, *p->made, mw_agent_find(&codes, p->from));
}

static mw_injected_code *code_of_kernel(cu_handle kernel)
{
    cu_handle library;
    const bool is_told = mw_driver.KernelGetLibrary && mw_driver.KernelGetLibrary(&library, kernel) == CU_OK;
    return mw_agent_find(&codes, is_told ? library : kernel);
}

static void got_function_of_kernel(const mw_driver_call *call)
{
    const making *p = call->parameters;
    cu_handle module;
    if (call->has_succeeded && mw_driver.FuncGetModule(&module, *p->made) == CU_OK)
        mw_agent_replace(&codes, module, code_of_kernel((cu_handle)p->from));
}

mw_injected_kernel mw_injected_kernel_of(cu_handle handle)
{
    mw_injected_kernel kernel = {0};
    const bool is_kernel =
        mw_driver.KernelGetFunction && mw_driver.KernelGetFunction(&kernel.function, handle) == CU_OK;
    if (!is_kernel)
        kernel.function = handle;
    mw_driver.FuncGetModule(&kernel.module, kernel.function);
    kernel.code = is_kernel ? code_of_kernel(handle) : mw_agent_find(&codes, kernel.module);
    return kernel;
}

enum { FROM_MEMORY, FROM_FILE };

static void added_to_link(const mw_driver_call *call)
{
    const struct {
        cu_handle state;
        int type;
        const void *input;
        size_t bytes; /* only if it is in memory */
    } *p = call->parameters;
    if (!call->has_succeeded || p->type > LAST_LINKED_IMAGE_TYPE)
        return;
    mw_injected_code *code = mw_agent_find(&links, p->state);
    if (!code)
        mw_agent_replace(&links, p->state, code = mw_injected_code_new());
    if (call->detail == FROM_FILE)
        mw_injected_code_add_file(code, p->input);
    else
        mw_injected_code_add(code, p->input, p->bytes, false);
}

/* The program may copy the result before it loads it, and may load it many times. */
static void completed_link(const mw_driver_call *call)
{
    const struct {
        cu_handle state;
        const void *const *cubin;
    } *p = call->parameters;
    if (call->has_succeeded && p->cubin)
        mw_agent_replace(&linked, digest_of(mw_image_at(*p->cubin)),
                         mw_agent_replace(&links, p->state, NULL));
}

static void will_end_link(const mw_driver_call *call)
{
    mw_injected_code_drop_images(mw_agent_replace(&links, *(const cu_handle *)call->parameters, NULL));
}

const mw_driver_hook mw_module_hooks[] = {
    {18, .after = loaded_file},                           /* cuModuleLoad */
    {19, .after = loaded_module},                         /* cuModuleLoadData */
    {20, .after = loaded_module},                         /* cuModuleLoadDataEx */
    {21, .after = loaded_module},                         /* cuModuleLoadFatBinary */
    {22, .before = will_unload},                          /* cuModuleUnload */
    {678, .after = loaded_library},                       /* cuLibraryLoadData */
    {679, .after = loaded_file},                          /* cuLibraryLoadFromFile */
    {680, .before = will_unload},                         /* cuLibraryUnload */
    {681, .after = got_from_library},                     /* cuLibraryGetKernel */
    {682, .after = got_from_library},                     /* cuLibraryGetModule */
    {683, .after = got_function_of_kernel},               /* cuKernelGetFunction */
    {382, .after = added_to_link, .detail = FROM_MEMORY}, /* cuLinkAddData_v2 */
    {383, .after = added_to_link, .detail = FROM_FILE},   /* cuLinkAddFile_v2 */
    {365, .after = completed_link},                       /* cuLinkComplete */
    {366, .before = will_end_link},                       /* cuLinkDestroy */
    {0}};
