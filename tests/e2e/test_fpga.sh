#!/usr/bin/env bash
# memwall fpga: its formats, its sweeps, its refusals and its fit.
source tests/e2e/lib.sh

design=tests/data/fpga/design-v1.ini
board=tests/data/fpga/board-v1.ini

# The load is misaligned, so it takes two cycles, and everything after it runs at half speed.
"$memwall" fpga $design --profile $board >"$scratch/text"
expect_text "$scratch/text" "predicted to read 8.00 GB/s and write 0.50 GB/s"
expect_text "$scratch/text" "link is empty: kernel producer waits for load in: 100% of its accesses are misaligned"

"$memwall" fpga $design --profile $board --format csv >"$scratch/csv"
expect_text "$scratch/csv" \
    "design,kernel,kind,name,stall_percent,occupancy_percent,burst_words,efficiency_percent,gbps,fill_percent,stall_source,cause"
expect_text "$scratch/csv" "design-v1,producer,load,in,50,50,16,100,8,,in,"
grep -q '^design-v1,consumer,channel read,link,50,50,,,,[0-9.]*,in,' "$scratch/csv" || fail "$(cat "$scratch/csv")"

"$memwall" fpga $design -p $board --summary -f csv --set in.offset_bytes=0,4 --set board.clock_mhz=125,250 \
    >"$scratch/sweep"
expect_text "$scratch/sweep" "design,in.offset_bytes,board.clock_mhz,gbps,read_gbps,write_gbps,bus_gbps,peak_percent"
expect_text "$scratch/sweep" "design-v1,0,125,8.5,8,0.5,"
expect_text "$scratch/sweep" "design-v1,0,250,17,16,1,"

"$memwall" fpga $design --profile arria10 --format json >"$scratch/json"
expect_text "$scratch/json" '"stall_source"'

expect_failure 2 "needs a design file" "$memwall" fpga
expect_failure 2 "did you mean 'width_bytes'" "$memwall" fpga $design --set in.widht_bytes=4
expect_failure 2 "no kernel, port or channel 'inn'" "$memwall" fpga $design --set inn.count=4
expect_failure 2 "NAME.KEY=VALUES" "$memwall" fpga $design --set in.count
expect_failure 2 "more than 4096 points" "$memwall" fpga $design --set in.run=1..5000
expect_failure 1 "absent.ini" "$memwall" fpga absent.ini
: >"$scratch/empty.ini"
expect_failure 1 "empty.ini: board.version is missing" "$memwall" fpga $design --profile "$scratch/empty.ini"

# fit_with UNSEEN: figures worked out on paper for banks that refresh for a tenth of the time, with anything in
# the unseen columns.
fit_with() {
    printf '%s\n' interleave,vec,freq_MHz,pad_floats,R1W0_GBs,R1W1_GBs,R2W1_GBs,R3W1_GBs,R2W2_GBs \
        "N,16,250,0,14.4,28.8,21.6,$1,$1" | tee "$scratch/fpga_std.csv" >"$scratch/fpga_pad.csv"
    "$memwall" fpga --published "$scratch" -p "$scratch/start.ini" --fit "$scratch/$1.ini" -f csv >"$scratch/errors"
}
sed 's/^refresh_ns = 0/refresh_ns = 30 # fitted: here/' $board >"$scratch/start.ini"
fit_with 28.8
grep -qE '^refresh_ns = (9[89]|10[012])(\.[0-9])? +# fitted: here$' "$scratch/28.8.ini" || fail "$(cat "$scratch/28.8.ini")"
expect_text "$scratch/errors" "all,unseen,4,0"
fit_with 5
cmp "$scratch/28.8.ini" "$scratch/5.ini" || fail "the fit looked at the unseen columns"
