#!/usr/bin/env bash
# Rewrites the examples in docs/explain.md and the README, and the tables of gains in docs/advice.md and
# kernels/fixes. It needs NVIDIA's tools.
# usage: experiments/explain-docs.sh MEMWALL
set -euo pipefail

memwall=$(realpath "${1:?usage: experiments/explain-docs.sh MEMWALL}")
cd "$(dirname "$0")/.."

# example PAGE NAME LINES ARGUMENT...: the command, and the LINES of its output that this sed script prints.
example() {
    local text
    text=$("$memwall" explain "${@:4}" | sed -n "$3")
    printf '%s\n' '```console' "\$ memwall explain ${*:4}" "$text" '```' | scripts/splice.sh "$1" "$2"
}

example README.md example '3p; 5p; /^Accesses/,/^The code/ { /count is of passes/!p }' examples/cuda/transpose.ini --profile h100
example docs/explain.md example p double-gather --profile h100 --set items=704000
example docs/explain.md drawing '/^load samples.*, line/,$ p' fixes/stride-before --profile h100 \
    --set stride=3 --no-advice --draw
table=$(experiments/fixes.sh "$memwall")
grep '^|' <<<"$table" | scripts/splice.sh kernels/fixes/README.md pairs
tail -n 1 <<<"$table" | scripts/splice.sh docs/advice.md fixes
table=$(experiments/first-fixes.sh "$memwall")
scripts/splice.sh docs/advice.md first <<<"$table"
