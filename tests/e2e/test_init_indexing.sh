#!/usr/bin/env bash
# memwall init follows a kernel's indexing, and says when it could not. explain counts the work-items that idle.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
needs_tracer
cp tests/data/cases/indexing.cl "$scratch"
cd "$scratch"

# expect_case ENTRY LINE...
expect_case() {
    "$memwall" init indexing.cl --entry "$1" -o "$1.ini" 2>notes
    sed 's/ *# check: .*//' "$1.ini" >lines
    for line in "${@:2}"; do
        grep -qxF -- "$line" lines || fail "no '$line' in $(cat "$1.ini" notes)"
    done
}

# expect_bytes ENTRY BYTES OPTION...: every request is checked against the buffers' lengths.
expect_bytes() {
    expect_text notes 'The case ran in a trial'
    "$memwall" predict "$1.ini" --profile h100 --exact --format csv "${@:3}" >row.csv
    expect_value 'select useful_bytes from rows' "$2" row.csv
}

expect_case guarded 'items = 16Mi' 'dim = items' 'a = float[items]'
expect_bytes guarded $((768 * 8)) --set items=768
expect_case between 'q = items'
expect_bytes between $((1000 * 8)) --set items=1024 --set p=24
expect_case chunks 'q = items * p' 'a = float[items * p]'
expect_bytes chunks $((512 * 101 * 4)) --set items=512 --set p=100
expect_case flat_square 'global = side * side' 'p = side' 'b = float[side * side]'
expect_bytes flat_square $((48 * 48 * 8)) --set side=48
expect_case group_a_row 'local = 64' 'p = items / 64' 'r = q' 'a = float[items * q / 64]'
expect_bytes group_a_row $((5 * (3000 + 64) * 4)) --set items=320 --set q=3000
expect_case in_vector 'p = (side, side)'
expect_bytes in_vector $((80 * 80 * 8)) --set side=80
expect_case spans 'b = int[items] of (i + 1) * row_length' 'c = float[items * row_length]'
expect_case lists 'b = int[items] of random(i + 1) - 1'
expect_case appends 'b = uint[items]' 'c = uint[1] of 0'
expect_bytes appends $((1024 * 16)) --set items=1024 --set p=101
expect_case shifted 'p = 0' 'q = 0'
expect_bytes shifted $((256 * 8)) --set items=256 --set p=5000 --set q=3
expect_case padded 'overread = warn' 'a = float[items + 1]'

expect_case lonely 'a = float[1]'
expect_text notes 'may do little work: only 1 of 16 Mi work-items touches memory'
expect_case follows_pointers 'items = 16Mi'
expect_text notes 'does not run yet: indexing.cl:90: work-item'

advise() {
    "$memwall" explain indexing.cl --profile h100 --arg 'a=float[1Mi]' --entry "$@" | tr -s ' \n' ' ' >advice
}
advise guarded --global 1Mi --arg 'b=float[1Mi]' --arg dim=16
expect_text advice 'only 16 of 1 Mi work-items touch memory'
! grep -qF 'more work' advice || fail "the launch has enough work-items: $(cat advice)"
advise guarded --global 1024 --arg 'b=float[1Mi]' --arg dim=1000
expect_text advice 'Give each launch more work'
! grep -qF 'touch memory' advice || fail "most work-items are busy: $(cat advice)"
advise some_groups --global 16Ki
expect_text advice 'only 2 Ki of 16 Ki work-items touch memory'
advise some_groups --global 256Ki
grep -qE 'only about [1-5][0-9] Ki of 256 Ki work-items touch memory' advice || fail "not near 32 Ki: $(cat advice)"
