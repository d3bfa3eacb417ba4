/* A simulation's result as rows of a table. The columns are described in docs/fpga.md. */
#ifndef MEMWALL_MODEL_FPGA_REPORT_H
#define MEMWALL_MODEL_FPGA_REPORT_H

#include "base/table.h"
#include "model/fpga/report.h"
#include "model/fpga/simulate.h"

/* To one decimal place, which is all that a simulation of this length supports. */
static inline double mw_fpga_percent(double share)
{
    return round(1000 * share) / 10;
}

/* Each fills in the table's newest row. */
void mw_fpga_report_site(const mw_fpga_design *design, const mw_fpga_site *site, mw_table *table);
void mw_fpga_report_total(const mw_fpga_board *board, const mw_fpga_result *result, mw_table *table);

typedef struct {
    const mw_fpga_site *port; /* the memory access behind the stall, or NULL if it is a kernel's own pace */
    char text[512];           /* "" if the site hardly stalls */
} mw_fpga_cause;

mw_fpga_cause mw_fpga_find_cause(const mw_fpga_design *design, const mw_fpga_board *board,
                                 const mw_fpga_result *result, const mw_fpga_site *site);

/* Returned by value, so that it can stand in a printf. */
typedef struct {
    char text[MW_FPGA_NAME_BYTES + 16];
} mw_fpga_name;

/* "a", or "a[2]" for one of several copies. */
mw_fpga_name mw_fpga_site_name(const mw_fpga_design *design, const mw_fpga_site *site);

#endif
