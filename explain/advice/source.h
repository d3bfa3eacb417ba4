/* Reads names and pieces out of a kernel's text, and makes small edits to it. Nothing here parses C: a wrong
 * guess gives a plainer example, or an edit that does not compile and so is not offered. */
#ifndef MEMWALL_EXPLAIN_ADVICE_SOURCE_H
#define MEMWALL_EXPLAIN_ADVICE_SOURCE_H

#include "case/launch.h"
#include "trace/workload.h"

#include <regex.h>

#define MW_IDENTIFIER "[A-Za-z_][A-Za-z0-9_]*"

typedef struct {
    char text[96];
} mw_snippet;

/* The launch's OpenCL or CUDA text; NULL for PTX, or if there is no launch. */
const char *mw_source_of(const mw_launch *launch);

/* An extended regular expression, whose groups go to `parts`. */
bool mw_match(const char *text, const char *pattern, regmatch_t *parts, size_t count);
mw_snippet mw_snippet_of(const char *text, regmatch_t part);

/* The array's own name, even where the compiler has lumped it with others; else `otherwise`. */
mw_snippet mw_array_name(const mw_workload *workload, const mw_site *site, const char *otherwise);

/* What stands in the first brackets after `name` on the site's line; else "i". */
mw_snippet mw_index_text(const mw_site *site, const char *name);

/* The type of its elements, as it is declared; else "T". */
mw_snippet mw_declared_type(const mw_launch *launch, const char *name);

/* A copy with spaces for its comments, whose lines stay where they were. Free it with free(). */
char *mw_without_comments(const char *text, mw_error *error);

/* Replaces whole words, all at once: pairs[k][0] by pairs[k][1]. Free the result with free(). */
char *mw_replace_words(const char *text, const char *const (*pairs)[2], size_t count, mw_error *error);

#endif
