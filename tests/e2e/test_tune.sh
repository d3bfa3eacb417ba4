#!/usr/bin/env bash
# memwall tune: ranks, ties, constraints, invalid variants and the few that are measured.
# shellcheck disable=SC2016  # ${name} is the case file's
source tests/e2e/lib.sh
needs_tracer
root=$PWD
cp tests/data/tune/turn.* "$scratch"
cd "$scratch"

"$memwall" tune turn.ini -p h100 -f csv >ranks.csv 2>notes
expect_value "select group_concat(printf('%d:%d', param(params, 'pad'), rank), ' ') from rows" '1:1 1:1 0:3 0:3' ranks.csv
expect_text notes 'The constraint pad < tile / 8 leaves out 4 variants.'
expect_text notes 'cannot tell the first 2 variants apart'
expect_text notes 'Skipped turn tile=256 pad=1 unused=0: '
expect_text notes 'local memory'
[ "$(grep -c ^Skipped notes)" = 4 ] || fail "$(cat notes)"
if grep 'the same work' notes; then fail "the sizes are equal"; fi

# Its rows are predict's, and then the rank and the kind of sample.
"$memwall" predict turn.ini -p h100 -f csv --set tile=32 --where 'pad == 1 && !unused' >predicted.csv
diff <(sed '1s/$/,rank,sample/; 2s/$/,1,full/' predicted.csv) <(head -n 2 ranks.csv)

few=(turn.ini -p h100 --set tile=32 --set unused=0)
expect_failure 0 'may not do the same work' "$memwall" tune "${few[@]}" --set pad=1 --set n=1Ki,4Ki
expect_failure 1 'local memory' "$memwall" tune turn.ini -p h100 --set tile=256 --set pad=0
expect_failure 2 'no point is left by the constraint pad > 1' "$memwall" tune "${few[@]}" --where 'pad > 1'
expect_failure 2 "did you mean 'tile'" "$memwall" tune "${few[@]}" --where 'tiles > 1'
expect_failure 2 'on one profile' "$memwall" tune "${few[@]}" -p h200
expect_failure 2 'launch=NAME' "$memwall" tune "$root/tests/data/cases/format-2.ini" -p h100
expect_failure 2 'not variants of one kernel' "$memwall" tune "$root/tests/data/capture/format-1" -p h100

# With no case file, a setting is a parameter if the flags use it.
flags=(turn.cl -p h100 --options '-DTILE=32 -DPAD=${pad}' --global 'groups * 32' --local 32 --arg 'in=float[groups * 1Ki]'
    --arg 'out=float[groups * 1Ki]' --arg passes=8 --set groups=4 --set 'pad=0,1' -f csv)
"$memwall" tune "${flags[@]}" >ranks.csv 2>notes
expect_value "select group_concat(params, ' ') from rows" 'pad=1 pad=0' ranks.csv
expect_failure 2 "no input has a parameter named 'TILE'" "$memwall" tune "${flags[@]}" --set TILE=16

# The scores of a perfect ranking, and of its reverse.
mkdir scores
for order in asc desc; do
    "$memwall" query -f csv "select * from times where \"case\" = 'gemv' order by seconds $order" \
        "times=$root/experiments/results/h100/tuning-held-out.csv" >scores/gemv.csv
    "$root/experiments/tuning.sh" "$memwall" scores held-out/gemv >"$order.md"
done
expect_text asc.md '| +0.0% | **+0.0%** | 1.00 | 0% |'
grep -qE '\*\*\+[0-9]{3,}\.[0-9]%' desc.md || fail "the worst five should be far from the best: $(cat desc.md)"

"$memwall" devices | grep -q "Portable Computing Language" || exit 0
expect_failure 1 'the devices are:' "$memwall" tune "${few[@]}" --device 'no such card'

# The best variant's buffer fits no device, so the next is measured in its place.
sed 's/^out = .*/out = float[pad \&\& !unused ? 100G : n]/' turn.ini >vast.ini
"$memwall" tune vast.ini -p h100 --set tile=32 --device portable --measure 2 -f csv >ranks.csv 2>notes
expect_text notes 'Skipped vast tile=32 pad=1 unused=0: '
expect_text notes 'The fastest of the 2 measured is vast'
expect_value "select group_concat(printf('%d:%d', rank, observed_seconds > 0), ' ') from rows" '1:1 2:1 2:0' ranks.csv
expect_value 'select observed_seconds = (select min(observed_seconds) from rows) from rows where observed_rank = 1 limit 1' 1 ranks.csv
