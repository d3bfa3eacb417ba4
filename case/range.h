/* Ranges of values: "1..8", "1Mi..64Mi x2" and "100..500 step 100". */
#ifndef MEMWALL_CASE_RANGE_H
#define MEMWALL_CASE_RANGE_H

#include "base/number.h"

#include <stddef.h>

enum { MW_MAX_POINTS = 100000 };

typedef struct {
    char *first_text, *last_text, *step_text; /* the last may be NULL */
    bool multiplies;                          /* the step is a factor */
    mw_number first, step;
    size_t count; /* MW_MAX_POINTS + 1 stands for more */
} mw_value_range;

/* Cuts the text up in place, if it is a range. Where its ends are no expressions, a "+" may stand for "step".
 */
bool mw_value_range_split(char *text, bool plus_is_step, mw_value_range *range);

/* Counts the values, given what the three texts are worth. They are integers if all three are. */
bool mw_value_range_plan(mw_value_range *range, mw_number first, mw_number last, mw_number step,
                         mw_error *error);

mw_number mw_value_range_at(const mw_value_range *range, size_t index);

#endif
