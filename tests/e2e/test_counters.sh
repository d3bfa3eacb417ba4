#!/bin/bash
# The counters' table, from a row that Nsight Compute wrote on an H100.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh

table() {
    experiments/counters/table.sh "$memwall" "$scratch/points" tests/data/counters/ncu.csv \
        lts__t_sectors_srcunit_ltcfabric.sum
}

echo "search-random,n=67108864" >"$scratch/points"
table >"$scratch/table"
expect_text "$scratch/table" ",dram_write_bytes,lts__t_sectors_srcunit_ltcfabric.sum"
# 884,737 loads of 22,256,057 sectors and 32,768 stores of 131,072; 10,464,451 hits to 17,131,478 misses.
expect_text "$scratch/table" "search-random,n=67108864,0.00022192,917505,22387129,24.4,25.1556,4,"
expect_text "$scratch/table" ",21708550,10464451,17131478,0.379203,344137984,4319232,6639582"

echo "banks,stride=1" >>"$scratch/points"
expect_failure 1 "saw 1 launches, not 2" table
expect_failure 2 "usage:" experiments/counters/run.sh --metrics
