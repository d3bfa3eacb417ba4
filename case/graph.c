#include "case/graph.h"

#include "base/alloc.h"
#include "case/expression.h"
#include "case/syntax.h"

#include <stdlib.h>
#include <string.h>

static bool evaluate_arguments(char *rest, mw_scope *scope, mw_power_law *law, mw_error *error)
{
    mw_number numbers[] = {{0}, {0}, {0}, mw_integer(1)};
    size_t count = 0;
    for (char *item; rest && count < MW_COUNT(numbers); count++)
        if (!mw_next_item(&rest, &item, error) || !mw_evaluate(item, scope, &numbers[count], error))
            return false;
    if (rest || count < 3)
        return mw_fail(error,
                       MW_POWER_LAW "() takes the rows, the mean degree, the exponent and perhaps a seed");
    law->degree = numbers[1].real;
    law->exponent = numbers[2].real;
    return mw_number_to_integer(numbers[0], &law->rows, error) &&
           mw_number_to_integer(numbers[3], &law->seed, error);
}

bool mw_graph_resolve(const char **file, mw_scope *scope, mw_graph_name *name, mw_error *error)
{
    if (!mw_is_power_law(*file))
        return true;
    /* The arguments may hold graphs in turn, and each is parsed afresh, so nothing else bounds the depth. */
    if (strlen(*file) > 1024)
        return mw_fail(error, MW_POWER_LAW "() is too long: give its arguments names under [params]");
    const char *inside = strchr(*file, '(') + 1;
    char *arguments = mw_format(error, "%.*s", (int)strlen(inside) - 1, inside);
    mw_power_law law;
    const bool ok = arguments && evaluate_arguments(arguments, scope, &law, error) &&
                    mw_power_law_name(&law, name, error);
    free(arguments);
    if (ok)
        *file = name->text;
    return ok;
}
