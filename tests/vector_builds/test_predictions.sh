#!/usr/bin/env bash
# Each build of the vector code gives the same predictions. This also covers functions that have no reference path.
source tests/e2e/lib.sh
needs_tracer

# predict_all PROGRAM: streams, gathers, atomics, local memory and uneven loops, with warps of 32 and of 64 lanes.
predict_all() {
    local options=(--profile h100 --profile mi210 --format csv --jobs 1)
    "$1" predict width-triad --set T=float --set n=256Ki "${options[@]}"
    "$1" predict footprint-gather --set bytes=16Mi --set items=16Ki "${options[@]}"
    "$1" predict hard/hot-start --set n=64Ki "${options[@]}"
    "$1" predict hard/power-law --set n=4Ki --set s=1 "${options[@]}"
    "$1" predict validation/transpose-tiled --set n=256 "${options[@]}"
}

for build in baseline avx2; do
    program=$(dirname "$memwall")/tests/memwall.$build
    "$program" --version >/dev/null || exit # with 77, if there is no such build for this host
    [ -f "$scratch/host.csv" ] || predict_all "$memwall" >"$scratch/host.csv"
    predict_all "$program" >"$scratch/$build.csv"
    diff "$scratch/host.csv" "$scratch/$build.csv" || fail "the $build build predicts otherwise"
done
