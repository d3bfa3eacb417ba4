#!/usr/bin/env bash
# A fix that would break a kernel is not offered. Each such kernel has a twin for which the fix is right.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
needs_tracer
cp tests/data/explain/twins.cl "$scratch"
paper=$PWD/tests/data/profiles/paper.ini
cd "$scratch"

# explain KERNEL GLOBAL LOCAL 'NAME=VALUE;...' [OPTION...]: on one line.
explain() {
    printf '%s\n' '[case]' 'format = 2' 'kernel = twins.cl' "entry = $1" "global = $2" "local = $3" '[args]' "${4//;/$'\n'}" >twin.ini
    "$memwall" explain twin.ini -p "$paper" --set l2.bytes=64Ki "${@:5}" 2>errors | tr -s ' \n' ' ' >out || fail "$1: $(cat errors)"
}

# twins TEXT RIGHT WRONG GLOBAL LOCAL ARGUMENTS [OPTION...]
twins() {
    explain "$2" "${@:4}" --fixes -f csv
    expect_text out "$1"
    explain "$3" "${@:4}" --fixes -f csv
    if grep -qF "$1" out; then fail "$3 was told '$1': $(cat out)"; fi
}

slow_atomics=(--set l2.atomic_ns=100)
twins 'Keep 64 copies' count positions 64Ki 128 'counter=uint[1] of 0;out=uint[64Ki]' "${slow_atomics[@]}"
expect_text out 'let each group take its positions from counter at once'
twins 'own copy of bins' histogram ranks 64Ki 128 'keys=uint[64Ki] of random(64);bins=uint[64] of 0;out=uint[64Ki]' \
    "${slow_atomics[@]}"
twins 'with one atomic' add_by_swapping claim_by_swapping 8Ki 128 'keys=uint[8Ki] of random(4Ki);table=uint[4Ki] of 0'

twins 'Use work-groups of 256' copy mirror_in_group 64Ki 16 'in=float[64Ki];out=float[64Ki]' --set dispatch.group_ns=1000
twins 'sort index' gather row_sums 16Ki 128 'index=uint[64Ki] of random(1Mi);table=float[1Mi];out=float[16Ki]'
twins 'in place' scaled_table running_table 4Ki 128 'table=float[32];keys=uint[4Ki] of random(4Gi);out=float[4Ki]'

waiting=(--set dram.latency_ns=3000 --set dram.peak_gbps=1000 --set dram.activate_ns=0.1 --set dram.write_activate_ns=0.1
    --set dram.row_cycle_ns=1)
twins 'share it among' strided_sum chase 128 128 'in=uint[64Ki] of shuffle(i, 64Ki);out=uint[128];n=64Ki' "${waiting[@]}"
twins 'share it among' strided_sum running_sum 128 128 'in=uint[64Ki];out=uint[64Ki];n=64Ki' "${waiting[@]}"

# The paper device holds 8 of these groups.
twins 'Launch 8 work-groups instead of 9' strided_sum block_sum '9 * 128' 128 'in=uint[9 * 64Ki];out=uint[9 * 128];n=9 * 64Ki' \
    "${waiting[@]}"
explain block_sum '9 * 128' 128 'in=uint[9 * 64Ki];out=uint[9 * 128];n=9 * 64Ki' "${waiting[@]}"
expect_text out 'the last wave is only 12% full'

explain accumulate 1Ki 128 'in=float[64Ki];out=float[1Ki]' "${waiting[@]}"
expect_text out '| global const float *restrict in, | global float *restrict out,'
explain accumulate 1Ki 128 'in=float[64Ki];out=in' "${waiting[@]}" --fixes -f csv
if grep -qF restrict out; then fail "one buffer under two names was told to restrict them: $(cat out)"; fi

# Neither the headline nor a store's level misleads.
explain accumulate 1Ki 128 'in=float[64Ki];out=float[1Ki]' --set l2.bytes=1Mi --no-advice
grep -qE 'on paper [0-9.]+ .?.s predicted .* The caches serve 100% of that' out || fail "not led by its time: $(cat out)"
"$memwall" explain hard/q8-to-half -p h100 --set variant=0 --set n=1Mi -f csv >out 2>errors
expect_value "select count(*) || ' ' || sum(served_by = 'local' or served_share = 0) from rows where access = 'store'" '2 0' out
