#!/usr/bin/env bash
# memwall explain: the drawings, the comparisons and what-if hardware, on the paper device.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
paper=tests/data/profiles/paper.ini
out=$scratch/out

needs_tracer
explain() {
    "$memwall" explain "$@" >"$out"
}

explain fixes/banks-before -p $paper --set n=256 --draw
grep -qE 'load tile\[x\]\[y \+ k\] +32.0 \(1.0\) .* bank conflicts$' "$out" || fail "no row for the column: $(cat "$out")"
expect_text "$out" 'Pad tile from 32 to 33 elements a row'
expect_text "$out" 'load tile[x][y + k], line 22: 32 lanes of 4 B take 32 passes through 32 banks'
expect_text "$out" 'pass 2   1  .  .'
expect_text "$out" '|########|########|########|########|  lanes 0-7 | 8-15 | 16-23 | 24-31'

explain fixes/stride-before -p $paper --set n=64Ki --draw --no-advice
expect_text "$out" '+128 B |#.......|        |#.......|        |  lanes 2 | - | 3 | -'
if grep -q 'What to change' "$out"; then fail "--no-advice gave advice"; fi

# Two kernels. The structs take 32 B and the arrays 8 B for each 4 B that is written.
explain fixes/structs-before fixes/structs-after -p $paper --set n=256Ki
expect_text "$out" 'B is predicted to be 3.0 times faster'
expect_text "$out" 'load particles[id].mass'
expect_text "$out" 'load speeds[id]'

# Two profiles, and two values of one setting.
sed 's/^peak_gbps = 10$/peak_gbps = 5/' $paper >"$scratch/slow.ini"
explain fixes/stride-after -p $paper -p "$scratch/slow.ini" --set n=1Mi
expect_text "$out" 'B: stride-after n=1Mi on slow'
expect_text "$out" 'A is predicted to be 2.0 times faster'
explain fixes/stride-after -p $paper --set n=1Mi --set dram.peak_gbps=10,5
expect_text "$out" 'B: stride-after dram.peak_gbps=5 n=1Mi on paper'
expect_text "$out" 'A is predicted to be 2.0 times faster'

# What if the L2 held the whole array?
explain fixes/stride-before -p $paper --set n=64Ki --set l2.bytes=8Mi --no-advice
expect_text "$out" 'stride-before n=64Ki l2.bytes=8Mi on paper'
grep -qE 'load samples.* L2 100%' "$out" || fail "the larger L2 does not serve the loads: $(cat "$out")"
"$memwall" predict fixes/stride-before -p $paper --set n=64Ki --set 'l2.fetch_bytes=32..128 x2' --format csv >"$out"
awk -F, 'NR > 1 { seconds[NR] = $3 } END { exit !(NR == 4 && seconds[3] > 1.8 * seconds[2] && seconds[4] < 1.1 * seconds[3]) }' "$out" ||
    fail "a read every 64 B should cost twice as much when 64 B are fetched, and no more at 128: $(cat "$out")"

# The terminal's table shows tenths, also of a whole number, but does not round a small share to nothing.
"$memwall" predict fixes/stride-after -p $paper --set n=1Mi --set dram.peak_gbps=10,1000000 >"$out"
grep -qE '=10 .* [0-9]+\.[0-9] +[0-9]+\.[0-9] +4\.0 ' "$out" || fail "not in tenths: $(cat "$out")"
grep -qE '=1000000 .* 0\.0+[1-9][0-9]* +4\.0 ' "$out" || fail "a small share is lost: $(cat "$out")"

explain fixes/stride-before -p $paper --set n=64Ki --format csv
expect_text "$out" 'stride-before,,4,load,global,samples,2048,32,,262144,4194304,DRAM,1,'

expect_failure 2 "did you mean 'l2.bytes'" "$memwall" explain banks -p $paper --set l2.byte=1Mi
expect_failure 2 'contradict' "$memwall" explain banks -p $paper --fixes --no-advice
expect_failure 2 'two profiles' "$memwall" explain banks -p $paper -p h100 -p rx5700xt
