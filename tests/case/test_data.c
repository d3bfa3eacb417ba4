/* Buffers from the user's files. NumPy wrote the .npy samples. */
#include "base/files.h"
#include "tests/support/cases.h"

/* The buffer's scalars, which must be ints or doubles, as text; NULL on failure. */
static const char *numbers_of(const char *value)
{
    static char text[512];
    const mw_arg *arg = arg_of(value);
    text[0] = '\0';
    for (uint64_t k = 0; arg && k < arg->bytes / mw_scalar_bytes(arg->type.scalar); k++) {
        const void *data = mw_contents_data(arg->contents);
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%g", k ? " " : "",
                 arg->type.scalar == MW_INT ? ((const int32_t *)data)[k] : ((const double *)data)[k]);
    }
    return arg ? text : NULL;
}

static const char *numbers_in(const char *name, const char *file, const char *value)
{
    test_file(name, file);
    return numbers_of(value);
}

/* Copies a sample beside the case, without its last `cut` bytes. */
static void copy_sample(const char *name, size_t cut)
{
    char path[128];
    size_t bytes;
    snprintf(path, sizeof path, "tests/data/buffers/%s", name);
    char *data = mw_read_file(path, &bytes, &test_error);
    REQUIRE(data && mw_write_file(test_file("a.npy", ""), data, cut < bytes ? bytes - cut : 0, &test_error));
    free(data);
}

static void npy_of_any_type_and_order(void)
{
    static const char *const samples[] = {"int64.npy", "int16-big-endian.npy", "float32-fortran.npy",
                                          "float16-version-3.npy"};
    for (size_t k = 0; k < MW_COUNT(samples); k++) {
        copy_sample(samples[k], 0);
        CHECK_TEXT(numbers_of("int[] from a.npy"), "1 -2 3 4 5 300");
        CHECK_TEXT(numbers_of("double[] from column(a.npy, 2)"), "-2 5");
    }
    CHECK_TEXT(numbers_of("int3[] from a.npy"), "1 -2 3 0 4 5 300 0");
    CHECK_TEXT(numbers_of("int[rows(a.npy) + length(a.npy) - 2 * columns(a.npy)] from a.npy in host"),
               "1 -2");
    CHECK_FAILS(numbers_of("uint[] from a.npy"), "a.npy: element 1: -2 does not fit in the type uint");
    CHECK_FAILS(numbers_of("int[7] from a.npy"), "t.ini:5: a: a.npy has 6 elements, but the buffer needs 7");
    CHECK_FAILS(numbers_of("int4[] from a.npy"), "not a whole number of 16-byte elements");
    for (size_t cut = 1; cut < 180; cut++) {
        copy_sample("int64.npy", cut);
        CHECK_FAILS(numbers_of("int[] from a.npy"), cut < 165 ? "cut short" : "not a .npy file");
    }
    copy_sample("complex64.npy", 0);
    CHECK_FAILS(numbers_of("int[] from a.npy"), "the array's type is '<c8'");
}

static void raw_binary_is_taken_as_it_is(void)
{
    static const int32_t data[] = {7, -1, 0};
    REQUIRE(mw_write_file(test_file("made in here.dat", ""), data, sizeof data, &test_error));
    CHECK_TEXT(numbers_of("int[] from made in here.dat"), "7 -1 0");
    CHECK_TEXT(numbers_of("int[bytes(\"made in here.dat\") / 6] from \"made in here.dat\""), "7 -1");
    CHECK_FAILS(numbers_of("double[] from made in here.dat"), "not a whole number of 8-byte elements");
    CHECK_FAILS(numbers_of("length(made in here.dat)"), "use bytes(FILE)");
    CHECK_FAILS(numbers_in("a.mtx.gz", "x", "int[] from a.mtx.gz"), "unpack it first");
}

static void text_as_people_save_it(void)
{
    static const char *const single[] = {"1.5\n-2\n1e3",
                                         "\xef\xbb\xbfx\r\n 1.5 \r\n\r\n−2\r\n1000.0\r\n",
                                         "# made by savetxt\n1.5 -2  1e3\n",
                                         "1.5, -2, 1000,\n",
                                         "My data\n\nprice\n1,5\n-2\n1.000\n",
                                         "\"1.5\"\n\"-2\"\n\"1,000\"\n",
                                         "price\n1,5\n-2,0\n1000,0\n"};
    for (size_t k = 0; k < MW_COUNT(single); k++)
        CHECK_TEXT(numbers_in("a.txt", single[k], "double[] from a.txt"), "1.5 -2 1000");
    static const char *const several[] = {"id,unit price,name\n1,1.5,a b\n2,-2,c\n",
                                          "Export;2024\n\nID;Unit Price;Name\n1;1,5;a\n;;\n2;-2;b\n",
                                          "id\tunit price\n1\t1,5\n2\t-2\n",
                                          "  id   \"unit price\"\n  1    1.5\n  2     -2  \n",
                                          ",unit price\n0,1.5\n1,-2\n",
                                          "Exported,2024,\nid,unit price,name\n1,1.5,a\n2,-2,b\n",
                                          "# id unit_price\n1 1.5\n2 -2\n"};
    for (size_t k = 0; k < MW_COUNT(several); k++) {
        CHECK_TEXT(numbers_in("a.csv", several[k], "double[] from column(a.csv, unit price)"), "1.5 -2");
        CHECK_TEXT(numbers_of("double[rows(a.csv)] from column(a.csv, 2)"), "1.5 -2");
    }
}

