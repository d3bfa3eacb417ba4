#!/usr/bin/env bash
# The survey finds the same, to the last bit, on any number of threads, and reports the same fault.
source tests/e2e/lib.sh
needs_tracer
survey=$(dirname "$memwall")/tests/memwall.survey

# compare ARGUMENT...
compare() {
    for threads in 1 3; do
        SURVEY_THREADS=$threads "$survey" predict "$@" --profile h100 --jobs 1 | cut -d, -f1,2,4 >"$scratch/$threads"
    done
    expect_text "$scratch/1" ,h
    diff "$scratch/1" "$scratch/3" || fail "threads change the survey of $*"
}

compare hard/long-row --set n=256Ki --set row=200k
compare hard/power-law --set n=128Ki --set s=1
compare validation/spmv-csr-vector --set n=10k --set degree=150 --set band=2k
compare hard/hot-start --set n=1Mi

cat >"$scratch/k.cl" <<'END'
kernel void k(global const uint *keys, global uint *out, uint first_keyed)
{
    const uint i = get_global_id(0);
    if (i >= first_keyed && i / keys[i] % 2)
        out[i] = 1;
}
END
cat >"$scratch/k.ini" <<'END'
[case]
kernel = k.cl
global = n
local = 64
[params]
n = 64Mi
zero = -1
[args]
keys = uint[n] of i == zero ? 0 : 1 + random(100)
out = uint[n]
first_keyed = 100k
END

# Its first groups are proven alike, and its budget soon calls for strides, whose length changes.
compare "$scratch/k.ini"
expect_value "select surveyed < 0.5 from rows" 1 <(echo items,surveyed,hash | cat - "$scratch/1")

for threads in 1 3; do
    SURVEY_THREADS=$threads expect_failure 1 'work-item 900001 meets an integer division by zero' \
        "$survey" predict "$scratch/k.ini" --set n=1Mi --set zero=900001 --profile h100 --jobs 1
done
