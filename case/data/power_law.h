/* Random graphs whose degrees follow a power law, as sparse matrices. */
#ifndef MEMWALL_CASE_DATA_POWER_LAW_H
#define MEMWALL_CASE_DATA_POWER_LAW_H

#include "case/data/source.h"

#define MW_POWER_LAW "power_law"

typedef struct {
    int64_t rows;
    double degree, exponent;
    int64_t seed;
} mw_power_law;

/* "power_law(1048576,16,2.1)". It has no spaces, since it may enter a point's label. */
typedef struct {
    char text[128];
} mw_graph_name;

/* Whether the whole text is "power_law(...)". */
bool mw_is_power_law(const char *text);

/* Fails if there can be no such graph. */
bool mw_power_law_name(const mw_power_law *law, mw_graph_name *name, mw_error *error);

/* `name` comes from mw_power_law_name. */
mw_source *mw_power_law_generate(const char *name, mw_error *error);

#endif
