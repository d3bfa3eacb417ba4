#!/usr/bin/env bash
# What should BabelStream give?
# shellcheck source=experiments/studies/study.sh
source "$(dirname "$0")/../study.sh"

sizes=(33554432 230686720 2048000000)
kernels=(Copy Mul Add Triad Dot)

# keep SOURCE: reads the CSV of `memwall stream`.
keep() {
    { echo kernel,size,mbps,seconds && grep -E '^[A-Za-z]+,[0-9]+,' | cut -d, -f1,3,5,6; } |
        add_points "select kernel, size, '${1//\'/\'\'}', mbps / 1000, 1000 * seconds from stdin" -
}

for profile in mi210 ${gpu_profile:+"$gpu_profile"}; do
    for size in "${sizes[@]}"; do
        "$memwall" stream --profile "$profile" -s "$size" --csv | keep "$(basename "$profile" .ini) predicted"
    done
done
if [ -n "$measures" ]; then
    for size in "${sizes[@]}"; do
        # The largest size needs 49 GB.
        "$memwall" stream "${device[@]}" -s "$size" --csv | keep "$measured" || echo "$size was not measured" >&2
    done
else
    keep "$measured" <"$recorded/stream.csv"
fi

for size in "${sizes[@]}"; do
    for kernel in "${kernels[@]}"; do
        echo "$kernel $size,$kernel,$size"
    done
done | pivot rates "kernel and elements (GB/s)" gbps

# Each error follows the pair of columns that it compares.
error() {
    echo "case when \"$1\" and \"$2\" then printf('%+.1f%%', 100 * relative_error(\"$1\", \"$2\")) end as error"
}
IFS=, read -ra names <"$out/rates.csv"
columns=''
for k in "${!names[@]}"; do
    columns+="${columns:+,}\"${names[k]}\""
    ((k != 2)) || columns+=",$(error "${names[2]}" "${names[1]}")"
    ((k != 4)) || columns+=",$(error "${names[3]}" "${names[4]}")"
done
# CSV puts an apostrophe before a text that starts with a sign.
"$memwall" query --format csv "select $columns from rates" "$out/rates.csv" | tr -d "'" >"$out/errors.csv"
show errors

for kernel in "${kernels[@]}"; do
    echo "$kernel,$kernel,${sizes[1]}"
done | pivot kernels kernel gbps
chart kernels --style bar --title "STREAM on ${sizes[1]} doubles" --y-title "Bandwidth (GB/s)"
finish
