#include "cuda/tools.h"

#include "base/alloc.h"
#include "base/cache.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_SECONDS = 20, MAX_PLACES = 4 };

typedef struct {
    const char *name, *package; /* on conda-forge */
    bool is_program;            /* found on PATH by its name */
    const char
        *places[MAX_PLACES]; /* patterns within a toolkit, as NVIDIA, conda-forge and Debian lay it out */
} tool_kind;

static const tool_kind kinds[MW_CUDA_TOOL_COUNT] = {
    [MW_NVCC] = {"nvcc", "cuda-nvcc", true, {"bin/nvcc"}},
    [MW_NVRTC] = {"NVRTC",
                  "cuda-nvrtc",
                  false,
                  {"lib64/libnvrtc.so.*", "lib/libnvrtc.so.*", "lib/*-linux-gnu/libnvrtc.so.*"}},
    [MW_PTXAS] = {"ptxas", "cuda-nvcc-tools", true, {"bin/ptxas"}},
    [MW_NVDISASM] = {"nvdisasm", "cuda-nvdisasm", true, {"bin/nvdisasm"}},
    [MW_NVVM] = {"libnvvm",
                 "cuda-nvvm-impl",
                 false,
                 {"nvvm/lib64/libnvvm.so.*", "lib64/libnvvm.so.*", "lib/libnvvm.so.*",
                  "lib/*-linux-gnu/libnvvm.so.*"}},
    [MW_LIBDEVICE] = {"libdevice",
                      "cuda-nvvm-tools",
                      false,
                      {"nvvm/libdevice/libdevice.*.bc", "lib/nvidia-cuda-toolkit/libdevice/libdevice.*.bc"}},
    [MW_CUPTI] = {"CUPTI",
                  "cuda-cupti",
                  false,
                  {"extras/CUPTI/lib64/libcupti.so.*", "lib64/libcupti.so.*", "lib/libcupti.so.*",
                   "lib/*-linux-gnu/libcupti.so.*"}},
};

typedef struct {
    bool was_sought;
    char path[PATH_MAX];
    mw_cache_key as_found;
    mw_short_text version;
} finding;

static finding findings[MW_CUDA_TOOL_COUNT];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool are_hidden(void)
{
    const char *chosen = mw_environment_value("MEMWALL_CUDA");
    return chosen && !strcmp(chosen, "none");
}

/* The folder's name is taken as it is, and each place as a pattern. */
static bool find_at(const char *folder, const char *const places[MAX_PLACES], finding *found)
{
    char whole[PATH_MAX], pattern[3 * PATH_MAX], *end = pattern;
    if (!realpath(folder, whole))
        return false;
    for (const char *at = whole; *at; *end++ = *at++)
        if (strchr("*?[\\", *at))
            *end++ = '\\';
    for (size_t k = 0; k < MAX_PLACES && places[k] && !*found->path; k++) {
        sprintf(end, "/%s", places[k]);
        glob_t matches = {0};
        if (glob(pattern, 0, NULL, &matches) == 0 && !mw_is_folder(matches.gl_pathv[0]))
            snprintf(found->path, sizeof found->path, "%s", matches.gl_pathv[0]);
        globfree(&matches);
    }
    return *found->path;
}

static bool find_in_toolkit(const char *base, const char *below, const tool_kind *kind, finding *found)
{
    char toolkit[PATH_MAX];
    return base && snprintf(toolkit, sizeof toolkit, "%s%s", base, below) < PATH_MAX &&
           find_at(toolkit, kind->places, found);
}

/* A folder on PATH stands for the toolkit above it. */
static bool find_on_path(const tool_kind *kind, finding *found)
{
    for (const char *rest = mw_environment_value("PATH"); rest && *rest; rest += *rest == ':') {
        char folder[PATH_MAX];
        const size_t length = strcspn(rest, ":");
        snprintf(folder, sizeof folder, "%.*s", (int)length, rest);
        rest += length;
        if (kind->is_program ? find_at(folder, (const char *[MAX_PLACES]){kind->name}, found)
                             : length && find_in_toolkit(folder, "/..", kind, found))
            return true;
    }
    return false;
}

