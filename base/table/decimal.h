/* Numbers as spreadsheets save them, with either decimal mark and perhaps grouped thousands. */
#ifndef MEMWALL_BASE_TABLE_DECIMAL_H
#define MEMWALL_BASE_TABLE_DECIMAL_H

#include "base/error.h"
#include "base/number.h"

/* The marks that a file's numbers prove it to use. They settle what "1,234" means. */
typedef struct {
    bool point, comma;
} mw_decimal_marks;

void mw_note_decimal_mark(const char *text, mw_decimal_marks *marks);
bool mw_parse_decimal(const char *text, mw_decimal_marks marks, mw_number *number, mw_error *error);

/* Whether the text is a finite number just as C, JSON, pandas and R would all read it. */
bool mw_is_plain_number(const char *text);

#endif
