/* Design and board files, good and bad. */
#include "model/fpga/simulate.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Five lines, and four. */
#define HEAD "[design]\nversion = 1\nclock_mhz = 250\n[kernel k]\ninterval = 1\n"
#define PORT "[port a]\nkernel = k\naccess = read\nwidth_bytes = 64\n"

static mw_fpga_design design;
static mw_fpga_board board;

static bool accepts(const char *text)
{
    REQUIRE(mw_fpga_board_open("arria10", &board, &test_error));
    return mw_fpga_design_parse(text, "d.ini", &design, &test_error) &&
           mw_fpga_design_check(&design, &board, "d.ini", &test_error);
}

static void order_and_letter_case_do_not_matter(void)
{
    REQUIRE(accepts("[Port A]\nKernel = K\nAccess = Write\nwidth_bytes = 0x20\n" HEAD));
    CU_ASSERT_EQUAL(design.parts[0].kernel, 1);
    CU_ASSERT_EQUAL(design.parts[0].port.access, MW_FPGA_WRITE);
    CU_ASSERT_EQUAL(design.parts[0].port.width_bytes, 32);
    CU_ASSERT_EQUAL(design.parts[0].port.bank, MW_FPGA_INTERLEAVED);
}

static void a_bad_design_gets_its_line_and_cause(void)
{
    CHECK_FAILS(accepts(HEAD PORT "strid_bytes = 4\n"), "d.ini:10: unknown key 'strid_bytes'; did you mean");
    CHECK_FAILS(accepts(HEAD PORT "every = 0\n"), "d.ini:10: every takes a whole number from 1 to 1024");
    CHECK_FAILS(accepts(HEAD PORT "count = 1.5\n"), "d.ini:10: count takes a whole number");
    CHECK_FAILS(accepts(HEAD PORT "coalescing = 0\n"), "d.ini:10: coalescing takes on or off, not '0'");
    CHECK_FAILS(accepts(HEAD PORT "bank = 2\n"), "port a is in bank 2, but the board's are 0 to 1");
    CHECK_FAILS(accepts(HEAD "[port a]\nkernel = q\n"), "d.ini:7: there is no kernel 'q'");
    CHECK_FAILS(accepts(HEAD "[port a]\nkernel = k\n"), "d.ini:7: [port a] needs 'access'");
    CHECK_FAILS(accepts(HEAD "[port k]\nkernel = k\n"), "d.ini:7: the name 'k' is taken");
    CHECK_FAILS(accepts(HEAD "[port dram]\nkernel = k\n"), "the name 'dram' is taken");
    CHECK_FAILS(accepts(HEAD "[port a.b]\nkernel = k\n"), "unlike 'a.b'");
    CHECK_FAILS(accepts(HEAD "[pipe p]\nfrom = k\n"), "d.ini:7: [pipe p] is none of");
    CHECK_FAILS(accepts(HEAD PORT "[channel c]\nfrom = k\n"), "[channel c] needs 'to'");
    CHECK_FAILS(accepts(HEAD), "needs 1 to 64 ports, not 0");
    CHECK_FAILS(accepts(""), "[design] needs 'version'");
    CHECK_FAILS(accepts("[design]\nversion = 2\n"), "d.ini:2: version takes 1, not '2'");
}

static void a_loop_of_channels_is_refused(void)
{
    CHECK_FAILS(accepts(HEAD PORT "[kernel j]\ninterval = 1\n[channel c]\nfrom = k\nto = j\n"
                                  "[channel d]\nfrom = j\nto = k\n"),
                "channel c is part of a loop");
}

static void an_impossible_board_is_refused(void)
{
    CHECK_FAILS(mw_fpga_board_open("h100", &board, &test_error), "neither a file nor a built-in FPGA board");
    CHECK_FAILS(mw_fpga_board_parse("[board]\nversion = 1\n", "b.ini", &board, &test_error),
                "b.ini: board.banks is missing");
    CHECK_FAILS(mw_fpga_board_parse("[board]\nword_bytes = 48\n", "b.ini", &board, &test_error),
                "b.ini:2: board.word_bytes takes a power of two");
    REQUIRE(accepts(HEAD PORT) && mw_fpga_set(&design, &board, "dram.refresh_ns", "9000", &test_error));
    CHECK_FAILS(mw_fpga_board_check(&board, &test_error), "more than half");
}

static void every_built_in_value_says_where_it_came_from(void)
{
    char *text = mw_fpga_board_text("arria10", &test_error);
    mw_ini ini;
    REQUIRE(text && mw_ini_parse(text, "arria10", &ini, &test_error));
    CU_ASSERT(ini.count > 0);
    for (size_t k = 0; k < ini.count; k++) {
        const char *comment = ini.entries[k].comment;
        CU_ASSERT(strstr(comment, "published: ") == comment || strstr(comment, "fitted: ") == comment ||
                  strstr(comment, "assumed: ") == comment);
    }
    mw_ini_free(&ini);
    free(text);
}

/* Sets a value of the board or of a port to its least or its greatest, or leaves it. */
static void set_at_random(const char *key, double min, double max, unsigned *seed)
{
    const int choice = rand_r(seed) % 3;
    char value[32];
    snprintf(value, sizeof value, "%.17g", choice ? min : max);
    if (choice < 2)
        REQUIRE(mw_fpga_set(&design, &board, key, value, &test_error));
}

static void extreme_values_stay_within_the_peak(void)
{
    unsigned seed = 1, simulated = 0;
    while (simulated < 100) {
        REQUIRE(accepts(HEAD PORT "[port w]\nkernel = k\naccess = write\nwidth_bytes = 4\n"));
        for (const mw_key *key = mw_fpga_board_keys; key->name; key++)
            set_at_random(key->name, key->min, key->max, &seed);
        set_at_random("a.width_bytes", 1, 1024, &seed);
        set_at_random("w.width_bytes", 1, 1024, &seed);
        set_at_random("a.stride_bytes", 1, 1 << 24, &seed);
        set_at_random("w.run", 1, 3, &seed);
        set_at_random("w.offset_bytes", 1, 1 << 30, &seed);
        if (!mw_fpga_board_check(&board, &test_error))
            continue;
        static mw_fpga_result result;
        REQUIRE(mw_fpga_simulate(&design, &board, 4000, &result, &test_error));
        /* The last burst that each bank starts may end after the 16 microseconds. */
        const double overrun_gbps = board.banks * board.burst_words * board.word_bytes / 16000;
        CU_ASSERT(result.bus_gbps >= 0 &&
                  result.bus_gbps <= 1.001 * mw_fpga_board_peak_gbps(&board) + overrun_gbps);
        simulated++;
    }
}

const mw_test mw_tests[] = {TEST(order_and_letter_case_do_not_matter),
                            TEST(a_bad_design_gets_its_line_and_cause),
                            TEST(a_loop_of_channels_is_refused),
                            TEST(an_impossible_board_is_refused),
                            TEST(every_built_in_value_says_where_it_came_from),
                            TEST(extreme_values_stay_within_the_peak),
                            {0}};
