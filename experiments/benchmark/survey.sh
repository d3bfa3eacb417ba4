#!/usr/bin/env bash
# How fast the survey passes over uneven launches on two threads, and its memory at ten times the launch.
# usage: experiments/benchmark/survey.sh MEMWALL    DIVISOR shortens the launches. MEMWALL's build needs its tests.
# A rate is the launch's work-items over the survey's time on the clock, the best of three runs. Where its budget does
# not reach every group, the survey takes strides, so the share that it covers stands beside the rate.
# shellcheck source=experiments/benchmark/lib.sh
source "$(dirname "$0")/lib.sh"

survey=$(dirname "$memwall")/tests/memwall.survey
[ -x "$survey" ] || die "$survey is missing: build with -DMEMWALL_TESTS=ON"

# run KIND THREADS CASE N SETTINGS: prints items,surveyed,seconds,hash.
run() {
    SURVEY_THREADS=$2 clock_point "$1" "$3"$'\t'"n=round_up(max($4/$divisor,2048),256) $5" "$survey" predict --jobs 1
    cat "$scratch/output"
}

# rate CASE N SETTINGS
rate() {
    local rows alone
    rows=$(for _ in 1 2 3; do run two 2 "$@"; done)
    alone=$(run one 1 "$@")
    [ "$(cut -d, -f4 <<<"$rows" | sort -u)" = "${alone##*,}" ] || die "$1 differs between one thread and two"
    "$memwall" query --bare "
        select printf('survey of ${1#*/}: rate,%.0f,million work-items/s,at least 100', max(items / seconds) / 1e6) from stdin
        union all select printf('survey of ${1#*/}: groups covered,%.0f,%%,', 100 * max(surveyed)) from stdin" \
        - <<<$'items,surveyed,seconds,hash\n'"$rows"
}

# grow CASE N SETTINGS: of the peak memory up to the survey's end.
grow() {
    run "small $1" 2 "$@" >/dev/null
    run "large $1" 2 "$1" "10*$2" "$3" >/dev/null
    figure "survey of ${1#*/} at ten times: memory" %.2f times flat \
        "select 1.0 * large.kib / small.kib from runs large, runs small where large.kind = 'large $1' and small.kind = 'small $1'"
}

rate hard/one-group 16Mi which=1
rate hard/hot-start 16Mi ''
rate hard/long-row 4Mi row=1000
rate hard/power-law 1Mi s=1
rate hard/float-atomics 16Mi 'slots=4Ki variant=by_cas'
rate validation/spmv-csr-scalar 2M 'degree=6 band=2k'
rate validation/pagerank 3M ''
rate validation/find-root 8Mi ''
rate validation/bfs-step 2M frontier_percent=20
grow hard/long-row 4Mi row=1000
grow validation/bfs-step 2M frontier_percent=20
