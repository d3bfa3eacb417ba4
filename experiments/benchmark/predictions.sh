#!/usr/bin/env bash
# How long predictions take, and how that grows. Prints CSV: figure,value,unit. Needs GNU time, and two idle cores.
# usage: experiments/benchmark/predictions.sh MEMWALL [STEP]    STEP times only one point in that many
set -euo pipefail
export LC_ALL=C

memwall=${1:?usage: experiments/benchmark/predictions.sh MEMWALL [STEP]}
step=${2:-1}
experiments=$(dirname "$0")/..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# cost ARGUMENT...: the seconds on the clock and the KiB that one `predict` takes, from a cold start.
cost() {
    env time -o "$scratch/cost" -f '%e,%M' "$memwall" predict "$@" --profile h100 --format csv >"$scratch/rows"
    cat "$scratch/cost"
}

# least_cost ARGUMENT...: of three runs.
least_cost() {
    for _ in 1 2 3; do cost "$@"; done | sort -n | sed -n 1p
}

time_each_point() {
    local results=$experiments/results/h100
    echo seconds,kib >"$scratch/costs.csv"
    "$memwall" query --bare "
        with points as (select \"case\", params from reference union all select 'validation/' || \"case\", params from validation)
        select \"case\", params from (select *, row_number() over () as place from points) where place % $step = 0" \
        "$results/reference.csv" "$results/validation.csv" | while read -r name params; do
        read -ra settings <<<"$params"
        cost "$name" "${settings[@]/#/--set=}"
    done >>"$scratch/costs.csv"
    "$memwall" query --bare "
        select printf('sampled: points,%d,', count(*)) from costs
        union all select printf('sampled: median,%.2f,s', median(seconds)) from costs
        union all select printf('sampled: worst,%.2f,s', max(seconds)) from costs
        union all select printf('sampled: most memory,%.0f,MiB', max(kib) / 1024) from costs" "$scratch/costs.csv"
}

# grow LABEL PARAMETER VALUE ARGUMENT...: the cost at ten times that value, over the cost at it.
grow() {
    local small large
    small=$(least_cost "${@:4}" --set "$2=$3")
    large=$(least_cost "${@:4}" --set "$2=10 * $3")
    "$memwall" query --bare "
        select printf('$1 at ten times: time,%.2f,times', ${large%,*} / ${small%,*})
        union all select printf('$1 at ten times: memory,%.2f,times', 1.0 * ${large#*,} / ${small#*,})"
}

# The runs alternate, so that a slow spell of the machine meets both kinds.
compare_cores() {
    local one two
    for _ in 1 2 3 4 5; do
        one=$(cost stride-read --jobs 1)
        mv "$scratch/rows" "$scratch/rows-of-one"
        two=$(cost stride-read --jobs 2)
        cmp "$scratch/rows" "$scratch/rows-of-one" >&2
        echo "${one%,*},${two%,*}"
    done | sed '1i one,two' | "$memwall" query --bare "
        select printf('stride-read on two cores with identical output: speed-up,%.2f,times', median(one / two)) from stdin" -
}

echo figure,value,unit
time_each_point
grow "sampled size-copy" bytes 1Gi size-copy
grow "sampled footprint-gather" items 4Mi footprint-gather --set bytes=1Gi
grow "sampled double-gather" items 204800 double-gather
grow "exact width-triad" n 16Mi width-triad --set T=float --exact
compare_cores
