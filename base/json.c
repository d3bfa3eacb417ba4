#include "base/json.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *mw_json_string(const char *text)
{
    char *copy = strdup(text);
    if (!copy)
        return NULL;
    mw_utf8_repair(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

void mw_json_set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, mw_json_string(text ? text : ""));
}

void mw_json_set_number(json_t *object, const char *key, double value)
{
    if (isfinite(value))
        json_object_set_new(object, key, json_real(value));
}

const char *mw_json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double mw_json_number(const json_t *object, const char *key)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}
