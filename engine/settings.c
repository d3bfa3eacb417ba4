#include "engine/settings.h"

#include "base/alloc.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_POINTS = 100000 };

typedef struct {
    char *key;
    char **values;
    size_t count, capacity;
} key_values;

struct mw_sweep {
    key_values *keys;
    size_t key_count, key_capacity;
};

mw_sweep *mw_sweep_new(mw_error *error)
{
    return mw_alloc(1, sizeof(mw_sweep), error);
}

static void forget_values(key_values *key)
{
    while (key->count)
        free(key->values[--key->count]);
}

void mw_sweep_free(mw_sweep *sweep)
{
    if (!sweep)
        return;
    for (size_t k = 0; k < sweep->key_count; k++) {
        forget_values(&sweep->keys[k]);
        free(sweep->keys[k].values);
        free(sweep->keys[k].key);
    }
    free(sweep->keys);
    free(sweep);
}

/* Takes ownership of `text`, which is NULL after a failure. */
static bool add_value(key_values *key, char *text, mw_error *error)
{
    bool ok = text && mw_reserve(&key->values, &key->capacity, key->count + 1, sizeof *key->values, error);
    if (ok && key->count == MAX_POINTS)
        ok = mw_fail(error, "a sweep may have at most %d values", MAX_POINTS);
    if (ok)
        key->values[key->count++] = text;
    else
        free(text);
    return ok;
}

static bool add_number(key_values *key, double number, mw_error *error)
{
    return add_value(key, mw_format(error, "%.15g", number), error);
}

/* Cuts " x2" or " +64" from the end of a range. The x of "0x100" follows a lone zero, and is no step. */
static char *cut_step(char *last, char *kind)
{
    for (char *at = last + (*last != '\0'); *at; at++) {
        const bool in_hexadecimal = at == last + 1 && *last == '0';
        if ((*at == 'x' && !in_hexadecimal) || (*at == '+' && tolower((unsigned char)at[-1]) != 'e')) {
            *kind = *at;
            *at = '\0';
            return mw_trim(at + 1);
        }
    }
    return NULL;
}

static bool add_range(key_values *key, char *first_text, char *last_text, mw_error *error)
{
    char kind = '+';
    const char *step_text = cut_step(last_text, &kind);
    double first, last, step = 1;
    if (!mw_parse_number(first_text, &first, error) || !mw_parse_number(mw_trim(last_text), &last, error) ||
        (step_text && !mw_parse_number(step_text, &step, error)))
        return false;
    if (first > last)
        return mw_fail(error, "the range ends below its start");
    if (kind == 'x' ? step <= 1 || first <= 0 : step <= 0)
        return mw_fail(error, "the range never reaches its end");
    for (int k = 0;; k++) {
        const double value = kind == 'x' ? first * pow(step, k) : first + step * k;
        if (value > last + fabs(last) * 1e-12)
            return true;
        if (!add_number(key, value, error))
            return false;
    }
}

static bool add_item(key_values *key, char *item, mw_error *error)
{
    if (!*item)
        return mw_fail(error, "a value is missing");
    char *dots = strstr(item, "..");
    if (dots) {
        *dots = '\0';
        return add_range(key, mw_trim(item), mw_trim(dots + 2), error);
    }
    double number;
    if (mw_parse_number(item, &number, error))
        return add_number(key, number, error);
    return add_value(key, mw_format(error, "%s", item), error);
}

static bool add_list(key_values *key, const char *values, mw_error *error)
{
    char *copy = mw_format(error, "%s", values);
    bool ok = copy;
    for (char *item = copy, *comma; ok && item; item = comma) {
        comma = strchr(item, ',');
        if (comma)
            *comma++ = '\0';
        ok = add_item(key, mw_trim(item), error);
    }
    free(copy);
    return ok;
}

bool mw_sweep_set(mw_sweep *sweep, const char *key, const char *values, mw_error *error)
{
    size_t at = 0;
    while (at < sweep->key_count && strcmp(sweep->keys[at].key, key) != 0)
        at++;
    if (at == sweep->key_count) {
        if (!mw_reserve(&sweep->keys, &sweep->key_capacity, at + 1, sizeof *sweep->keys, error))
            return false;
        sweep->keys[at].key = mw_format(error, "%s", key);
        if (!sweep->keys[at].key)
            return false;
        sweep->key_count++;
    }
    forget_values(&sweep->keys[at]);
    return add_list(&sweep->keys[at], values, error) &&
           (mw_sweep_points(sweep) <= MAX_POINTS ||
            mw_fail(error, "the sweep has %zu points; the limit is %d", mw_sweep_points(sweep), MAX_POINTS));
}

static size_t combinations_from(const mw_sweep *sweep, size_t first_key)
{
    size_t count = 1;
    for (size_t k = first_key; k < sweep->key_count; k++)
        count *= sweep->keys[k].count;
    return count;
}

size_t mw_sweep_points(const mw_sweep *sweep)
{
    return combinations_from(sweep, 0);
}

size_t mw_sweep_keys(const mw_sweep *sweep)
{
    return sweep->key_count;
}

mw_param mw_sweep_value(const mw_sweep *sweep, size_t point, size_t key)
{
    const key_values *of = &sweep->keys[key];
    return (mw_param){of->key, of->values[point / combinations_from(sweep, key + 1) % of->count],
                      of->count > 1};
}
