/* Where memwall's CSV is not libcsv's as it comes. */
#include "base/record.h"
#include "tests/support/cases.h"

#include <stdio.h>

/* Each record as "LINE:FIELD|FIELD|", or NULL. */
static const char *records_of(const char *text, char separator)
{
    static char all[200];
    mw_record record = {0};
    mw_record_rewind(&record, text, 1, separator);
    bool ok;
    int length = 0;
    while ((ok = mw_record_next(&record, &test_error)) && record.filled) {
        length += sprintf(all + length, "%ld:", record.line);
        for (size_t k = 0; k < record.count; k++)
            length += sprintf(all + length, "%s|", mw_record_field(&record, k));
    }
    mw_record_free(&record);
    return ok ? all : NULL;
}

static void quotes_comments_and_blanks(void)
{
    CHECK_TEXT(records_of("a,5\" disk, \"b,\"\"c\"\"\" \n", ','), "1:a|5\" disk|b,\"c\"|");
    CHECK_TEXT(records_of("# it's \"open\n\n,,\n\"x\n# y\n\nz\",1\n2,", ','), "4:x\n# y\n\nz|1|8:2||");
    CHECK_TEXT(records_of("  1 \t 2  \"a b\" \n3", ' '), "1:1|2|a b|2:3|");
    CHECK_TEXT(records_of("\t1\t\t voilà ", '\t'), "1:|1||voilà|");
    CHECK_FAILS(records_of("\"a\"b,c\nd,\"e\"", ','), "text follows a closing quote");
    CHECK_FAILS(records_of("a\n\"b,c\nd", ','), "never closed");
}

const mw_test mw_tests[] = {TEST(quotes_comments_and_blanks), {0}};
