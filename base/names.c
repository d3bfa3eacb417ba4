#include "base/names.h"

#include "base/alloc.h"

#include <jansson.h>
#include <stdlib.h>

bool mw_names_find(const mw_names *names, const char *name, size_t *number)
{
    const json_t *found = json_object_get(names->numbers, name);
    if (found && number)
        *number = (size_t)json_integer_value(found);
    return found != NULL;
}

bool mw_names_add(mw_names *names, const char *name, size_t *number, mw_error *error)
{
    if (mw_names_find(names, name, number))
        return true;
    if (!names->numbers)
        names->numbers = json_object();
    if (!mw_grow(names->names, names->capacity, names->count, error))
        return false;
    char *copy = mw_format(error, "%s", name);
    if (!copy || json_object_set_new_nocheck(names->numbers, name, json_integer((json_int_t)names->count))) {
        free(copy);
        return mw_fail(error, "out of memory");
    }
    if (number)
        *number = names->count;
    names->names[names->count++] = copy;
    return true;
}

void mw_names_free(mw_names *names)
{
    for (size_t k = 0; k < names->count; k++)
        free(names->names[k]);
    free(names->names);
    json_decref(names->numbers);
    *names = (mw_names){0};
}