static bool seek(const tool_kind *kind, finding *found)
{
    const char *data = mw_environment_value("XDG_DATA_HOME");
    return !are_hidden() &&
           (find_in_toolkit(mw_environment_value("MEMWALL_CUDA"), "", kind, found) ||
            find_on_path(kind, found) ||
            find_in_toolkit(mw_environment_value("CUDA_HOME"), "", kind, found) ||
            find_in_toolkit("/usr/local/cuda", "", kind, found) ||
            find_in_toolkit(mw_environment_value("CONDA_PREFIX"), "", kind, found) ||
            find_in_toolkit(data ? data : mw_environment_value("HOME"),
                            data ? "/memwall/nvidia" : "/.local/share/memwall/nvidia", kind, found));
}

static finding *finding_of(mw_cuda_tool tool)
{
    finding *found = &findings[tool];
    pthread_mutex_lock(&lock);
    if (!found->was_sought && seek(&kinds[tool], found))
        mw_key_file(&found->as_found, found->path);
    found->was_sought = true;
    pthread_mutex_unlock(&lock);
    return found;
}

const char *mw_cuda_tool_name(mw_cuda_tool tool)
{
    return kinds[tool].name;
}

const char *mw_cuda_tool_path(mw_cuda_tool tool, mw_error *error)
{
    const finding *found = finding_of(tool);
    if (*found->path)
        return found->path;
    return mw_fail_null(error,
                        MW_MISSING_TOOL "%s%s. Install the CUDA toolkit, or %s from conda-forge, and put its "
                                        "bin folder on PATH or its top folder in MEMWALL_CUDA",
                        kinds[tool].name, are_hidden() ? ", since MEMWALL_CUDA is none" : "",
                        kinds[tool].package);
}

/* A library stays loaded, so the file that was first found may be the one at work. */
void mw_key_cuda_tool(mw_cache_key *key, mw_cuda_tool tool)
{
    const finding *found = finding_of(tool);
    mw_key_number(key, are_hidden());
    mw_key_merge(key, &found->as_found);
    if (*found->path)
        (kinds[tool].is_program ? mw_key_program : mw_key_file)(key, found->path);
}

static void describe_version(const void *tool, mw_cache_key *key)
{
    mw_key_cuda_tool(key, *(const mw_cuda_tool *)tool);
}

/* Every compiler signs itself "Cuda compilation tools, release 13.0, V13.0.88". */
static bool read_version(void *job, mw_product *product, mw_error *error)
{
    static const char mark[] = "tools, release ";
    const mw_cuda_tool tool = *(const mw_cuda_tool *)job;
    const char *path = findings[tool].path;
    mw_short_text version;
    mw_process program = {.argv = (const char *[]){path, "--version", NULL},
                          .patience_seconds = PATIENCE_SECONDS};
    char *text = kinds[tool].is_program ? mw_process_run(&program, error)
                                        : mw_read_file(path, &program.output_bytes, error);
    const char *signature = text ? memmem(text, program.output_bytes, mark, strlen(mark)) : NULL;
    if ((!signature || sscanf(signature + strlen(mark), "%*[0-9.], V%31[0-9.]", version.text) != 1) &&
        sscanf(mw_file_name_of(path), "%*[^0-9]%31[0-9]", version.text) != 1)
        strcpy(version.text, "unknown");
    product->is_fleeting = !text;
    free(text);
    return mw_product_take_text(product, mw_format(error, "%s", version.text));
}

const char *mw_cuda_tool_version(mw_cuda_tool tool)
{
    static const mw_recipe recipe = {"version", describe_version, read_version};
    static pthread_mutex_t asking = PTHREAD_MUTEX_INITIALIZER;
    finding *found = finding_of(tool);
    pthread_mutex_lock(&asking);
    if (*found->path && !*found->version.text) {
        mw_error ignored;
        char *version = mw_cached(&recipe, &tool, NULL, &ignored);
        snprintf(found->version.text, sizeof found->version.text, "%s", version ? version : "unknown");
        free(version);
    }
    pthread_mutex_unlock(&asking);
    return found->version.text;
}

/* By the name alone, since PTX may come from another machine. nvcc reaches its headers through "bin/..", and
 * Triton's and CuPy's lie among Python's packages. */
bool mw_cuda_is_system_header(const char *path)
{
    static const char *const patterns[] = {
        "/usr/include/*",       "/usr/lib/*",          "/usr/local/cuda*/include/*",
        "/opt/cuda/*include/*", "*/bin/../*include/*", "*/targets/*-linux/*include/*",
        "*/lib/gcc/*",          "*/include/c++/*",     "*/sysroot/usr/include/*",
        "*/site-packages/*",    "*/dist-packages/*"};
    for (size_t k = 0; k < MW_COUNT(patterns); k++)
        if (fnmatch(patterns[k], path, 0) == 0)
            return true;
    return false;
}
