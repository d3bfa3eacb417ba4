#!/usr/bin/env bash
# Splits the error of generated launches on the H100 into sampling, compiler and timing, and prints a row for each as CSV.
# usage: experiments/error-budget.sh MEMWALL FOLDER [KERNELS]
#   FOLDER   gets the kernels and their predictions
#   KERNELS  takes only the first few of the 144
# Each kernel gives its launch that is nearest to 40 µs, which is mostly sampled and yet short enough for --exact.
set -euo pipefail
export LC_ALL=C

if [ $# -lt 2 ]; then
    sed -n '2,6s/^# //p' "$0" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
export memwall=$1 out=$2
readonly times=$root/experiments/results/h100/development.csv
python3 -B "$root/experiments/generated/generate.py" "$out" >/dev/null
mkdir -p "$out/predictions"

# predict_each_way CASE PARAMS
predict_each_way() {
    local predict=("$memwall" predict "$out/development/$1.ini" --set "$2" --profile h100 --format csv)
    "${predict[@]}" >"$out/predictions/$1.sampled.csv" &&
        "${predict[@]}" --exact >"$out/predictions/$1.exact.csv" &&
        { [ -f "$out/development/$1.cu" ] || MEMWALL_CUDA=none "${predict[@]}" >"$out/predictions/$1.estimated.csv"; }
}
export -f predict_each_way

"$memwall" query --bare "
    select \"case\" || ' ' || params from (
        select \"case\", params, min(max(seconds / 40e-6, 40e-6 / seconds)) from times group by \"case\")
    limit ${3:--1}" "times=$times" | xargs -P "$(nproc)" -L 1 bash -c 'predict_each_way "$@"' _

tables=("times=$times" "$out/development/points.csv")
for way in sampled exact estimated; do
    for file in "$out"/predictions/*."$way".csv; do
        tables+=("$way=$file")
    done
done
"$memwall" query --format csv "
    select \"case\", params, subset, round(sampled.sampled_share, 4) as sampled_share,
        round(relative_error(sampled.useful_bytes, exact.useful_bytes), 4) as useful_bytes,
        round(relative_error(sampled.seconds, exact.seconds), 4) as sampling,
        round(relative_error(estimated.seconds, sampled.seconds), 4) as compiler,
        round(relative_error(exact.seconds, times.seconds), 4) as timing,
        round(relative_error(sampled.seconds, times.seconds), 4) as total
    from sampled join exact using (\"case\", params) join times using (\"case\", params) join points using (\"case\", params)
        left join estimated using (\"case\", params)" "${tables[@]}"