static void bad_text_names_its_line(void)
{
    static const char *const cases[][2] = {{"1\n2\noops\n4\n", "a.txt:3: 'oops' is not a number"},
                                           {"x\n1\n2.5\n", "a.txt:3: 2.5 is not a whole number"},
                                           {"1 2\n3 4\n5\n", "a.txt:3: this row has 1 fields"},
                                           {"1,5\n2,25\n", "a.txt:1: the commas could be decimal marks"},
                                           {"x,y\n1,2\n", "choose one with column(FILE, NAME)"},
                                           {"", "no numbers"},
                                           {"x,y\na,1\nTotal,1\n", "a.txt:3: the last row is a total"},
                                           {"1;2\n;4\n", "a.txt:2: a number is missing"},
                                           {"x\nn/a\n2\n3\n", "a.txt:2: 'n/a' is not a number"},
                                           {"nan\n2\n", "a.txt:1: nan is not a whole"},
                                           {"x\n1O\n2\n", "a.txt:2: '1O' is not a number"}};
    for (size_t k = 0; k < MW_COUNT(cases); k++)
        CHECK_FAILS(numbers_in("a.txt", cases[k][0], "int[] from a.txt"), cases[k][1]);
    CHECK_FAILS(numbers_in("a.txt", "x,y\n1,2\n", "int[] from column(a.txt, z)"), "there is no column 'z'");
}

#define BANNER "%%MatrixMarket matrix "

static void a_matrix_becomes_csr(void)
{
    /* 5 0 2 / 0 0 0 / 2 0 7 */
    static const char *const files[] = {
        BANNER "coordinate real general\n% note\n3 3 5\n3 3 7\n1 3 2\n3 1 2e0\n1 1 4.5\n1 1 .5\n",
        "\xef\xbb\xbf%%matrixmarket MATRIX Coordinate Integer Symmetric\r\n\r\n 3\t3 3\r\n1 1 5 \r\n3 1 "
        "2\r\n\r\n3 3 7"};
    for (size_t k = 0; k < MW_COUNT(files); k++) {
        CHECK_TEXT(numbers_in("m.mtx", files[k], "int[rows(m.mtx) + 1] from row_offsets(m.mtx)"), "0 2 2 4");
        CHECK_TEXT(numbers_of("int[nonzeros(m.mtx)] from column_indices(m.mtx)"), "0 2 0 2");
        CHECK_TEXT(numbers_of("int[] from row_indices(m.mtx)"), "0 0 2 2");
        CHECK_TEXT(numbers_of("double[] from values(m.mtx)"), "5 2 2 7");
    }
    const char *values = "double[] from values(m.mtx)";
    CHECK_TEXT(numbers_in("m.mtx", BANNER "coordinate pattern general\n2 4 2\n2 4\n1 1\n", values), "1 1");
    CHECK_TEXT(numbers_in("m.mtx", BANNER "array real general\n2 2\n1\n2\n3\n4\n", values), "1 3 2 4");
    CHECK_TEXT(numbers_in("m.mtx", BANNER "array real skew-symmetric\n3 3\n1\n2\n3\n", values),
               "-1 -2 1 -3 2 3");
    CHECK_FAILS(numbers_of("double[] from m.mtx"), "choose an array");

    static const char *const bad[][2] = {
        {"3 3 1\n1 1 1\n", "m.mtx:1: expected a first line"},
        {BANNER "coordinate real general\n3 3 2\n1 1 1\n",
         "m.mtx:3: the file is cut short: it has 1 of its 2"},
        {BANNER "coordinate real general\n3 3 1\n1 1 1\n2 2 2\n", "m.mtx:4: there are more entries"},
        {BANNER "coordinate real general\n3 3 1\n0 1 1\n", "m.mtx:3: (0, 1) is outside"},
        {BANNER "coordinate real general\n3 3 1\n1 1 1,5\n", "m.mtx:3: '1,5' is not a number"},
        {BANNER "coordinate real general\n2000000000 3 0\n", "m.mtx:2: 2000000000 rows are too many"},
        {BANNER "coordinate real symmetric\n3 4 0\n", "must be square"}};
    for (size_t k = 0; k < MW_COUNT(bad); k++)
        CHECK_FAILS(numbers_in("m.mtx", bad[k][0], values), bad[k][1]);
}

static void a_sweep_reads_its_file_once(void)
{
    const char *path = test_file("once.txt", "4\n5\n");
    mw_case *c =
        case_of("global = length(file)\n[params]\nfile = once.txt\nk = 1, 2\n[args]\na = int[] from ${file}");
    mw_launch *first = c ? mw_case_launch(c, 0, &test_error) : NULL;
    REQUIRE(first && remove(path) == 0);
    mw_launch *second = mw_case_launch(c, 1, &test_error);
    mw_case_free(c);
    REQUIRE(second);
    CU_ASSERT_PTR_EQUAL(mw_contents_data(first->args->contents), mw_contents_data(second->args->contents));
    mw_launch_free(first);
    CU_ASSERT(second->global[0] == 2 && element_of(second->args, 1) == 5);
    mw_launch_free(second);
}

const mw_test mw_tests[] = {TEST(npy_of_any_type_and_order),
                            TEST(raw_binary_is_taken_as_it_is),
                            TEST(text_as_people_save_it),
                            TEST(bad_text_names_its_line),
                            TEST(a_matrix_becomes_csr),
                            TEST(a_sweep_reads_its_file_once),
                            {0}};
