/* A buffer that is computed from the whole of another: prefix_sums(a), sorted(a) or sorted_order(a). */
#ifndef MEMWALL_CASE_DERIVED_H
#define MEMWALL_CASE_DERIVED_H

#include "case/buffer.h"

/* Whether the text after `from` calls one of these functions. */
bool mw_is_derivation(char *source);

/* Gives the contents their data, and the argument its size if it has none. `source` is cut up. */
bool mw_derive(mw_arg *arg, mw_contents *contents, char *source, mw_scope *scope, mw_error *error);

#endif
