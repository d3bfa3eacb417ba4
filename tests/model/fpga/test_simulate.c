/* Each mechanism alone, on a board that otherwise loses no time. A cycle is 4 ns, and a bank moves a word of
 * 64 bytes in each: 16 GB/s. */
#include "model/fpga/report.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

static const char one_kernel[] =
    "[design]\nversion = 1\nclock_mhz = 250\n"
    "[kernel k]\ninterval = 1\n"
    "[port a]\nkernel = k\naccess = read\nwidth_bytes = 64\nbank = 0\n"
    "[port w]\nkernel = k\naccess = write\nwidth_bytes = 64\nbank = 0\ncount = 0\n";

/* Its sites are a, w, then the writing and the reading end of each channel. */
static const char three_kernels[] = "[design]\nversion = 1\nclock_mhz = 250\n"
                                    "[kernel first]\ninterval = 1\n"
                                    "[kernel middle]\ninterval = 1\n"
                                    "[kernel last]\ninterval = 1\n"
                                    "[port a]\nkernel = first\naccess = read\nwidth_bytes = 64\nbank = 0\n"
                                    "[port w]\nkernel = last\naccess = write\nwidth_bytes = 64\nbank = 1\n"
                                    "[channel up]\nfrom = first\nto = middle\ndepth = 8\n"
                                    "[channel down]\nfrom = middle\nto = last\ndepth = 8\n";
enum { LOAD, STORE, UP_WRITE, UP_READ, DOWN_WRITE, DOWN_READ };

static mw_fpga_design design;
static mw_fpga_board board;
static mw_fpga_result result;

/* `settings` is like "a.count=2 dram.refresh_ns=100". Returns the useful GB/s. */
static double simulate(const char *text, const char *settings)
{
    REQUIRE(mw_fpga_board_open("tests/data/fpga/board-v1.ini", &board, &test_error));
    REQUIRE(mw_fpga_design_parse(text, "design", &design, &test_error));
    char key[64], value[64];
    for (int used; sscanf(settings, " %63[^=]=%63s%n", key, value, &used) == 2; settings += used)
        REQUIRE(mw_fpga_set(&design, &board, key, value, &test_error));
    REQUIRE(mw_fpga_design_check(&design, &board, "design", &test_error));
    REQUIRE(mw_fpga_simulate(&design, &board, 40000, &result, &test_error));
    return result.read_gbps + result.write_gbps;
}

#define CHECK_GBPS(settings, expected) CHECK_NEAR(simulate(one_kernel, settings), expected, 0.01)

static mw_fpga_cause cause_at(int site)
{
    return mw_fpga_find_cause(&design, &board, &result, &result.sites[site]);
}

static bool cause_says(int site, const char *part)
{
    const mw_fpga_cause cause = cause_at(site);
    return strstr(cause.text, part) != NULL;
}

static void a_narrow_port_moves_its_width_each_cycle(void)
{
    CHECK_GBPS("a.width_bytes=4", 1);
    CU_ASSERT_EQUAL(result.sites[0].stall, 0);
    CHECK_NEAR(result.sites[0].occupancy, 1, 0);
    CHECK_NEAR(result.sites[0].burst_words, 16, 0);
    CHECK_NEAR(result.sites[0].efficiency, 1, 0.01);
    CU_ASSERT_EQUAL(cause_at(0).text[0], '\0');
    CHECK_GBPS("a.width_bytes=4 design.clock_mhz=125", 0.5);
    CHECK_GBPS("a.width_bytes=4 k.interval=4", 0.25);
    CHECK_GBPS("a.width_bytes=4 a.every=10", 0.1);
    CHECK_GBPS("a.width_bytes=4 lsu.bubble_share=0.25", 0.75);
}

