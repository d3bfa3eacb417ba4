#include "base/table.h"
#include "tests/support/cases.h"

#include <jansson.h>
#include <math.h>

static const char *const required[] = {"case", "seconds", NULL};

/* It lives until the next call. */
static const char *written(const mw_table *table, mw_format_kind format)
{
    static char *text;
    size_t bytes;
    free(text);
    FILE *out = open_memstream(&text, &bytes);
    REQUIRE(out && mw_table_write(table, format, out, &test_error));
    fclose(out);
    return text;
}

static void each_format_of_one_table(void)
{
    mw_table *table = mw_table_new(&test_error);
    REQUIRE(table);
    mw_table_add_row(table);
    mw_table_set_text(table, "name", "=a_b|$");
    mw_table_set_number(table, "n", 17179869184);
    mw_table_set_number(table, "x", -0.1);
    mw_table_add_row(table);
    mw_table_set_text(table, "name", "é,\"");
    mw_table_set_number(table, "n", NAN);
    mw_table_set_number(table, "x", 210.46);

    CHECK_TEXT(written(table, MW_FORMAT_TABLE), "name              n        x\n"
                                                "=a_b|$  17179869184  -0.1000\n"
                                                "é,\"                    210.5\n");
    CHECK_TEXT(written(table, MW_FORMAT_CSV), "name,n,x\n\"'=a_b|$\",17179869184,-0.1\n\"é,\"\"\",,210.46\n");
    CHECK_TEXT(written(table, MW_FORMAT_JSON),
               "[\n  {\"name\": \"=a_b|$\", \"n\": 17179869184, \"x\": -0.1},\n"
               "  {\"name\": \"é,\\\"\", \"n\": null, \"x\": 210.46}\n]\n");
    CU_ASSERT(strstr(written(table, MW_FORMAT_MARKDOWN),
                     "| -------- | ----------: | ------: |\n| =a_b\\|\\$ |") != NULL);
    CU_ASSERT(strstr(written(table, MW_FORMAT_LATEX), "{lrr}") != NULL);
    CU_ASSERT(strstr(written(table, MW_FORMAT_LATEX), "\n=a\\_b\\textbar{}\\$ ") != NULL);
    mw_table_free(table);
}

static void tenths_are_not_padded(void)
{
    mw_table *table = mw_table_parse_csv("a,b,c\n1.3,1.3,1\n25,2.25,2\n", "f", NULL, &test_error);
    REQUIRE(table);
    CHECK_TEXT(written(table, MW_FORMAT_TABLE), "   a      b  c\n"
                                                " 1.3  1.300  1\n"
                                                "25.0  2.250  2\n");
    mw_table_free(table);
}

static void random_text(uint64_t *seed, char *text, size_t bytes)
{
    static const char *const pieces[] = {"=",  "+", "-", "@", "'", "\"", ",", ";",  "\n",
                                         "\t", " ", "#", "1", "a", "é",  "`", "\\", "."};
    *text = '\0';
    for (uint32_t count = next_random(seed, 6); count > 0; count--)
        strncat(text, pieces[next_random(seed, MW_COUNT(pieces))], bytes - strlen(text) - 1);
}

static void any_text_survives_csv_and_json(void)
{
    uint64_t seed = 2;
    mw_table *table = mw_table_new(&test_error);
    REQUIRE(table);
    for (int row = 0; row < 3000; row++) {
        char text[32];
        random_text(&seed, text, sizeof text);
        mw_table_add_row(table);
        mw_table_set_text(table, "case", text);
        mw_table_set_number(table, "seconds", row % 2 ? row / 7e3 : row / 1e3);
    }
    const char *csv = written(table, MW_FORMAT_CSV);
    CU_ASSERT(!strstr(csv, "\n=a,") && !strstr(csv, "\n@,") && strstr(csv, "\n'@,"));
    mw_table *back = mw_table_parse_csv(csv, "f", required, &test_error);
    json_t *json = json_loads(written(table, MW_FORMAT_JSON), 0, NULL);
    REQUIRE(back && json && mw_table_rows(back) == mw_table_rows(table));
    for (size_t row = 0; row < mw_table_rows(table); row++) {
        const char *text = mw_table_text(table, row, "case");
        double before, after;
        CHECK_TEXT(mw_table_text(back, row, "case"), text);
        if (*text)
            CHECK_TEXT(json_string_value(json_object_get(json_array_get(json, row), "case")), text);
        REQUIRE(mw_table_number(table, row, "seconds", &before, &test_error) &&
                mw_table_number(back, row, "seconds", &after, &test_error) && before == after);
    }
    json_decref(json);
    mw_table_free(back);
    mw_table_free(table);
}

