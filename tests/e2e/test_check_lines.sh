#!/bin/bash
# memwall check on edits to an OpenCL kernel: which pass, and which line the others are blamed on.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
needs_tracer
data=$PWD/tests/data
cp "$data"/check/scale.* "$scratch"
cd "$scratch"

check=("$memwall" check scale.ini -p h100 --baseline base)
edit() { sed "$1" "$data/check/scale.cl" >scale.cl; }

# regresses EDIT TEXT
regresses() {
    edit "$1"
    expect_failure 1 "1 regressed" "${check[@]}"
    expect_text stdout "$2"
}
lines_named() {
    [ "$(grep -c '^  scale.cl:' stdout)" = "$1" ] || fail "not $1 lines in: $(cat stdout)"
}

expect_failure 0 "1 new" "${check[@]}" --update
cp base first
edit 's|^    |\t|; s|;$|; // why\n/* and\nhow */|'
expect_failure 0 "1 same" "${check[@]}" --update --tolerance 0
cmp first base || fail "comments changed the baseline"

# The line has moved, it is edited, and a new load of the same buffer stands before it.
regresses 's/sum += in\[i + 32\]/sum *= in[0];\n    sum += in[8 * i + 32]/' \
    "scale.cl:9: load in: 4.0 -> 32.0 sectors a request, 0 B -> 1.75 MiB wasted"
expect_text stdout "was | sum += in[i + 32];"
expect_text stdout "now | sum += in[8 * i + 32];"
lines_named 1

regresses 's/own ^ 1/own * 32/' "scale.cl:7: load tile in local memory: 1.0 -> 32.0 bank passes a request, 0 B -> 7.75 MiB wasted"
regresses 's/out\[i\] = sum;/&\n    counts[i * 33 % 65536] = 1;/' "scale.cl:12: new store counts: 32.0 sectors a request"
lines_named 1
regresses 's/2048/50000/' "lost occupancy: 16 -> 2 warps an SM, limited by local memory"
lines_named 0
regresses 's/out\[i\] = sum;/for (int k = 0; k < 500; k++) sum = sum * sum + 1;\n&/' "warps run more instructions"

# Two requests of 2,048 are now eight times as wasteful.
edit 's/gain\[own/gain[32 * own/'
expect_failure 0 "1 same" "${check[@]}"

# One syntax error is told once.
edit 's/= sum;/= summ;/'
expect_failure 1 "2 failed" "${check[@]}" --set n=1Ki,2Ki
expect_text stdout "(and 1 more like it)"
expect_text stdout "undeclared identifier 'summ'"

# A captured launch that has no case fails nothing.
others=("$memwall" check "$data/capture/format-1" "$data/traces/version-3.mwt" -p h100 --baseline others)
expect_failure 0 "4 new, 1 not modelled" "${others[@]}" --update
expect_failure 0 "4 same, 1 not modelled" "${others[@]}"
if grep -qF "$data" others; then fail "the baseline has a path"; fi
