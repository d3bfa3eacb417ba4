#!/usr/bin/env bash
# What one point gains from a second core, and how its cost grows with its launch.
# usage: experiments/benchmark/scaling.sh MEMWALL
# DIVISOR, a power of two, shortens the launches.
# shellcheck source=experiments/benchmark/lib.sh
source "$(dirname "$0")/lib.sh"

# cores LABEL ARGUMENT...: the first run fills the cache. The others alternate, so that a slow spell meets both kinds.
cores() {
    local jobs predict=("$memwall" predict "${@:2}" --profile h100 --format csv)
    clock first "" "${predict[@]}"
    mv "$scratch/output" "$scratch/expected"
    for jobs in 1 2 1 2 1 2; do
        clock "$1 on $jobs" "" "${predict[@]}" --jobs $jobs
        cmp -s "$scratch/expected" "$scratch/output" || die "$1 prints something else with --jobs $jobs"
    done
    figure "$1 on two cores with identical output: speed-up" %.2f times "at least 1.6" "$(median "$1 on 1") / $(median "$1 on 2")"
}

# grow LABEL PARAMETER VALUE ARGUMENT...: the least cost of three runs at ten times that value, over that at the value.
grow() {
    local times pairs="from runs as large, runs as small where large.kind = '$1 times 10' and small.kind = '$1 times 1'"
    for times in 1 10 1 10 1 10; do
        clock "$1 times $times" "" "$memwall" predict "${@:4}" --set "$2=$times * round_up($3 / $divisor, 256)" --profile h100
    done
    figure "$1 at ten times: time" %.2f times "" "select min(large.seconds) / min(small.seconds) $pairs"
    figure "$1 at ten times: memory" %.2f times "" "select min(large.kib) / min(small.kib) $pairs"
}

cores "exact footprint-gather" footprint-gather --set bytes=16Mi --set "items=4Mi / $divisor" --exact
cores "exact width-triad" width-triad --set T=float --set "n=64Mi / $divisor" --exact
cores "sampled search-random" search-random --set n=64Mi --set "items=round_up(1Mi / $divisor, 256)"
grow "sampled size-copy" bytes 1Gi size-copy
grow "sampled footprint-gather" items 4Mi footprint-gather --set bytes=1Gi
grow "sampled double-gather" items 204800 double-gather
grow "exact width-triad" n 16Mi width-triad --set T=float --exact
