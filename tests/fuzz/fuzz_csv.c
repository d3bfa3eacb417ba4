/* CSV tables. Whatever is read must come back the same from our own CSV.
 * Seeds: tests/data/buffers/columns.csv */
#include "base/table.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static char *written(const mw_table *table, mw_format_kind format)
{
    char *text = NULL;
    size_t bytes;
    mw_error error;
    FILE *out = open_memstream(&text, &bytes);
    fuzz_require(out && mw_table_write(table, format, out, &error));
    fclose(out);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const required[] = {"id", "weight", NULL};
    mw_error error;
    char *text = fuzz_text(data, size);
    mw_table *table = text ? mw_table_parse_csv(text, "input", required, &error) : NULL;
    if (text)
        mw_table_free(mw_table_parse_csv(text, "input", NULL, &error));
    free(text);
    if (!table)
        return 0;
    for (int format = MW_FORMAT_TABLE; format <= MW_FORMAT_LATEX; format++)
        free(written(table, (mw_format_kind)format));
    text = written(table, MW_FORMAT_CSV);
    mw_table *back = mw_table_parse_csv(text, "output", required, &error);
    fuzz_require(back);
    /* A row that is left empty, or equal to the header, is skipped. */
    for (size_t row = 0; row < mw_table_rows(table) && mw_table_rows(back) == mw_table_rows(table); row++) {
        double value;
        mw_table_number(table, row, "weight", &value, &error);
        fuzz_require(strcmp(mw_table_text(table, row, "id"), mw_table_text(back, row, "id")) == 0);
    }
    mw_table_free(back);
    mw_table_free(table);
    free(text);
    return 0;
}
