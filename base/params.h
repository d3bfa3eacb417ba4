/* Reads a point's label, such as "T=unsigned int n=4". */
#ifndef MEMWALL_BASE_PARAMS_H
#define MEMWALL_BASE_PARAMS_H

#include <stdbool.h>

/* Neither piece ends with a NUL: print them with "%.*s". */
typedef struct {
    const char *name, *value;
    int name_length, value_length;
} mw_param_span;

/* Takes the first parameter off `*params`; false if none is left. A label from elsewhere, which names no
 * parameter, is the value of one called "params". */
bool mw_next_param(const char **params, mw_param_span *param);

bool mw_find_param(const char *params, const char *name, mw_param_span *param);

#endif
