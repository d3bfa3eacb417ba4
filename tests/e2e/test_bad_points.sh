#!/usr/bin/env bash
# One bad point never loses a sweep: each command gives the good points, names the bad one, and exits with 1.
source tests/e2e/lib.sh

expect_failure 1 '1 of 2 points failed' "$memwall" fpga tests/data/fpga/design-v1.ini -p tests/data/fpga/board-v1.ini \
    --summary -f csv --set in.bank=99,0
expect_text "$scratch/stderr" 'design-v1 in.bank=99: '
expect_value 'select count(*) = 1 and max("in.bank") = 0 from rows' 1 "$scratch/stdout"

needs_tracer
cd "$scratch"
# Only group 40 goes wrong, which a trial of a few groups need not meet.
cat >fault.cl <<'END'
kernel void fault(global volatile uint *a, uint mode)
{
    if (get_global_id(0) == 40 * 32 && mode == 1)
        a[(size_t)1 << 40] = 1;
    if (get_global_id(0) == 40 * 32 && mode == 2)
        while (a[0] != 12345);
    a[get_global_id(0) + 1] = 1;
}
END
printf '%s\n' '[case]' 'kernel = fault.cl' 'global = 64 * 32' 'local = 32' 'useful_bytes = 8Ki' '[params]' 'mode = 0, 1, 3' \
    '[args]' 'a = uint[4096]' 'mode = mode' >fault.ini
good="select group_concat(distinct params) from rows"

for command in predict channels; do
    expect_failure 1 '1 of 3 points failed' "$memwall" $command fault.ini -p h100 -f csv
    expect_text stderr 'fault mode=1: fault.cl:4:'
    expect_value "$good" mode=0,mode=3 stdout
done

# The trace has been half written when the point fails.
expect_failure 1 'fault mode=1: fault.cl:4:' "$memwall" trace fault.ini -o some.mwt
"$memwall" predict some.mwt -p h100 -f csv >traced.csv
expect_value "select group_concat(printf('%s:%d', params, useful_bytes)) from rows" mode=0:8192,mode=3:8192 traced.csv
expect_failure 1 'fault.cl:4:' "$memwall" trace fault.ini --set mode=1 -o none.mwt
[ ! -e none.mwt ] || fail "a trace of nothing was kept"

expect_failure 1 'at most 1024 work-items in a work-group on h100, not 2048' "$memwall" trace fault.cl -p h100 \
    --global 2048 --local 2048 --arg 'a=uint[4096]' --arg mode=0

expect_failure 1 '1 of 2 points failed' "$memwall" explain fault.ini -p h100 --set mode=1,0
expect_text stdout 'fault mode=0 on h100'

sed '/^\[params\]/,$d' fault.ini >sequence.ini
printf '%s\n' '[launch good]' 'entry = fault' '[args good]' 'a = uint[4096]' 'mode = 0' \
    '[launch large]' 'local = 64 * 32' 'global = 4 * 64 * 32' '[args large]' 'a = uint[16Ki]' 'mode = 0' >>sequence.ini
expect_failure 1 'sequence launch=large: ' "$memwall" explain sequence.ini -p h100 --set compute.max_warps=32 -f csv
expect_value 'select count(*) from rows where seconds > 0' 1 stdout

# A fault of every point is told once.
expect_failure 1 'fault.cl:4:' "$memwall" predict fault.ini -p h100 --set mode=1,1,1
[[ $(grep -c fault.cl:4: stderr) = 1 && ! -s stdout ]] || fail "$(cat stdout stderr)"

"$memwall" devices | grep -q "Portable Computing Language" || exit 0
# The sanitizer would take the kernel's crash for the program's.
ASAN_OPTIONS=${ASAN_OPTIONS:-}:handle_segv=0 expect_failure 1 '1 of 3 points failed' "$memwall" measure fault.ini -d portable -f csv
expect_text stderr 'fault mode=1: failed: crashed'
expect_value "$good" mode=0,mode=3 stdout
expect_failure 1 'timed out after 0.001 s' "$memwall" measure fault.ini -d portable --set mode=2 --timeout 0.001
