#include "model/fpga/fields.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_FIELDS = 32 };

const mw_fpga_field *mw_fpga_field_find(const mw_fpga_field *fields, const char *key, mw_error *error)
{
    const char *keys[MAX_FIELDS];
    size_t count = 0;
    for (; count < MAX_FIELDS && fields[count].key; count++) {
        if (strcasecmp(fields[count].key, key) == 0)
            return &fields[count];
        keys[count] = fields[count].key;
    }
    const char *closest = mw_closest_word(key, keys, count);
    if (closest)
        mw_error_set(error, false, "unknown key '%s'; did you mean '%s'?", key, closest);
    else
        mw_error_set(error, false, "unknown key '%s'", key);
    return NULL;
}

void mw_fpga_fields_reset(const mw_fpga_field *fields, void *record)
{
    for (const mw_fpga_field *field = fields; field->key; field++)
        *mw_fpga_field_value(field, record) = field->fallback;
}

static bool allows(const mw_fpga_field *field, double value)
{
    int exponent;
    if (field->kind == MW_FPGA_WORDS_ONLY || value < field->min || value > field->max)
        return false;
    if (field->kind == MW_FPGA_POWER_OF_TWO)
        return frexp(value, &exponent) == 0.5;
    return field->kind == MW_FPGA_REAL || value == floor(value);
}

static bool refuse(const mw_fpga_field *field, const char *text, mw_error *error)
{
    static const char *const kinds[] = {[MW_FPGA_REAL] = "a number",
                                        [MW_FPGA_WHOLE] = "a whole number",
                                        [MW_FPGA_POWER_OF_TWO] = "a power of two"};
    char choices[256] = "";
    if (field->kind != MW_FPGA_WORDS_ONLY && field->min == field->max)
        snprintf(choices, sizeof choices, "%g", field->min);
    else if (field->kind != MW_FPGA_WORDS_ONLY)
        snprintf(choices, sizeof choices, "%s from %.10g to %.10g", kinds[field->kind], field->min,
                 field->max);
    for (const char *const *word = field->words; word && *word; word++) {
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", used ? " or " : "", *word);
    }
    return mw_fail(error, "%s takes %s, not '%s'", field->key, choices, text);
}

bool mw_fpga_fields_set(const mw_fpga_field *fields, void *record, const char *key, const char *text,
                        mw_error *error)
{
    const mw_fpga_field *field = mw_fpga_field_find(fields, key, error);
    if (!field)
        return false;
    for (int k = 0; field->words && field->words[k]; k++) {
        if (strcasecmp(text, field->words[k]) == 0) {
            *mw_fpga_field_value(field, record) = -1 - k;
            return true;
        }
    }
    double value;
    if (!mw_parse_number(text, &value, error) || !allows(field, value))
        return refuse(field, text, error);
    *mw_fpga_field_value(field, record) = value;
    return true;
}

const char *mw_fpga_fields_missing(const mw_fpga_field *fields, void *record)
{
    for (const mw_fpga_field *field = fields; field->key; field++)
        if (isnan(*mw_fpga_field_value(field, record)))
            return field->key;
    return NULL;
}
