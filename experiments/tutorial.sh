#!/usr/bin/env bash
# Runs the commands of docs/tutorial.md as they stand there, in FOLDER. With --update, rewrites its outputs and its chart.
# usage: experiments/tutorial.sh MEMWALL FOLDER [--update]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
memwall=$(realpath "${1:?usage: $0 MEMWALL FOLDER [--update]}")
page=$root/docs/tutorial.md
fence='```'
mkdir -p "${2:?name a folder}"
cd "$2"
rm -rf examples/tutorial out/tutorial
mkdir -p examples && cp -r "$root/examples/tutorial" examples
sed -n "/^${fence}sh/,/^$fence/{/^$fence/!p}" "$page" | PATH=$(dirname "$memwall"):$PATH bash -e
[ "${3:-}" = --update ] || exit 0

# example NAME LINES CASE...: those lines of the explanation, as a sed range.
example() {
    local text
    text=$("$memwall" explain "${@:3}" --profile h100 | sed -n "$2p")
    printf '%s\n' "${fence}text" "$text" "$fence" | "$root/scripts/splice.sh" "$page" "$1"
}

cd out/tutorial
example program '3,/together/' launches
example slow '3,$' launches/cool.ini
example compared '1,/limited by/' launches/cool.ini cool-fixed.ini
cp gain.png "$root/docs/figures/tutorial.png"
