#!/usr/bin/env bash
# Compares the a100, v100 and mi210 profiles with other people's measurements, and prints a table of the errors.
# usage: run.sh PUBLISHED_FOLDER [-o FOLDER] [--all] [--fit] [--jobs N] [PROFILE...]
#   PUBLISHED_FOLDER  holds gpu-benches/, and perhaps spatter/; see docs/other-hardware.md
#   -o FOLDER         for each point, the charts and a report (default: out/published); a second run resumes
#   --all             every row of each curve, not every few
#   --fit             first refit the profiles in model/profiles to the curves marked fitted
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
memwall=${MEMWALL:-$root/build/memwall}
out=$root/out/published
published='' thinned=1 fits='' jobs=() profiles=()

declare -A benches_name=([a100]=a100_80 [v100]=v100 [mi210]=mi210) spatter_name=([v100]=gv100)

fail() {
    echo "published: $1" >&2
    exit "${2:-1}"
}

read_options() {
    while [ $# -gt 0 ]; do
        case $1 in -o | --jobs) [ $# -ge 2 ] || fail "$1 needs a value" 2 ;; esac
        case $1 in
        -o) out=$2 && shift ;;
        --jobs) jobs=(--jobs "$2") && shift ;;
        --all) thinned=0 ;;
        --fit) fits=yes ;;
        -h | --help) sed -n '2,7s/^# //p' "$0" && exit 0 ;;
        -*) fail "no option $1; see --help" 2 ;;
        *) if [ -z "$published" ]; then published=$1; else profiles+=("$1"); fi ;;
        esac
        shift
    done
    [ -n "$published" ] || fail "name the folder of published files; see --help" 2
    [ -d "$published/gpu-benches" ] || fail "$published has no folder gpu-benches"
    [ ${#profiles[@]} -gt 0 ] || profiles=(a100 v100 mi210)
    for profile in "${profiles[@]}"; do
        [ -n "${benches_name[$profile]:-}" ] || fail "there are published curves for a100, v100 and mi210, not $profile" 2
    done
}

# read_file KIND FILE: not every card has every file.
read_file() {
    [ -f "$2" ] || return 0
    local clock_mhz
    clock_mhz=$("$memwall" profiles "$file" --format csv |
        "$memwall" query --bare "select value from stdin where key = 'compute.clock_mhz'" -)
    "$here/read.sh" "$memwall" "$1" "$thinned" "$clock_mhz" "${spatter_name[$profile]:-none}" <"$2"
}

read_curves() {
    local kind
    echo case,params,seconds,curve,role,x,figure
    for kind in gpu-stream gpu-l2-cache gpu-latency; do
        read_file $kind "$published/gpu-benches/$kind/${benches_name[$profile]}.txt"
    done
    read_file gpu-strides "$published/gpu-benches/gpu-strides/$profile.txt"
    read_file spatter "$published/spatter/gpu_ustride.csv"
}

# arguments_for CSV: the cases and the sweeps that give its points, an argument a line. As in the benchmarks, local
# memory is cut to 8 KiB. Their launches are long, and ours may be short, so the launch's own time is left out.
arguments_for() {
    printf '%s\n' --set=local.bytes=8Ki --set=dispatch.launch_us=0 --profile="$file" --observed="$1" "${jobs[@]}"
    local name
    "$memwall" query --bare 'select distinct "case" from points' "points=$1" | while read -r name; do
        echo "$here/$name.ini"
    done
    "$memwall" query --bare 'select params from points' "points=$1" | tr ' =' '\n,' | sed '1i name,value' |
        "$memwall" query --bare "
            select printf('--set=%s=%s', name, group_concat(distinct iif(typeof(value) = 'real', printf('%d', value), value)))
            from stdin group by name" -
}

fit() {
    local arguments
    "$memwall" query --format csv "select * from points where role = 'fitted'" "points=$out/$profile.csv" \
        >"$out/$profile-fitted.csv"
    mapfile -t arguments < <(arguments_for "$out/$profile-fitted.csv")
    "$memwall" fit "${arguments[@]}" -o "$file" >&2
}

# Prints a row of errors.csv for each point.
compare() {
    local arguments rows
    mapfile -t arguments < <(arguments_for "$out/$profile.csv")
    "$memwall" run "${arguments[@]}" -o "$out/$profile" --advice 0 --chart sweep,scatter --chart-format png --timeout 1e9 >/dev/null
    rows=$("$memwall" query --format csv "
        select '$profile', curve, role, \"case\", params, relative_error, observed_seconds, predicted_seconds
        from points left join results using (\"case\", params) order by points.rowid" "points=$out/$profile.csv" "$out/$profile")
    ! grep ',$' <<<"$rows" >&2 || fail "no prediction for those points"
    tail -n +2 <<<"$rows"
}

summarise() {
    local figures="count(*), 100 * mean_error(predicted_seconds, observed_seconds),
        100 * worst_error(predicted_seconds, observed_seconds)"
    echo "| profile | curve | role | points | mean error | worst |"
    echo "|---|---|---|--:|--:|--:|"
    "$memwall" query --bare "
        select printf('| %s | %s | %s | %d | %.1f%% | %.0f%% |', profile, replace(curve, ';', ','), role, $figures)
        from errors group by profile, curve, role order by min(rowid)" "$out/errors.csv"
    "$memwall" query --bare "
        select printf('| **%s** | **all unseen** | unseen | %d | %.1f%% | %.0f%% |', profile, $figures)
        from errors where role = 'unseen' group by profile order by min(rowid)" "$out/errors.csv"
}

read_options "$@"
mkdir -p "$out"
echo profile,curve,role,case,params,relative_error,observed_seconds,predicted_seconds >"$out/errors.csv"
for profile in "${profiles[@]}"; do
    file=$root/model/profiles/$profile.ini
    read_curves >"$out/$profile.csv"
    [ "$(wc -l <"$out/$profile.csv")" -gt 1 ] || fail "$published has no rows for $profile"
    [ -z "$fits" ] || fit
    compare >>"$out/errors.csv"
done
summarise | tee "$out/summary.md"
