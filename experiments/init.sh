#!/usr/bin/env bash
# Scores memwall init on each distinct kernel that some case files name, as CSV. See docs/init.md for the rule.
# init is told only the kernel's file, and the entry and options of the case's first point.
# With --small it only asks whether the case runs, and at a small size.
# usage: experiments/init.sh MEMWALL [--small] CASE.ini...
set -euo pipefail

memwall=$(realpath "${1:?usage: $0 MEMWALL [--small] CASE.ini...}")
shift
is_small=false
[ "${1:-}" != --small ] || { is_small=true && shift; }
least_bytes=$((64 << 20))
most_seconds=20 # of CPU time
TIMEFORMAT=%0U
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# value_of FILE KEY: with the first value of each ${parameter} pasted in.
value_of() {
    local text first
    text=$(sed -nE "s/^$2 *= *//p" "$1" | sed -E 's/ +#.*//; s/^"(.*)"$/\1/;q')
    while [[ $text =~ \$\{([A-Za-z_0-9]+)\} ]]; do
        first=$(sed -nE "/^\[params\]/,\$s/^${BASH_REMATCH[1]} *= *//p" "$1" | sed -E 's/ *(,|\.\.|#).*//;q')
        text=${text//"${BASH_REMATCH[0]}"/$first}
    done
    echo "$text"
}

kernels() {
    local case kernel
    for case in "$@"; do
        kernel=$(value_of "$case" kernel)
        echo "$(dirname "$case")/$kernel|$(value_of "$case" entry)|$(value_of "$case" options)"
    done | sort -s -u -t '|' -k 1,2
}

# The first part of the rule that the case fails, or nothing. init's own trial counts the busy work-items and the
# buffers that are touched.
shortfall() {
    if [ "$(cat "$work/seconds")" -gt "$most_seconds" ]; then
        echo 'the prediction is slow'
    elif [ "$("$memwall" query --bare "select useful_bytes >= $least_bytes from rows" "rows=$work/row.csv")" != 1 ]; then
        echo 'it moves too little'
    elif ! grep -qF 'The case ran in a trial' "$work/notes"; then
        sed -nE 's/^The case (runs, but may do little work|does not run yet): //p' "$work/notes" | tr -d ',"' | grep . ||
            echo 'it was not tried'
    elif ! grep -qE 'in ([0-9.]+ MiB|[1-3](\.[0-9]+)? GiB) of buffers' "$work/notes"; then
        echo 'its buffers are too large'
    fi
}

# score FILE ENTRY OPTIONS
score() {
    local small=() why
    "$memwall" init "$1" ${2:+--entry "$2"} ${3:+--options="$3"} --force -o "$work/case.ini" 2>"$work/notes" ||
        { echo 'no,no,init fails' && return; }
    if $is_small; then
        grep -q '^items = ' "$work/case.ini" && small=(--set items=4096) || small=(--set side=64)
    fi
    { time "$memwall" predict "$work/case.ini" -p h100 "${small[@]}" --format csv >"$work/row.csv" 2>/dev/null; } 2>"$work/seconds" ||
        { echo 'no,no,predict fails' && return; }
    ! $is_small || { echo 'yes,,' && return; }
    why=$(shortfall)
    [ -z "$why" ] && echo 'yes,yes,' || echo "yes,no,$why"
}

echo 'file,entry,runs,works,why'
kernels "$@" | while IFS='|' read -r file entry options; do
    echo "$file,\"$entry\",$(score "$file" "$entry" "$options" </dev/null)"
done | tee "$work/scores"
echo "Of $(wc -l <"$work/scores") kernels, $(grep -c '",yes,' "$work/scores") run$(
    $is_small || echo " and $(grep -c '",yes,yes,' "$work/scores") do real work"
)." >&2
