#!/usr/bin/env bash
# Times `memwall predict --exact`, with the whole memory model on, against Oclgrind on the same kernel and launch.
# Times are CPU seconds on one thread, user plus system, compilation included. Oclgrind runs once; memwall's runs are
# short enough to be noisy, so its time is the median of three.
set -euo pipefail
export LC_ALL=C

usage() {
    echo "usage: $0 MEMWALL [DIVISOR]
Prints CSV: figure,value,unit. Takes several minutes; DIVISOR, a power of two, shortens both launches."
}

case ${1:-} in
-h | --help) usage && exit 0 ;;
'') usage >&2 && exit 2 ;;
esac
memwall=$1
divisor=${2:-1}
if ! [[ $divisor =~ ^[1-9][0-9]{0,4}$ ]] || ((16384 % divisor != 0)); then
    echo "the divisor must be a power of two, at most 16384" >&2
    exit 2
fi
if ! command -v oclgrind-kernel >/dev/null; then
    echo "Oclgrind is not installed. On Debian or Ubuntu: apt-get install oclgrind" >&2
    exit 1
fi
kernels=$(cd "$(dirname "$0")/../../kernels" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$kernels"/{random,stream}.cl "$scratch"

# cpu_seconds COMMAND...: Oclgrind reports a kernel's errors and still succeeds, so its messages count as failure.
# memwall's warnings and lines of progress do not.
cpu_seconds() {
    local TIMEFORMAT='%U + %S'
    if ! { time "$@" >/dev/null 2>"$scratch/messages"; } 2>"$scratch/time" ||
        grep -Eqv '^(memwall: |\[[0-9]+ s\] )' "$scratch/messages"; then
        echo "$1 failed: $(head -n 20 "$scratch/messages")" >&2
        return 1
    fi
    "$memwall" query --bare "select $(<"$scratch/time")"
}

# compare PATTERN BUILD-OPTIONS SETTING...: Oclgrind's description of the launch comes on standard input.
compare() {
    local pattern=$1 options=$2 ours theirs
    shift 2
    cat >"$scratch/launch.sim"
    ours=$(for _ in 1 2 3; do
        cpu_seconds "$memwall" predict "$kernels/$pattern.ini" "${@/#/--set=}" --exact --profile h100 --jobs 1 || exit
    done | sort -n | sed -n 2p)
    theirs=$(cd "$scratch" && cpu_seconds oclgrind-kernel --num-threads 1 --global-mem-size $((1 << 30)) \
        --build-options "$options" launch.sim)
    printf 'exact %s: %s,%.2f,s\n' "$pattern" memwall "$ours" "$pattern" Oclgrind "$theirs"
    "$memwall" query --bare "select printf('exact $pattern: Oclgrind over memwall,%.1f,times', 1.0 * $theirs / $ours)"
}

echo figure,value,unit

# Neither kernel's addresses depend on what its buffers hold, so Oclgrind's hold ones.
items=$((4 * 1024 * 1024 / divisor))
bytes=$((16 * 1024 * 1024))
compare footprint-gather -DRUN=1 "bytes=$bytes" "items=$items" <<EOF
random.cl
gather
$items 1 1
256 1 1
<size=$bytes fill=1>
<size=4 fill=0>
<size=8> $((bytes / 4))
EOF

items=$((16 * 1024 * 1024 / divisor))
compare width-triad -DT=float T=float "n=$items" <<EOF
stream.cl
triad
$items 1 1
256 1 1
<size=$((4 * items)) float fill=1>
<size=$((4 * items)) float fill=1>
<size=$((4 * items)) float fill=0>
EOF
