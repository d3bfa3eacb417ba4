#include "base/keys.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_KEYS = 256 };

const mw_key *mw_key_find(const mw_key *keys, const char *name, const char *refusal, mw_error *error)
{
    const char *names[MAX_KEYS];
    size_t count = 0;
    for (; count < MAX_KEYS && keys[count].name; count++) {
        if (strcasecmp(keys[count].name, name) == 0)
            return &keys[count];
        names[count] = keys[count].name;
    }
    if (error) {
        mw_error_set(error, false, "%s '%s'", refusal, name);
        mw_suggest(name, names, count, error);
    }
    return NULL;
}

bool mw_key_check(const mw_key *key, double value, mw_error *error)
{
    int exponent;
    if (!(value >= key->min && value <= key->max))
        return mw_fail(error, "%s must be from %.15g to %.15g, not %.15g", key->name, key->min, key->max,
                       value);
    if (key->kind == MW_KEY_WHOLE && value != floor(value))
        return mw_fail(error, "%s must be a whole number, not %.15g", key->name, value);
    if (key->kind == MW_KEY_POWER_OF_TWO && frexp(value, &exponent) != 0.5)
        return mw_fail(error, "%s must be a power of two, not %.15g", key->name, value);
    return true;
}

void mw_keys_reset(const mw_key *keys, void *record)
{
    for (const mw_key *key = keys; key->name; key++)
        *mw_key_value(key, record) = key->fallback;
}

static bool refuse(const mw_key *key, const char *text, mw_error *error)
{
    static const char *const kinds[] = {[MW_KEY_REAL] = "a number",
                                        [MW_KEY_WHOLE] = "a whole number",
                                        [MW_KEY_POWER_OF_TWO] = "a power of two"};
    char choices[256] = "";
    if (key->kind != MW_KEY_WORDS_ONLY && key->min == key->max)
        snprintf(choices, sizeof choices, "%g", key->min);
    else if (key->kind != MW_KEY_WORDS_ONLY)
        snprintf(choices, sizeof choices, "%s from %.10g to %.10g", kinds[key->kind], key->min, key->max);
    for (const char *const *word = key->words; word && *word; word++) {
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", used ? " or " : "", *word);
    }
    return mw_fail(error, "%s takes %s, not '%s'", key->name, choices, text);
}

bool mw_keys_set(const mw_key *keys, void *record, const char *name, const char *text, mw_error *error)
{
    const mw_key *key = mw_key_find(keys, name, "unknown key", error);
    if (!key)
        return false;
    for (int k = 0; key->words && key->words[k]; k++) {
        if (strcasecmp(text, key->words[k]) == 0) {
            *mw_key_value(key, record) = -1 - k;
            return true;
        }
    }
    double value;
    if (key->kind == MW_KEY_WORDS_ONLY || !mw_parse_number(text, &value, error) ||
        !mw_key_check(key, value, error))
        return refuse(key, text, error);
    *mw_key_value(key, record) = value;
    return true;
}

const mw_key *mw_keys_missing(const mw_key *keys, void *record)
{
    for (const mw_key *key = keys; key->name; key++)
        if (isnan(*mw_key_value(key, record)))
            return key;
    return NULL;
}
