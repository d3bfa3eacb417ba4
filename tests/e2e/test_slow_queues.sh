#!/usr/bin/env bash
# Long tasks take as long from a work queue as they do when each has a group of its own.
source tests/e2e/lib.sh
needs_tracer
export MEMWALL_CUDA=none

predict() {
    "$memwall" predict tests/data/cases/queue.ini "$@" --profile h100 --format csv 2>/dev/null
}

# One long task must not be lost among the short ones, and a group that has one of 200 must not take another.
predict --set queue=0 --set long=1,200 >"$scratch/fixed.csv"
predict --set queue=1 --set long=1,200 >"$scratch/queued.csv"
alike=$("$memwall" query --bare "
    select count(*) from fixed join queued on fixed.rowid = queued.rowid
    where abs(relative_error(queued.seconds, fixed.seconds)) < 0.25" "$scratch/fixed.csv" "$scratch/queued.csv")
[ "$alike" = 2 ] || fail "the queue changes the time: $(cat "$scratch/fixed.csv" "$scratch/queued.csv")"

# This one is too long to be emptied, so its long task is never simulated.
predict --set runs=1500k --set more=2M >"$scratch/long.csv"
expect_text "$scratch/long.csv" 'steered by its own stores'