static void one_word_a_cycle_saturates_a_bank(void)
{
    CHECK_GBPS("", 16);
    CHECK_GBPS("design.clock_mhz=400", 16);
    CHECK_GBPS("a.count=2", 16);
    CHECK_NEAR(result.sites[1].occupancy, 0.5, 0.01);
    CHECK_GBPS("design.clock_mhz=500", 16);
    CHECK_NEAR(result.sites[0].stall, 0.5, 0.01);
    CU_ASSERT(cause_says(0, "bank 0 is saturated (100% data"));
}

static void placement_decides_how_many_banks_work(void)
{
    CHECK_GBPS("a.count=4", 16);
    CHECK_GBPS("a.count=4 a.bank=spread", 32);
    CHECK_GBPS("a.count=4 a.bank=interleaved", 32);
    CHECK_GBPS("a.bank=interleaved board.interleave_bytes=256", 16);
    CHECK_NEAR(result.sites[0].burst_words, 4, 0);
    /* Every access of this stride falls in one bank's stripes. */
    CHECK_GBPS("a.count=4 a.bank=interleaved a.stride_bytes=2048", 16);
}

static void a_port_passes_at_most_a_word_a_cycle(void)
{
    CHECK_GBPS("a.width_bytes=256 a.bank=interleaved", 16);
    CU_ASSERT(cause_says(0, "at most one 64-byte word"));
}

static void an_access_across_a_word_takes_two_cycles(void)
{
    CHECK_GBPS("a.width_bytes=16 a.offset_bytes=4", 4 * 4.0 / 5); /* one in four crosses */
    CU_ASSERT(cause_says(0, "25% of its accesses are misaligned"));
    CHECK_GBPS("a.width_bytes=16 a.offset_bytes=16", 4);
    CHECK_GBPS("a.offset_bytes=4", 8);
    CHECK_GBPS("a.count=0 w.count=1 w.offset_bytes=4", 8);
}

static void unused_bytes_lower_the_efficiency(void)
{
    CHECK_GBPS("a.width_bytes=16 a.stride_bytes=64 a.count=2", 4);
    CHECK_NEAR(result.sites[0].efficiency, 0.25, 0.01);
    CHECK_NEAR(result.sites[0].burst_words, 16, 0.01);
    CHECK_GBPS("a.width_bytes=4 a.coalescing=off a.count=2", 1);
    CHECK_NEAR(result.sites[0].efficiency, 1.0 / 16, 0.01);
    CHECK_NEAR(result.sites[0].burst_words, 1, 0);
}

static void a_burst_ends_at_a_gap_a_limit_or_a_timeout(void)
{
    simulate(one_kernel, "a.stride_bytes=128");
    CHECK_NEAR(result.sites[0].burst_words, 1, 0);
    simulate(one_kernel, "a.width_bytes=4 lsu.burst_accesses=64");
    CHECK_NEAR(result.sites[0].burst_words, 4, 0);
    simulate(one_kernel, "a.count=0 w.count=1 w.width_bytes=4 w.every=100");
    CHECK_NEAR(result.sites[0].efficiency, 1.0 / 16, 0.01);
}

static void waiting_for_a_busy_bank_does_not_shorten_bursts(void)
{
    CHECK_GBPS("a.count=8 a.width_bytes=32 lsu.loads_in_flight=100 lsu.timeout_cycles=4", 16);
    CHECK_NEAR(result.sites[3].burst_words, 16, 0.01);
}

static void changing_port_costs_time(void)
{
    CHECK_GBPS("dram.port_switch_ns=16", 16);
    CHECK_GBPS("dram.port_switch_ns=16 a.count=2", 16 * 64.0 / (64 + 16));
    CHECK_NEAR(result.bank_shares[0][MW_FPGA_ARBITRATION], 0.2, 0.01);
    CHECK_GBPS("dram.port_switch_ns=16 a.count=2 dram.batch_words=64", 16 * 256.0 / (256 + 16));
}

static void batching_spreads_the_cost_of_turning_the_bus(void)
{
    CHECK_GBPS("w.count=1 dram.turnaround_ns=64", 16 * 64.0 / (64 + 64));
    CHECK_GBPS("w.count=1 dram.turnaround_ns=64 dram.batch_words=64", 16 * 256.0 / (256 + 64));
    CHECK_GBPS("w.count=1 dram.turnaround_ns=64 w.bank=1", 32);
}

