/* Getting and setting members of jansson objects, with any text and any number. */
#ifndef MEMWALL_BASE_JSON_H
#define MEMWALL_BASE_JSON_H

#include <jansson.h>

/* Bytes that are not UTF-8 become "?". */
json_t *mw_json_string(const char *text);

void mw_json_set_text(json_t *object, const char *key, const char *text);

/* NaN and the infinities, which JSON lacks, are left out. */
void mw_json_set_number(json_t *object, const char *key, double value);

/* "" or NaN where the object is NULL or has no such member. */
const char *mw_json_text(const json_t *object, const char *key);
double mw_json_number(const json_t *object, const char *key);

#endif
