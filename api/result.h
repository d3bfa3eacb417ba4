/* Inside libmemwall: what a study found. */
#ifndef MEMWALL_API_RESULT_H
#define MEMWALL_API_RESULT_H

#include "api/memwall.h"
#include "base/table.h"

enum { MW_API_TABLES = MEMWALL_FIXES + 1 };

struct memwall_result {
    mw_table *tables[MW_API_TABLES];
    char *json[MW_API_TABLES]; /* NULL until it is asked for */
    char *explanation, *notes;
};

/* With empty tables, and no texts. */
memwall_result *mw_api_result_new(mw_error *error);

#endif