static void refresh_takes_its_share(void)
{
    CHECK_GBPS("dram.refresh_ns=100", 16 * 0.9);
}

static void only_jumps_and_conflicts_wait_for_a_row(void)
{
    CHECK_GBPS("dram.row_miss_ns=12", 16);
    CHECK_GBPS("dram.row_miss_ns=12 a.run=1", 16 * 4.0 / (4 + 12));
    /* Two streams close each other's row at each burst, but for the one in eight that starts a new row. */
    CHECK_GBPS("dram.row_miss_ns=64 dram.open_rows=1 a.count=2", 16 * 64 / (64 + 64 * 7.0 / 8));
}

static void latency_bounds_the_rate_by_littles_law(void)
{
    CHECK_GBPS("dram.latency_ns=996 lsu.loads_in_flight=10 a.coalescing=off", 10 * 64 / 1000.0);
    CU_ASSERT(cause_says(0, "in flight"));
}

static void a_starved_channel_is_traced_to_its_load(void)
{
    simulate(three_kernels, "a.offset_bytes=4");
    CHECK_NEAR(result.sites[DOWN_READ].stall, 0.5, 0.01);
    CHECK_NEAR(result.sites[DOWN_READ].occupancy, 0.5, 0.01);
    CU_ASSERT_EQUAL(result.sites[DOWN_WRITE].stall, 0);
    CU_ASSERT_PTR_EQUAL(cause_at(DOWN_READ).port, &result.sites[LOAD]);
    CU_ASSERT(cause_says(DOWN_READ, "up is empty: kernel first waits for load a"));
}

static void a_full_channel_is_traced_to_its_store(void)
{
    simulate(three_kernels, "w.width_bytes=256");
    CHECK_NEAR(result.sites[UP_WRITE].stall, 0.75, 0.01);
    CU_ASSERT(result.sites[UP_WRITE].fill > 0.8);
    CU_ASSERT_PTR_EQUAL(cause_at(UP_WRITE).port, &result.sites[STORE]);
}

static void a_slow_kernel_is_not_blamed_on_memory(void)
{
    simulate(three_kernels, "middle.interval=4");
    CHECK_NEAR(result.sites[DOWN_READ].stall, 0.75, 0.01);
    CU_ASSERT_PTR_NULL(cause_at(DOWN_READ).port);
    CU_ASSERT(cause_says(DOWN_READ, "kernel middle runs at its own pace"));
}

static void a_deep_channel_does_not_raise_the_steady_rate(void)
{
    simulate(three_kernels, "last.interval=2 up.depth=16384 down.depth=16384");
    CHECK_NEAR(result.read_gbps, 8, 0.01);
}

const mw_test mw_tests[] = {TEST(a_narrow_port_moves_its_width_each_cycle),
                            TEST(one_word_a_cycle_saturates_a_bank),
                            TEST(placement_decides_how_many_banks_work),
                            TEST(a_port_passes_at_most_a_word_a_cycle),
                            TEST(an_access_across_a_word_takes_two_cycles),
                            TEST(unused_bytes_lower_the_efficiency),
                            TEST(a_burst_ends_at_a_gap_a_limit_or_a_timeout),
                            TEST(waiting_for_a_busy_bank_does_not_shorten_bursts),
                            TEST(changing_port_costs_time),
                            TEST(batching_spreads_the_cost_of_turning_the_bus),
                            TEST(refresh_takes_its_share),
                            TEST(only_jumps_and_conflicts_wait_for_a_row),
                            TEST(latency_bounds_the_rate_by_littles_law),
                            TEST(a_starved_channel_is_traced_to_its_load),
                            TEST(a_full_channel_is_traced_to_its_store),
                            TEST(a_slow_kernel_is_not_blamed_on_memory),
                            TEST(a_deep_channel_does_not_raise_the_steady_rate),
                            {0}};
