#include "engine/settings.h"

#include "base/alloc.h"
#include "base/text.h"
#include "case/range.h"
#include "case/syntax.h"

#include <stdlib.h>
#include <string.h>

static void forget_values(mw_setting *key)
{
    while (key->count)
        free(key->values[--key->count]);
}

void mw_settings_free(mw_settings *settings)
{

    for (size_t k = 0; k < settings->key_count; k++) {
        forget_values(&settings->keys[k]);
        free(settings->keys[k].values);
        free(settings->keys[k].key);
    }
    free(settings->keys);
}

/* Takes ownership of `text`, which is NULL after a failure. */
static bool add_value(mw_setting *key, char *text, mw_error *error)
{
    bool ok = text && mw_grow(key->values, key->capacity, key->count, error);
    if (ok && key->count == MW_MAX_POINTS)
        ok = mw_fail(error, "a sweep may have at most %d values", MW_MAX_POINTS);
    if (ok)
        key->values[key->count++] = text;
    else
        free(text);
    return ok;
}

static bool add_number(mw_setting *key, double number, mw_error *error)
{
    return add_value(key, mw_format(error, "%.15g", number), error);
}

static bool add_range(mw_setting *key, mw_value_range *range, mw_error *error)
{
    double first, last, step = 1;
    bool ok = mw_parse_number(range->first_text, &first, error) &&
              mw_parse_number(range->last_text, &last, error) &&
              (!range->step_text || mw_parse_number(range->step_text, &step, error)) &&
              mw_value_range_plan(range, mw_real(first), mw_real(last), mw_real(step), error);
    for (size_t k = 0; ok && k < range->count; k++)
        ok = add_number(key, mw_value_range_at(range, k).real, error);
    return ok;
}

static bool add_item(mw_setting *key, char *item, mw_error *error)
{
    mw_value_range range;
    if (mw_value_range_split(item, true, &range))
        return add_range(key, &range, error);
    double number;
    if (mw_parse_number(item, &number, error))
        return add_number(key, number, error);
    return add_value(key, mw_format(error, "%s", item), error);
}

static bool add_list(mw_setting *key, const char *values, mw_error *error)
{
    char *copy = mw_format(error, "%s", values);
    bool ok = copy && (!mw_ends_with(values, ",") || mw_fail(error, "a value is missing"));
    for (char *rest = copy, *item; ok && rest;)
        ok = mw_next_item(&rest, &item, error) && add_item(key, item, error);
    free(copy);
    return ok;
}

bool mw_settings_set(mw_settings *settings, const char *key, const char *values, mw_error *error)
{
    size_t at = 0;
    while (at < settings->key_count && strcmp(settings->keys[at].key, key) != 0)
        at++;
    if (at == settings->key_count) {
        if (!mw_grow(settings->keys, settings->key_capacity, at, error))
            return false;
        settings->keys[at].key = mw_format(error, "%s", key);
        if (!settings->keys[at].key)
            return false;
        settings->key_count++;
    }
    forget_values(&settings->keys[at]);
    return add_list(&settings->keys[at], values, error) &&
           (mw_settings_points(settings) <= MW_MAX_POINTS ||
            mw_fail(error, "the sweep has %zu points; the limit is %d", mw_settings_points(settings),
                    MW_MAX_POINTS));
}

static size_t combinations_from(const mw_settings *settings, size_t first_key)
{
    size_t count = 1;
    for (size_t k = first_key; k < settings->key_count; k++)
        count *= settings->keys[k].count;
    return count;
}

size_t mw_settings_points(const mw_settings *settings)
{
    return combinations_from(settings, 0);
}

mw_param mw_settings_value(const mw_settings *settings, size_t point, size_t key)
{
    const mw_setting *of = &settings->keys[key];
    return (mw_param){of->key, of->values[point / combinations_from(settings, key + 1) % of->count],
                      of->count > 1};
}
