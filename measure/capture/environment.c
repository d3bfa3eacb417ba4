/* Puts the socket and the agents in a private folder, and makes the environment in which drivers load them.
 */
#include "measure/capture/parent.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/temporary.h"
#include "cuda/tools.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Takes "NAME=value", which is NULL if making it failed, in place of any earlier value. */
static bool set(mw_watch_environment *environment, char *variable, mw_error *error)
{
    if (!variable || !mw_grow(environment->variables, environment->capacity, environment->count + 1, error)) {
        free(variable);
        return false;
    }
    const size_t name_length = strcspn(variable, "=") + 1;
    size_t k = 0;
    while (k < environment->count && strncmp(environment->variables[k], variable, name_length) != 0)
        k++;
    environment->count += k == environment->count;
    free(environment->variables[k]);
    environment->variables[k] = variable;
    return true;
}

/* Colons separate OpenCL's layers. */
static bool can_hold_agents(const char *folder)
{
    struct statvfs volume;
    return !strchr(folder, ':') && (statvfs(folder, &volume) != 0 || !(volume.f_flag & ST_NOEXEC));
}

/* The path from which the program can load the agent. */
static char *unpack(const char *folder, const char *name, const void *agent, size_t bytes, int *memory_file,
                    mw_error *error)
{
    if (!can_hold_agents(folder)) {
        *memory_file = memfd_create(name, MFD_CLOEXEC);
        if (*memory_file < 0 || write(*memory_file, agent, bytes) != (ssize_t)bytes)
            return mw_fail_null(error, "no library can be loaded from %s; set TMPDIR to another folder",
                                folder);
        return mw_format(error, "/proc/%ld/fd/%d", (long)getpid(), *memory_file);
    }
    char *path = mw_format(error, "%s/%s", folder, name);
    if (path && mw_write_file(path, agent, bytes, error))
        return path;
    free(path);
    return NULL;
}

#ifdef MEMWALL_HAS_OPENCL
static bool put_first(mw_watch_environment *environment, const char *list, const char *path, mw_error *error)
{
    const char *rest = getenv(list);
    rest = rest ? rest : "";
    return set(environment, mw_format(error, "%s=%s%s%s", list, path, *rest ? ":" : "", rest), error);
}

/* Through a link in the private folder, so that the program finds its other libraries where it did. It
 * must also find the same platforms under the same numbers. */
static bool choose_loader(mw_watch_environment *environment, mw_error *error)
{
    environment->deaf_loader = mw_loader_that_ignores_layers();
    char *other = environment->deaf_loader ? mw_loader_that_takes_layers() : NULL;
    char *link = other ? mw_format(error, "%s/" MW_OPENCL_LOADER, environment->folder) : NULL;
    const bool is_linked = link && !strpbrk(link, ":;") && symlink(other, link) == 0;
    free(other);
    free(link);
    if (!is_linked)
        return true;
    free(environment->deaf_loader);
    environment->deaf_loader = NULL;
    char *drivers = mw_format(error, "%s/vendors", environment->folder);
    const bool ok = drivers && mw_list_drivers_in(drivers, error) &&
                    set(environment, mw_format(error, "OCL_ICD_VENDORS=%s", drivers), error) &&
                    set(environment, mw_format(error, "OCL_ICD_PLATFORM_SORT=none"), error) &&
                    put_first(environment, "LD_LIBRARY_PATH", environment->folder, error);
    free(drivers);
    return ok;
}

static bool add_opencl(mw_watch_environment *environment, mw_error *error)
{
    char *agent = unpack(environment->folder, "memwall-opencl.so", mw_opencl_agent, mw_opencl_agent_bytes,
                         &environment->memory_files[0], error);
    const bool ok = agent && put_first(environment, "OPENCL_LAYERS", agent, error);
    free(agent);
    /* PyOpenCL's cache holds binaries, which have no source. */
    return ok && choose_loader(environment, error) &&
           set(environment, mw_format(error, "PYOPENCL_NO_CACHE=1"), error);
}
#else
#define add_opencl(environment, error) true
#endif

static bool add_cuda(mw_watch_environment *environment, mw_watch_state *watch, mw_error *error)
{
    const char *other = getenv("CUDA_INJECTION64_PATH");
    if (other && *other)
        mw_watch_warn(watch, "CUDA loads only one tool, so the one in CUDA_INJECTION64_PATH is left out");
    const char *cupti = mw_cuda_tool_path(MW_CUPTI, error); /* the program may have its own, or need none */
    char *agent = unpack(environment->folder, "memwall-cuda.so", mw_cuda_agent, mw_cuda_agent_bytes,
                         &environment->memory_files[1], error);
    const bool ok = agent && set(environment, mw_format(error, "CUDA_INJECTION64_PATH=%s", agent), error);
    free(agent);
    /* CuPy would make cubins, which have no PTX. A launch that blocks could not be timed, and the agent waits
     * for each one anyway. */
    return ok && set(environment, mw_format(error, MW_CUPTI_VARIABLE "=%s", cupti ? cupti : ""), error) &&
           set(environment, mw_format(error, "CUPY_COMPILE_WITH_PTX=1"), error) &&
           (!getenv("CUDA_LAUNCH_BLOCKING") ||
            set(environment, mw_format(error, "CUDA_LAUNCH_BLOCKING=0"), error));
}

bool mw_watch_environment_open(mw_watch_environment *environment, mw_watch_state *watch, mw_error *error)
{
    *environment = (mw_watch_environment){.listener = -1, .memory_files = {-1, -1}};
    for (char **variable = environ; *variable; variable++)
        if (!set(environment, mw_format(error, "%s", *variable), error))
            return false;
    environment->folder = mw_temporary_folder(error);
    if (!environment->folder)
        return false;
    environment->listener = mw_wire_open(environment->folder, true);
    if (environment->listener < 0)
        return mw_fail(error, "cannot make a socket in %s: %s; set TMPDIR to another folder",
                       mw_temporary_root(), strerror(errno));
    return set(environment, mw_format(error, MW_FOLDER_VARIABLE "=%s", environment->folder), error) &&
           add_opencl(environment, error) && add_cuda(environment, watch, error);
}

void mw_watch_environment_close(mw_watch_environment *environment)
{
    if (environment->listener >= 0)
        close(environment->listener);
    for (size_t k = 0; k < MW_AGENT_COUNT; k++)
        if (environment->memory_files[k] >= 0)
            close(environment->memory_files[k]);
    for (size_t k = 0; k < environment->count; k++)
        free(environment->variables[k]);
    free(environment->variables);
    free(environment->deaf_loader);
    mw_temporary_folder_remove(environment->folder);
}
