#!/bin/bash
# Shards, and merging them.
# shellcheck source=tests/e2e/batch.sh
source tests/e2e/batch.sh
need_tracer

run=(run fill.ini strided.ini --set T=float --profile h100 --observed times.csv --chart none)
merge=(merge --chart none)
succeed "${run[@]}" -o whole
for shard in 1 2 3; do
    succeed "${run[@]}" --shard $shard/3 -o "part $shard"
done
expect_column "part 2/results.csv" point "2|5"

succeed "${merge[@]}" "part 3" "part 1" "part 2" -o merged
expect_same_results whole merged
expect_text merged/manifest.json '"complete": true'
succeed "${run[@]}" -o merged
expect_text stderr "(7 already done)"

expect_failure 1 "missing shards 1, 3 of 3" "$memwall" "${merge[@]}" "part 2" absent -o gaps
[ ! -e gaps ] || fail "a refused merge made its folder"
succeed "${merge[@]}" "part 2" "part 3" --partial -o gaps
expect_text stderr "missing shard 1 of 3"
expect_column gaps/results.csv point "2|3|5|6"
expect_text gaps/report.html "incomplete"

cp -r "part 1" copy
expect_failure 1 "are both shard 1 of 3" "$memwall" "${merge[@]}" part* copy -o refused
expect_failure 2 "is one of the shards" "$memwall" "${merge[@]}" part* -o "part 1"
sed -i '$d' copy/results.csv
expect_failure 1 "hold 6 of 7 points" "$memwall" "${merge[@]}" copy "part 2" "part 3" -o refused
sed -i 's/"complete": true/"complete": false/' copy/manifest.json
expect_failure 1 "unfinished shard 1 of 3" "$memwall" "${merge[@]}" copy "part 2" "part 3" -o refused
sed -i 's/"journal_format": 2/"unknown": 0/' copy/manifest.json
expect_failure 1 "an earlier memwall wrote one" "$memwall" "${merge[@]}" copy "part 2" "part 3" -o refused
sed -i 's/"format": 1/"format": 2/' copy/manifest.json
expect_failure 1 "needs a newer memwall" "$memwall" "${merge[@]}" copy -o refused

# refuses TEXT OPTION...: the first shard, made with these options, cannot join the others.
refuses() {
    succeed "${run[@]}" --shard 1/3 "${@:2}" -o "part 1"
    expect_failure 1 "$1" "$memwall" "${merge[@]}" part* -o refused
}
refuses "the number of shards is not the same" --shard 1/4
refuses "the profile 'h100' is not the same" --set l2.bytes=25Mi
echo "fill,bytes=4,1,,," >>times.csv
refuses "the recorded times are not the same"
sed -i 's/= 1;/= 2;/' fill.cl
refuses "the case 'fill' is not the same"

# Each shard advises on its own costliest kernel, and the merge keeps the costliest of all.
for shard in 1 2; do
    succeed run fill.ini strided.ini --set bytes=16Ki --set T=float --set stride=64 --set n=256Ki --profile h100 --predict-only \
        --advice 1 --chart none --shard $shard/2 -o advised$shard
done
expect_column advised1/advice.csv case fill
succeed "${merge[@]}" advised1 advised2 -o advised
expect_column advised/advice.csv case strided
expect_value 'select distinct "case" from rows' strided advised/fixes.csv

# More shards than points.
for shard in 1 2; do
    succeed run fill.ini --set bytes=1Ki --profile h100 --predict-only --chart none --shard $shard/2 -o few$shard
done
succeed "${merge[@]}" few1 few2 -o few
expect_column few/results.csv bytes 1024
