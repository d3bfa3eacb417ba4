#!/usr/bin/env bash
# Predicts the points that were recorded on a card, and prints the error of each set as CSV, beside two baselines.
# usage: experiments/accuracy.sh MEMWALL FOLDER PROFILE [SET...]
#   FOLDER   gets a results folder for each set, and points.csv with all their points; a second run resumes
#   PROFILE  h100 or h200
#   SET      calibration, patterns, validation, regression, hard, cuda, cuda-held-out, triton, triton-held-out,
#            sequences, or the generated development and set-aside (default: all)
# The column `code` is `estimated` if no point had the vendor's, as under MEMWALL_CUDA=none.
set -euo pipefail
export LC_ALL=C

if [ $# -lt 3 ]; then
    sed -n '2,8s/^# //p' "$0" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
memwall=$1 out=$2 profile=$3 sets=("${@:4}")
[ ${#sets[@]} -gt 0 ] ||
    sets=(calibration patterns validation regression hard cuda cuda-held-out triton triton-held-out sequences development
        set-aside)

# Writes the set's part of points.csv. The baselines move their bytes at the bus peak.
compare() {
    local cases=$root/kernels/${1/-held-out//held-out} times=$1 unrecorded
    case $1 in
    patterns) cases=$root/kernels times=reference ;;
    development | set-aside)
        python3 -B "$root/experiments/generated/generate.py" "$out/generated" >/dev/null
        cases=$out/generated/$1
        ;;
    esac
    "$memwall" run "$cases"/*.ini --profile "$profile" --observed "$root/experiments/results/$profile/$times.csv" \
        -o "$out/$1" --chart none --advice 0 --timeout 1e9 >/dev/null
    unrecorded=$("$memwall" query --bare 'select "case", params from results where observed_seconds is null' "$out/$1")
    [ -z "$unrecorded" ] || { echo "no recorded time for $unrecorded" >&2 && exit 1; }
    "$memwall" query --format csv "
        select '$1' as subset, \"case\", params, limiter, useful_bytes, predicted_seconds, observed_seconds,
            useful_bytes / peak_gbps / 1e9 as useful_seconds, l1_bytes / peak_gbps / 1e9 as coalesced_seconds, code,
            predicted_low_seconds, predicted_high_seconds
        from results" "$out/$1" >"$out/$1/points.csv"
}

parts=()
for set in "${sets[@]}"; do
    compare "$set"
    parts+=("points=$out/$set/points.csv")
done
"$memwall" query --format csv 'select * from points' "${parts[@]}" >"$out/points.csv"
"$memwall" query --format csv "
    select '$profile' as profile, subset as \"set\", count(*) as points,
        printf('%.6f', mean_error(predicted_seconds, observed_seconds)) as mean_error,
        printf('%.6f', share_within_20(predicted_seconds, observed_seconds)) as within_20,
        printf('%.6f', bias(predicted_seconds, observed_seconds)) as bias,
        printf('%.6f', worst_error(predicted_seconds, observed_seconds)) as worst_error,
        printf('%.6f', mean_error(useful_seconds, observed_seconds)) as useful_mean_error,
        printf('%.6f', mean_error(coalesced_seconds, observed_seconds)) as coalesced_mean_error,
        max(code) as code,
        printf('%.6f', coverage(predicted_low_seconds, predicted_high_seconds, observed_seconds)) as coverage,
        printf('%.6f', median_half_width(predicted_low_seconds, predicted_high_seconds, predicted_seconds)) as half_width
    from points group by subset order by min(rowid)" "points=$out/points.csv"
