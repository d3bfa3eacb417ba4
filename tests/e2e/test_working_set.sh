#!/bin/bash
# A point's working set is the data that it reuses.
# shellcheck source=tests/e2e/batch.sh
source tests/e2e/batch.sh
need_tracer

sizes="select group_concat(round(working_set_bytes / 1024) | 0, ' ') from rows"
succeed run reuse.ini --profile rx5700xt --predict-only --advice 0 --chart none -o out
# Random reads of the whole table move as much as one pass over it, but only the pass is a stream.
expect_value "$sizes" "4 256 4 768 768 768 512 512" out/results.csv
[ ! -e out/advice.csv ] || fail "--advice 0 gave advice"

PATH=/nowhere succeed plot out --chart working-set --where way=0 -o chart
expect_value 'select round(min(x) / 1024), max(x) / 1024 from rows where length(about) > 0' $'4\t256' chart/working-set-reuse.csv
