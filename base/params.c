#include "base/params.h"

#include <string.h>

/* A value may hold spaces, so it ends only where a name and "=" follow. */
static const char *value_end(const char *value)
{
    for (const char *at = value; (at = strchr(at, ' ')); at++)
        if (at[1 + strcspn(at + 1, " =")] == '=')
            return at;
    return value + strlen(value);
}

bool mw_next_param(const char **params, mw_param_span *param)
{
    const char *start = *params + strspn(*params, " "), *equals = strchr(start, '=');
    *params = value_end(equals ? equals : start);
    if (equals)
        *param = (mw_param_span){start, equals + 1, (int)(equals - start), (int)(*params - equals - 1)};
    else
        *param = (mw_param_span){"params", start, (int)strlen("params"), (int)(*params - start)};
    return *start != '\0';
}

bool mw_find_param(const char *params, const char *name, mw_param_span *param)
{
    while (mw_next_param(&params, param))
        if ((size_t)param->name_length == strlen(name) && strncmp(param->name, name, strlen(name)) == 0)
            return true;
    return false;
}
