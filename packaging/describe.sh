#!/usr/bin/env bash
# Copies a template, with what the program's own --help says in place of the line that holds @COMMANDS@, so that the
# man page and the completion cannot go stale.
# usage: describe.sh MEMWALL man|bash TEMPLATE OUTPUT
set -euo pipefail
memwall=$1 kind=$2 template=$3

# The \& keeps a leading dot or quote from starting a request.
roff() {
    sed 's/\\/\\e/g; s/-/\\-/g; s/'\''/\\(aq/g; s/^/\\\&/' <<<"$1"
}

# COMMAND INPUTS SUMMARY
man_command() {
    printf '.SS memwall %s %s\n%s\n' "$1" "$(roff "$2")" "$(roff "$3")"
}

bash_command() {
    printf "    inputs[%s]='%s'\n    options[%s]=--help\n" "$1" "$2" "$1"
}

# COMMAND LETTER NAME VALUE HELP
man_option() {
    printf '.TP\n\\fB%s%s%s\\fR\n%s\n' "${2:+\\-$2\\fR, \\fB}" "$(roff "--$3")" "${4:+ \\fI$(roff "$4")}" "$(roff "$5")"
}

bash_option() {
    echo "    options[$1]+=' --$3'"
    [ -z "$4" ] || echo "    value_of[$1,--$3]=$3${2:+ value_of[$1,-$2]=$3}"
}

describe() {
    local usage summary line option='^  (-(.),|   ) --([a-z-]+) ([^ ]*) +(.*)'
    read -r usage && read -r summary
    usage=${usage#"usage: memwall $1"} && usage=${usage% \[OPTIONS\]}
    "${kind}_command" "$1" "${usage# }" "$summary"
    while IFS= read -r line; do
        if [[ $line =~ $option ]]; then "${kind}_option" "$1" "${BASH_REMATCH[@]:2}"; fi
    done
}

commands=$("$memwall" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
{
    sed '/@COMMANDS@/,$d' "$template"
    for command in $commands; do "$memwall" "$command" --help | describe "$command"; done
    sed '1,/@COMMANDS@/d' "$template"
} >"$4"
