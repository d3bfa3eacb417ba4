/* Parses the expressions of a case file. */
#ifndef MEMWALL_CASE_EXPRESSION_H
#define MEMWALL_CASE_EXPRESSION_H

#include "case/program.h"
#include "case/scope.h"

bool mw_evaluate(const char *text, mw_scope *scope, mw_number *value, mw_error *error);
bool mw_evaluate_integer(const char *text, mw_scope *scope, int64_t *value, mw_error *error);

/* The expression after `of`, which may use `i`, random() and zipf(). `key` chooses the random numbers. The
 * caller frees the program, even after a failure. */
bool mw_compile_contents(const char *text, mw_scope *scope, uint64_t key, mw_program *program,
                         mw_error *error);

#endif
