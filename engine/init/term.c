#include "engine/init/draft.h"

#include <math.h>

term mw_term_of(size_t variable, int power)
{
    term t = {.factor = 1};
    t.powers[variable] = (int8_t)power;
    return t;
}

term mw_term_times(term a, const term *b, int power)
{
    a.factor *= pow(b->factor, power);
    for (size_t k = 0; k < VAR_COUNT; k++)
        a.powers[k] = (int8_t)(a.powers[k] + power * b->powers[k]);
    return a;
}

double mw_term_value(const term *t, const double *values)
{
    double above = t->factor, below = 1;
    for (size_t k = 0; k < VAR_COUNT; k++)
        *(t->powers[k] > 0 ? &above : &below) *= pow(values[k], fabs((double)t->powers[k]));
    return floor(above / below);
}

double mw_length_value(const length *l, const double *values)
{
    double value = l->spare;
    for (size_t k = 0; k < MOST_TERMS; k++)
        value += mw_term_value(&l->terms[k], values);
    return value;
}

length mw_length_times(length l, double factor)
{
    for (size_t k = 0; k < MOST_TERMS; k++)
        l.terms[k].factor *= factor;
    l.spare *= factor;
    return l;
}

bool mw_term_is_constant(const term *t)
{
    for (size_t k = 0; k < VAR_COUNT; k++)
        if (t->powers[k])
            return false;
    return true;
}
