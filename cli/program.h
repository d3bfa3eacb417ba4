/* `memwall explain` of a capture or a sequence: every launch, ranked by time. */
#ifndef MEMWALL_CLI_PROGRAM_H
#define MEMWALL_CLI_PROGRAM_H

#include "cli/inputs.h"

/* Whether the last points are the launches of one program, and if so the first of them. */
bool mw_cli_is_program(const mw_points *points, size_t *first);

bool mw_cli_explain_program(const mw_arguments *arguments, const mw_points *points, size_t first,
                            bool advises, mw_error *error);

#endif
