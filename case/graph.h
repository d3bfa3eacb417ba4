/* A generated graph where a file may stand: `power_law(n, 2 * 8, 2.1)`. */
#ifndef MEMWALL_CASE_GRAPH_H
#define MEMWALL_CASE_GRAPH_H

#include "case/data/power_law.h"
#include "case/scope.h"

/* If *file is a graph, works out its arguments and points *file to the name, kept in `name`, by which the
 * store knows it. */
bool mw_graph_resolve(const char **file, mw_scope *scope, mw_graph_name *name, mw_error *error);

#endif
