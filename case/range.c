#include "case/range.h"

#include "base/text.h"
#include "case/syntax.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* The ".." of a range, but not that of "../a.mtx". */
static char *find_range(char *text)
{
    for (char *dot = (char *)mw_find_outside(text, "."); *dot; dot = (char *)mw_find_outside(dot + 1, "."))
        if (dot[1] == '.' && dot[2] != '/')
            return dot;
    return NULL;
}

/* Whether the x at `at` starts a factor, as in "1024 x2" and "1Kix2", but not in "0x100", "max2" or "n * x2".
 */
static bool starts_factor(const char *text, const char *at)
{
    if (tolower((unsigned char)*at) != 'x' || !(isdigit((unsigned char)at[1]) || at[1] == ' '))
        return false;
    const char *word = at;
    while (word > text && (isalnum((unsigned char)word[-1]) || word[-1] == '_' || word[-1] == '.'))
        word--;
    if (word < at)
        return isdigit((unsigned char)*word) && strncmp(word, "0", (size_t)(at - word)) != 0;
    while (word > text && word[-1] == ' ')
        word--;
    return word > text && (isalnum((unsigned char)word[-1]) || strchr("_)}", word[-1]));
}

bool mw_value_range_split(char *text, bool plus_is_step, mw_value_range *range)
{
    char *dots = find_range(text);
    if (!dots)
        return false;
    *dots = '\0';
    *range = (mw_value_range){.first_text = text, .last_text = dots + 2};
    for (char *at = range->last_text; *(at = (char *)mw_find_outside(at, "xXsS+")); at++) {
        const bool adds =
            plus_is_step && *at == '+' && tolower((unsigned char)at[-1]) != 'e' && at > range->last_text;
        range->multiplies = starts_factor(range->last_text, at);
        range->step_text = range->multiplies || adds ? at + 1
                           : at[-1] == ' '           ? mw_after_word(at, "step")
                                                     : NULL;
        if (range->step_text) {
            *at = '\0';
            break;
        }
    }
    return true;
}

static uint64_t whole_steps(const mw_value_range *range, int64_t last)
{
    const int64_t first = range->first.integer, step = range->step.integer;
    uint64_t steps = range->multiplies ? 0 : ((uint64_t)last - (uint64_t)first) / (uint64_t)step;
    for (int64_t value = first; range->multiplies && value <= last / step; value *= step)
        steps++;
    return steps;
}

bool mw_value_range_plan(mw_value_range *range, mw_number first, mw_number last, mw_number step,
                         mw_error *error)
{
    const bool is_whole = first.is_integer && last.is_integer && step.is_integer;
    if (is_whole ? last.integer < first.integer : last.real < first.real)
        return mw_fail(error,
                       "the range %s..%s is empty: it ends below its start, and the smaller end comes first",
                       mw_number_text(first.real).text, mw_number_text(last.real).text);
    if (range->multiplies && (first.real <= 0 || step.real <= 1))
        return mw_fail(error, "a range that multiplies needs %s, or it never reaches its end",
                       is_whole ? "a start of 1 or more and a factor of 2 or more"
                                : "a start above 0 and a factor above 1");
    if (step.real <= 0)
        return mw_fail(error, "a range's step must be above 0, or it never reaches its end");
    range->first = is_whole ? first : mw_real(first.real);
    range->step = step;
    const double end = last.real + fabs(last.real) * 1e-12; /* 0.1..0.3 step 0.1 must reach 0.3 */
    const double steps = is_whole            ? (double)whole_steps(range, last.integer)
                         : range->multiplies ? log(end / first.real) / log(step.real)
                                             : (end - first.real) / step.real;
    range->count = (size_t)fmin(steps, MW_MAX_POINTS) + 1;
    return true;
}

mw_number mw_value_range_at(const mw_value_range *range, size_t index)
{
    const mw_number first = range->first, step = range->step;
    if (!first.is_integer)
        return mw_real(range->multiplies ? first.real * pow(step.real, (double)index)
                                         : first.real + step.real * (double)index);
    uint64_t value = (uint64_t)first.integer + (range->multiplies ? 0 : index * (uint64_t)step.integer);
    for (size_t k = 0; range->multiplies && k < index; k++)
        value *= (uint64_t)step.integer;
    return mw_integer((int64_t)value);
}
