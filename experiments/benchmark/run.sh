#!/usr/bin/env bash
# Runs every benchmark that needs no GPU, and prints the figures beside their targets as Markdown.
# usage: experiments/benchmark/run.sh MEMWALL [FOLDER...]    each FOLDER holds further hard cases
# Each script here also runs alone, and its --help says what BASELINE, STEP and DIVISOR do to it.
set -euo pipefail

memwall=${1:?usage: experiments/benchmark/run.sh MEMWALL [FOLDER...]}
if [ "$(nproc)" != 2 ]; then
    echo "the targets are for two idle cores, and there are $(nproc): try 'taskset -c 0,1 $0 $*'" >&2
    exit 1
fi

# tabulate BENCHMARK [ARGUMENT...]
tabulate() {
    "$(dirname "$0")/$1.sh" "$memwall" "${@:2}" |
        awk -F, 'NR > 1 { printf "| %s | %s%s | %s |\n", $1, $2, $3 == "times" ? "×" : $3 ? " " $3 : "", $4 }'
}

echo "| figure | measured | target |"
echo "|---|--:|---|"
tabulate predictions "${@:2}"
for benchmark in explain tune oclgrind scaling survey traces; do
    tabulate $benchmark
done
