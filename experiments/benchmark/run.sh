#!/usr/bin/env bash
# Runs every benchmark that needs no GPU, and prints the figures as Markdown. Takes up to half an hour of two idle cores.
# usage: experiments/benchmark/run.sh MEMWALL
set -euo pipefail

memwall=${1:?usage: experiments/benchmark/run.sh MEMWALL}
echo "| figure | measured |"
echo "|---|--:|"
for benchmark in predictions oclgrind traces; do
    "$(dirname "$0")/$benchmark.sh" "$memwall" |
        sed -E '1d; s/,times$/×/; s/,$//; s/^([^,]*),([^,]*),?/| \1 | \2 /; s/ ?$/ |/'
done
