#!/usr/bin/env bash
# How long `tune` takes over 100 variants that share their code, in predictions of one variant.
# usage: experiments/benchmark/tune.sh MEMWALL
# DIVISOR shrinks the grid, and STEP predicts fewer variants on their own.
# shellcheck source=experiments/benchmark/lib.sh
source "$(dirname "$0")/lib.sh"

input=("$root/experiments/benchmark/diffuse.ini" --set "ny=max(8192 / $divisor, 1)" --profile h100)
clock tune "" "$memwall" tune "${input[@]}" --format csv
mv "$scratch/output" "$scratch/ranked.csv"

# The variants come best first, so this sample spans them. Its runs find the kernel compiled, which `tune` did not.
points_of "$scratch/ranked.csv" | every $((7 * step)) | while read -r _ params; do
    read -ra settings <<<"$params"
    clock predict "" "$memwall" predict "${input[@]}" "${settings[@]/#/--set=}"
done

figure "tune: variants" %d "" "" "$(points_of "$scratch/ranked.csv" | wc -l)"
figure "tune: all variants" %.2f s "" "$(median tune)"
figure "tune over the median predict" %.1f times "at most 30" "$(median tune) / $(median predict)"
