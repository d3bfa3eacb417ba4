#!/usr/bin/env bash
# The case that memwall init writes runs for at least 80% of the validation kernels.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
needs_tracer

experiments/init.sh "$memwall" --small kernels/validation/*.ini >"$scratch/scores.csv"
expect_value "select count(*) >= 40 and avg(runs = 'yes') >= 0.8 from rows" 1 "$scratch/scores.csv"
