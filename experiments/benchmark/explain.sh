#!/usr/bin/env bash
# How long `explain` takes with all its advice, over one `predict` of the same point.
# usage: experiments/benchmark/explain.sh MEMWALL
# STEP times only one point in that many.
# shellcheck source=experiments/benchmark/lib.sh
source "$(dirname "$0")/lib.sh"

suite_points | every $((17 * step)) | while IFS= read -r point; do
    for command in predict explain; do
        rm -rf "$MEMWALL_CACHE"
        clock_point "empty $command" "$point" "$memwall" $command
        clock_point "warm $command" "$point" "$memwall" $command
    done
done

figure "explain: points" %d "" "" "select count(distinct point) from runs"
for cache in warm empty; do
    pairs="from runs as a join runs as b using (point) where a.kind = '$cache explain' and b.kind = '$cache predict'"
    figure "explain over predict with the cache $cache: median" %.2f times "at most 3" "select median(a.seconds / b.seconds) $pairs"
    figure "explain over predict with the cache $cache: worst" %.2f times "" "select max(a.seconds / b.seconds) $pairs"
done
