#!/usr/bin/env bash
# Checks that includes run one way, as docs/architecture.md draws them, and that only the engine runs the model.
# usage: scripts/check-layers.sh [ROOT]
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

# What each folder may include besides itself and base/, as an extended regular expression.
declare -A may_use=(
    [base]='base/'
    [case]='base/'
    [cuda]='case/'
    [trace]='(case|cuda)/'
    [model]='trace/workload\.h'
    [explain]='model/|case/launch\.h|trace/[a-z_]+\.h'
    [measure]='(case|cuda)/'
    [results]='base/'
    [plots]='results/'
    [engine]='(case|cuda|trace|model|explain|measure|results|plots)/'
    [cli]='(case|cuda|trace|model|explain|measure|results|plots|engine)/'
    [api]='engine/|trace/workload\.h'
)

# Each of these prints the offending lines.
wrong_includes() {
    local folder
    for folder in "${!may_use[@]}"; do
        grep -rnE --include='*.[ch]' '^\s*#\s*include\s*"' "$folder" |
            grep -vE "include\s*\"($folder/|base/|${may_use[$folder]})[^.]*(\.h|\.cl)?\"" | sed "s|\$|: $folder/ may not use that|"
    done
}

ways_round_the_engine() {
    grep -rnE --include='*.[ch]' '\bmw_(predict|simulate|advise|tracer_open|measure)\(' cli api |
        sed 's|$|: go through engine/|'
}

sources_in_no_layer() {
    local folder
    for folder in */; do
        case $folder in build*/ | out/ | tests/ | examples/) continue ;; esac
        [ -n "${may_use[${folder%/}]:-}" ] || find "$folder" -name '*.[ch]' -printf '%p: C belongs in a layer\n'
    done
}

found=$(wrong_includes || true; ways_round_the_engine || true; sources_in_no_layer)
[ -z "$found" ] || { echo "$found" >&2 && exit 1; }
