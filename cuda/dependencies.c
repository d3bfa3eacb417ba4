#include "cuda/dependencies.h"

#include "base/files.h"
#include "cuda/tools.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Undoes make's escapes in place. NULL at the end. */
static char *next_name(char **rest)
{
    char *at = *rest;
    while (*at == ' ' || *at == '\n' || (at[0] == '\\' && at[1] == '\n'))
        at++;
    char *name = at, *out = at;
    for (; *at && *at != ' ' && *at != '\n'; *out++ = *at++)
        at += (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
    *rest = at + (*at != '\0');
    *out = '\0';
    return *name ? name : NULL;
}

/* If a folder on the way is missing, that stands for all that could be in it. */
static bool watch_place(const char *folder, const char *name, mw_names *watched, mw_error *error)
{
    char path[2 * PATH_MAX];
    if (snprintf(path, sizeof path, "%s%s", folder, name) >= PATH_MAX)
        return true;
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (!mw_path_exists(path))
            break;
    }
    return mw_names_add(watched, path, NULL, error);
}

/* Any tail of its path may be the name that it was included by. A system folder changes only when something
 * is installed, so it is watched as a whole. */
static bool watch_header(char *header, const mw_names *folders, mw_names *watched, mw_error *error)
{
    if (*header != '/' || !mw_path_exists(header))
        return mw_fail(error, "cannot find the header %s", header);
    bool ok = mw_names_add(watched, header, NULL, error);
    for (const char *tail = header; ok && tail; tail = strchr(tail + 1, '/'))
        for (size_t k = 0; ok && k < folders->count; k++)
            ok = watch_place(folders->names[k], tail, watched, error);
    if (!ok || !mw_cuda_is_system_header(header))
        return ok;
    *strrchr(header, '/') = '\0';
    return mw_names_add(watched, header, NULL, error);
}

bool mw_watch_dependencies(char *rule, const mw_names *folders, mw_names *watched, mw_error *error)
{
    next_name(&rule); /* the target */
    const char *source = next_name(&rule);
    if (!source || strcmp(source, "/dev/stdin") != 0)
        return mw_fail(error, "the rule is not for the kernel");
    for (char *header; (header = next_name(&rule));)
        if (!watch_header(header, folders, watched, error))
            return false;
    return true;
}