static void csv_as_people_save_it(void)
{
    static const char *const saved[] = {
        "case,seconds\na,0.5\nb,1234.5",
        "\xef\xbb\xbf\"case\",\"seconds\"\r\n\"a\",\"0.5\"\r\n\r\n\"b\",\"1,234.5\"\r\n,\r\n",
        "sep=;\nResults of \"Monday\n\nCase; Seconds ;\na;0,5;\n;;\nb;1.234,5;\n",
        "\"Title\n\n# a comment\nx\tseconds\tcase\n1\t5E-1\ta\n2\t1\302\240234,5\tb\n",
        ",case,seconds,note\n0,a,0.5\n,case,seconds,note\n1,b,1234.5,fine\n"};
    for (size_t k = 0; k < MW_COUNT(saved); k++) {
        mw_table *table = mw_table_read_csv(test_file("t.csv", saved[k]), required, &test_error);
        double first, second;
        REQUIRE(table && mw_table_rows(table) == 2);
        REQUIRE(mw_table_number(table, 0, "seconds", &first, &test_error) &&
                mw_table_number(table, 1, "seconds", &second, &test_error));
        CU_ASSERT(first == 0.5 && second == 1234.5);
        CHECK_TEXT(mw_table_text(table, 1, "case"), "b");
        mw_table_free(table);
    }
}

static bool first_seconds(const char *csv, double *value)
{
    mw_table *table = mw_table_parse_csv(csv, "f", required, &test_error);
    const bool ok = table && mw_table_number(table, 0, "seconds", value, &test_error);
    mw_table_free(table);
    return ok;
}

static void other_rows_settle_an_ambiguous_number(void)
{
    double value;
    CU_ASSERT(first_seconds("case;seconds\na;1,234\nb;0,5\n", &value) && value == 1.234);
    CU_ASSERT(first_seconds("case;seconds\na;1.234\nb;0,5\n", &value) && value == 1234);
    CU_ASSERT(first_seconds("case;seconds\na;1,234\nb;0.5\n", &value) && value == 1234);
    CU_ASSERT(first_seconds("case,seconds\na,NA\n", &value) && isnan(value));
    CHECK_FAILS(first_seconds("case;seconds\na;1,234\n", &value),
                "f:2: column 'seconds': '1,234' could be 1234 or 1.234");
}

static void bad_csv_names_its_line(void)
{
    double value;
    CHECK_FAILS(first_seconds("", &value), "f: there is no header row");
    CHECK_FAILS(first_seconds("title\ncase,time\n", &value), "f:2: the header has no column 'seconds'");
    CHECK_FAILS(first_seconds("case,seconds,case\n", &value), "f:1: two columns are named 'case'");
    CHECK_FAILS(first_seconds("case,seconds\na,0,5\n", &value), "f:2: 3 fields, but the header has 2");
    CHECK_FAILS(first_seconds("case,seconds\n\"a\nb\",1\nc", &value), "f:4: the row ends after 1 of 2");
    CHECK_FAILS(first_seconds("case,seconds\n\"a,1\n", &value), "f:2: a quote is opened and never closed");
    CHECK_FAILS(first_seconds("case,seconds\n\na,5 ms\n", &value),
                "f:3: column 'seconds': '5 ms' is not a number");
}

const mw_test mw_tests[] = {TEST(each_format_of_one_table),
                            TEST(tenths_are_not_padded),
                            TEST(any_text_survives_csv_and_json),
                            TEST(csv_as_people_save_it),
                            TEST(other_rows_settle_an_ambiguous_number),
                            TEST(bad_csv_names_its_line),
                            {0}};
