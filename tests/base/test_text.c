/* Numbers, text, files, INI and threads. */
#include "base/encoding.h"
#include "base/files.h"
#include "base/ini_file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "tests/support/cases.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

static void numbers_as_typed(void)
{
    static const struct {
        const char *text;
        double value;
    } good[] = {{"0.5", 0.5},       {"2.5e6", 2.5e6}, {"700k", 7e5},   {"4GiB", 0x1p32},
                {"4 GB", 4e9},      {"1_000", 1000},  {"0x100", 256},  {" -.25 ", -0.25},
                {"1.5Mi", 1572864}, {"1E-3", 0.001},  {"1.1G", 1.1e9}, {"512B", 512}};
    for (size_t k = 0; k < MW_COUNT(good); k++) {
        double value = 0;
        REQUIRE(mw_parse_number(good[k].text, &value, &test_error));
        CHECK_NEAR(value, good[k].value, 0);
    }
    static const char *const bad[] = {"",   "nan",  "inf", "1,5",   "5m", "1e",
                                      "0x", "1__0", "3 4", "12abc", "--1"};
    double value;
    for (size_t k = 0; k < MW_COUNT(bad); k++)
        CHECK_FAILS(mw_parse_number(bad[k], &value, &test_error), "is not a number");
    CHECK_FAILS(mw_parse_number("1e999", &value, &test_error), "too large");
}

static void any_number_reads_back(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        const double value =
            ldexp((double)next_random(&seed, 1u << 31) / 7, (int)next_random(&seed, 200) - 120);
        double back = 0;
        REQUIRE(mw_parse_number(mw_number_text(value).text, &back, &test_error));
        REQUIRE(back == value);
    }
}

static void halves_round_to_nearest_even(void)
{
    for (uint16_t bits = 0; bits < 0x7bff; bits++) {
        const float value = mw_half_value(bits), midpoint = (value + mw_half_value((uint16_t)(bits + 1))) / 2;
        REQUIRE(mw_half_bits(value) == bits && mw_half_bits(midpoint) == bits + (bits & 1));
    }
    CU_ASSERT_EQUAL(mw_half_bits(-1.5f), 0xbe00);
    CU_ASSERT_EQUAL(mw_half_bits(65520), 0x7c00);
}

static void sizes_times_and_words(void)
{
    CU_ASSERT_STRING_EQUAL(mw_interval_text(0.0524, "-", 0.0638).text, "52.4-63.8 ms");
    CU_ASSERT_STRING_EQUAL(mw_interval_text(524e-6, " to ", 6.38e-3).text, "524 µs to 6.38 ms");
    CHECK_TEXT(mw_bytes_text(512).text, "512 B");
    CHECK_TEXT(mw_bytes_text(1000).text, "1000 B");
    CHECK_TEXT(mw_bytes_text(1572864).text, "1.5 MiB");
    CHECK_TEXT(mw_bytes_text(1048575).text, "1 MiB");
    CHECK_TEXT(mw_seconds_text(0.057).text, "57.0 ms");
    CHECK_TEXT(mw_seconds_text(0.0009999).text, "1.00 ms");
    static const char *const words[] = {"global", "local", "kernel"};
    CHECK_TEXT(mw_closest_word("lcoal", words, 3), "local");
    CU_ASSERT_PTR_NULL(mw_closest_word("threads", words, 3));
    mw_type type;
    CU_ASSERT(mw_type_parse("float3", &type) && mw_type_bytes(type) == 16);
    CU_ASSERT_FALSE(mw_type_parse("float5", &type));
}

static void text_however_it_was_saved(void)
{
    static const struct {
        const char *bytes;
        size_t size;
    } saved[] = {{"\xc3\xa9\nz", 4},
                 {"\xef\xbb\xbf\xc3\xa9\r\nz", 8},
                 {"\xe9\rz", 3},
                 {"\xff\xfe\xe9\0\r\0\n\0z\0", 10},
                 {"\xfe\xff\0\xe9\0\n\0z", 8},
                 {"\xe9\0\n\0z\0", 6}};
    for (size_t k = 0; k < MW_COUNT(saved); k++) {
        char *text = mw_decode_text(saved[k].bytes, saved[k].size, "f", &test_error);
        CHECK_TEXT(text, "é\nz");
        free(text);
    }
    CHECK_FAILS(mw_decode_text("ab\nc\0d", 6, "f", &test_error), "f:2: holds a NUL");
    CHECK_FAILS(mw_decode_text("\xff\xfez", 3, "f", &test_error), "cut short");
    CHECK_FAILS(mw_read_text(test_directory(), &test_error), "Is a directory");
}

