/* A simulation's result as rows of a table. The columns are described in docs/fpga.md. */
#ifndef MEMWALL_MODEL_FPGA_REPORT_H
#define MEMWALL_MODEL_FPGA_REPORT_H

#include "base/table.h"
#include "model/fpga/cause.h"

/* To one decimal place, which is all that a simulation of this length supports. */
static inline double mw_fpga_percent(double share)
{
    return round(1000 * share) / 10;
}

/* Each fills in the table's newest row. */
void mw_fpga_report_site(const mw_fpga_design *design, const mw_fpga_site *site, mw_table *table);
void mw_fpga_report_total(const mw_fpga_board *board, const mw_fpga_result *result, mw_table *table);

#endif
