/* The small pieces of syntax that all sections of a case file share. */
#ifndef MEMWALL_CASE_SYNTAX_H
#define MEMWALL_CASE_SYNTAX_H

#include "base/error.h"

#include <stddef.h>

/* The length of the C identifier at `text`, or 0. */
size_t mw_name_length(const char *text);

/* The first character of `stops` that is outside brackets and quotes, or else the end of the text. */
const char *mw_find_outside(const char *text, const char *stops);

/* Cuts the next comma-separated item from *rest, which becomes NULL after the last. A comma may end the list.
 */
bool mw_next_item(char **rest, char **item, mw_error *error);

/* Whether the whole text is "(a, b, ...)" or "{a, ...}". */
bool mw_is_tuple(const char *text);

/* If the text starts with `word`, in any letter case, returns what follows it, trimmed. */
char *mw_after_word(char *text, const char *word);

/* Trims, and removes a pair of quotes, in place. */
char *mw_unquote(char *text);

/* Whether the text holds something like "name.ext". */
bool mw_has_file_name(const char *text);

#endif
