#!/usr/bin/env bash
# How long a sampled prediction takes in a new process, against the program of commit f70c75f.
# usage: experiments/benchmark/predictions.sh MEMWALL [FOLDER...]
# The cases in kernels/hard and in each FOLDER count towards the worst point and the most memory.
# BASELINE names that commit's program, which is otherwise built in out/. STEP times only one point in that many.
# shellcheck source=experiments/benchmark/lib.sh
source "$(dirname "$0")/lib.sh"

readonly commit=f70c75f
baseline=${BASELINE:-$root/out/$commit/build/memwall}
if [ -z "${BASELINE:-}" ] && [ ! -x "$baseline" ]; then
    mkdir -p "$root/out/$commit"
    git -C "$root" archive $commit | tar -x -C "$root/out/$commit" || die "$commit is not in this clone; set BASELINE"
    "$root/out/$commit/scripts/build.sh" "$root/out/$commit/build" >&2
fi

# is_ours FILE: whether kernels/hard has the same case with the same kernel, so that it is timed already.
is_ours() {
    local name
    for name in "$(basename "$1")" "$(sed -n 's/^kernel = //p' "$1")"; do
        cmp -s "$(dirname "$1")/$name" "$root/kernels/hard/$name" || return
    done
}

# Only a prediction lists a case's points. It has a cache of its own, so that the timed one still compiles.
hard_points() {
    local folder file
    points_of "$root/experiments/results/h100/hard.csv" | sed 's|^|hard/|'
    for folder; do
        for file in "$folder"/*.ini; do
            ! is_ours "$file" || continue
            MEMWALL_CACHE=$scratch/other "$memwall" predict "$file" --profile h100 --format csv >"$scratch/rows.csv"
            points_of "$scratch/rows.csv" | while IFS=$'\t' read -r _ params; do printf '%s\t%s\n' "$file" "$params"; done
        done
    done
}

hard_points "${@:2}" | every "$step" >"$scratch/hard"

# The programs alternate, so that a slow spell of the machine meets both. A point's first run compiles its kernel,
# unless an earlier point had the same code, and its second finds that in the cache.
count=0
suite_points | every "$step" | while IFS= read -r point; do
    clock_point old "$point" "$baseline" predict
    clock_point first "$point" "$memwall" predict
    clock_point new "$point" "$memwall" predict
    ((count++ % 4)) || MEMWALL_CACHE=none clock_point uncached "$point" "$memwall" predict
done
while IFS= read -r point; do
    clock_point "first hard" "$point" "$memwall" predict
    clock_point hard "$point" "$memwall" predict
done <"$scratch/hard"

ours="from runs where kind in ('new', 'hard')"
figure "sampled: points" %d "" "" "select count(*) from runs where kind = 'new'"
figure "sampled: median" %.3f s "" "$(median new)"
figure "sampled: median of $commit" %.3f s "" "$(median old)"
figure "sampled: $commit over today" %.2f times "at least 3" "$(median old) / $(median new)"
figure "sampled: median of first runs" %.3f s "" "$(median first)"
figure "sampled: $commit over those" %.2f times "at least 3" "$(median old) / $(median first)"
figure "sampled: median with no cache" %.3f s "" "$(median uncached)"
figure "sampled: further hard points" %d "" "" "select count(*) from runs where kind = 'hard'"
figure "sampled: worst point over the median" %.1f times "at most 10" "select max(seconds) / $(median new) $ours"
figure "sampled: worst first run over their median" %.1f times "at most 10" \
    "select max(seconds) / $(median first) from runs where kind like 'first%'"
figure "sampled: points beyond ten medians" %d "" "" "select count(*) $ours and seconds > 10 * $(median new)"
figure "sampled: most memory" %.0f MiB "at most 1024" "select max(kib) / 1024 from runs where kind != 'old'"
"$memwall" query --bare "select 'The worst point was', point $ours order by microseconds desc limit 1" "$scratch/runs.csv" >&2