/* Numbers give a detector no prose to go by, and the only other letter may come late. */
static void one_accent_among_many_numbers(void)
{
    static const char *const micro[] = {"\xb5", "\xc2\xb5"};
    for (size_t k = 0; k < 2 * MW_COUNT(micro); k++) {
        char *saved = mw_format(&test_error, "%0*d\n5 %ss\n", k < 2 ? 3 : 100000, 7, micro[k % 2]);
        char *text = mw_decode_text(saved, strlen(saved), "f", &test_error);
        CU_ASSERT(text && mw_ends_with(text, "7\n5 µs\n"));
        free(text);
        free(saved);
    }
}

static void writing_keeps_links_and_modes(void)
{
    const char *path = test_file("old", "old"), *link = test_file("link", "");
    REQUIRE(chmod(path, 0600) == 0 && unlink(link) == 0 && symlink(path, link) == 0);
    REQUIRE(mw_write_file(link, "new", 3, &test_error));
    char *text = mw_read_file(path, NULL, &test_error);
    CHECK_TEXT(text, "new");
    free(text);
    struct stat status;
    CU_ASSERT(stat(path, &status) == 0 && (status.st_mode & 0777) == 0600);
    CHECK_FAILS(mw_make_directory(path, &test_error), "not a directory");

    char deep[600];
    snprintf(deep, sizeof deep, "%s/a/b c/", test_directory());
    CHECK_FAILS(mw_write_file(deep, "", 0, &test_error), "cannot write");
    CU_ASSERT(mw_make_directory(deep, &test_error) && mw_make_directory(deep, &test_error));
    CU_ASSERT(stat(deep, &status) == 0 && S_ISDIR(status.st_mode));
}

static void ini_as_people_write_it(void)
{
    char *text = mw_format(
        &test_error,
        "\n## What it is\n  [ One ] ; note\n  a = 1 # why\n\tb: \"x # y\" ; z\nc = bob's#2.cl # it's\n"
        "d\xc2\xa0=\xc2\xa0“q”\nlong = %05000d\nempty = # nothing\n",
        7);
    mw_ini ini;
    REQUIRE(text && mw_ini_parse(text, "f", &ini, &test_error));
    REQUIRE(ini.count == 6);
    CHECK_TEXT(ini.description, "What it is");
    CHECK_TEXT(ini.entries[0].section, "one");
    CHECK_TEXT(ini.entries[0].comment, "why");
    CHECK_TEXT(ini.entries[1].value, "x # y");
    CHECK_TEXT(ini.entries[2].value, "bob's#2.cl");
    CHECK_TEXT(ini.entries[3].key, "d");
    CHECK_TEXT(ini.entries[3].value, "q");
    CU_ASSERT_EQUAL(strlen(ini.entries[4].value), 5000);
    CHECK_TEXT(ini.entries[5].value, "");
    CU_ASSERT_EQUAL(ini.entries[5].line, 9);
    mw_ini_free(&ini);
    free(text);

    CHECK_FAILS(mw_ini_parse("[s]\na=1\n[S]\na=2", "f", &ini, &test_error), "f:4: 'a' is given twice");
    CHECK_FAILS(mw_ini_parse("[s]\na=1\n  more", "f", &ini, &test_error), "f:3: expected 'key = value'");
    CHECK_FAILS(mw_ini_parse("[s\n", "f", &ini, &test_error), "f:1: the section's name has no closing ]");
}

static bool mark_or_fail(void *context, size_t index, mw_error *error)
{
    ((int *)context)[index]++;
    return index < 500 || mw_fail(error, "job %zu", index);
}

static void jobs_run_once_and_the_first_failure_wins(void)
{
    int runs[1000] = {0};
    CU_ASSERT(mw_parallel_for(0, 0, mark_or_fail, runs, &test_error));
    CHECK_FAILS(mw_parallel_for(MW_COUNT(runs), 4, mark_or_fail, runs, &test_error), "job 500");
    for (size_t k = 0; k <= 500; k++)
        CU_ASSERT_EQUAL(runs[k], 1);
    CU_ASSERT_EQUAL(runs[504], 0);
}

const mw_test mw_tests[] = {TEST(numbers_as_typed),
                            TEST(any_number_reads_back),
                            TEST(halves_round_to_nearest_even),
                            TEST(sizes_times_and_words),
                            TEST(text_however_it_was_saved),
                            TEST(one_accent_among_many_numbers),
                            TEST(writing_keeps_links_and_modes),
                            TEST(ini_as_people_write_it),
                            TEST(jobs_run_once_and_the_first_failure_wins),
                            {0}};
