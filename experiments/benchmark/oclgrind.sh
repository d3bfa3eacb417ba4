#!/usr/bin/env bash
# Times `memwall predict --exact`, with the whole memory model on, against Oclgrind on the same kernel and launch.
# usage: experiments/benchmark/oclgrind.sh MEMWALL
# Both may use every core. DIVISOR, a power of two, shortens both launches.
# shellcheck source=experiments/benchmark/lib.sh
source "$(dirname "$0")/lib.sh"

command -v oclgrind-kernel >/dev/null || die "Oclgrind is not installed. On Debian or Ubuntu: apt-get install oclgrind"

# compare PATTERN TARGET BUILD-OPTIONS SETTINGS: Oclgrind's description of the launch comes on standard input.
compare() {
    local cache
    cat >"$scratch/launch.sim"
    for cache in empty warm warm warm; do
        clock_point "$1 $cache" "$1"$'\t'"$4" "$memwall" predict --exact
    done
    clock "$1 Oclgrind" "" env -C "$root/kernels" oclgrind-kernel --num-threads "$(nproc)" --global-mem-size $((1 << 30)) \
        --build-options "$3" "$scratch/launch.sim"
    # It reports a kernel's errors, and still succeeds.
    [ ! -s "$scratch/messages" ] || die "Oclgrind failed: $(head -n 20 "$scratch/messages")"
    figure "exact $1: memwall" %.2f s "" "$(median "$1 warm")"
    figure "exact $1: memwall with the cache empty" %.2f s "" "$(median "$1 empty")"
    figure "exact $1: Oclgrind" %.2f s "" "$(median "$1 Oclgrind")"
    figure "exact $1: Oclgrind over memwall" %.1f times "at least $2" "$(median "$1 Oclgrind") / $(median "$1 warm")"
}

# Neither kernel's addresses depend on what its buffers hold, so Oclgrind's hold ones.
items=$((4 * 1024 * 1024 / divisor))
bytes=$((16 * 1024 * 1024))
compare footprint-gather 40 -DRUN=1 "bytes=$bytes items=$items" <<EOF
random.cl
gather
$items 1 1
256 1 1
<size=$bytes fill=1>
<size=4 fill=0>
<size=8> $((bytes / 4))
EOF

items=$((16 * 1024 * 1024 / divisor))
compare width-triad 100 -DT=float "T=float n=$items" <<EOF
stream.cl
triad
$items 1 1
256 1 1
<size=$((4 * items)) float fill=1>
<size=$((4 * items)) float fill=1>
<size=$((4 * items)) float fill=0>
EOF
