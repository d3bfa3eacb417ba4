#!/bin/bash
# The 90% interval, from made-up results and from the model: in statistics, charts, reports and each command's columns.
sample=$PWD/tests/data/batch/format-1
# shellcheck source=tests/e2e/batch.sh
source tests/e2e/batch.sh

# Inside, on an end, outside, and without an interval. The half-widths are 15%, 50% and 500%.
printf '%s\n' case,params,useful_bytes,predicted_seconds,observed_seconds,predicted_low_seconds,predicted_high_seconds \
    a,n=1,,10,11,9,12 a,n=2,,20,30,10,30 a,n=3,,10,4,5,105 a,n=4,,10,10,, >made.csv
succeed query --bare 'select round(coverage(predicted_low_seconds, predicted_high_seconds, observed_seconds), 3),
    median_half_width(predicted_low_seconds, predicted_high_seconds, predicted_seconds), coverage(null, null, 1) is null
    from made' made.csv
expect_text stdout $'0.667\t0.5\t1'
expect_failure 1 "no number" "$memwall" query 'select coverage(1, 2, "case") from made' made.csv

PATH=/nowhere succeed plot made.csv -o made
expect_text stderr "2 of 4 within 20%; 67% inside their 90% interval"
expect_text made/report.html ">66.7%</td><td class=\"number\">50.0%<"
expect_text made/report.html "9.00 to 12.0 s"
expect_column made/charts/sweep-a.csv y_high "12|30|105|||||"
expect_text made/charts/sweep-a.gp ')) with filledcurves'
expect_text made/charts/sweep-a.gp 'set yrange [0:47.25]' # the widest runs off the plot
expect_text made/charts/scatter.gp 'with vectors'
expect_text made/charts/scatter.gp '"90% prediction interval"'
PATH=/nowhere succeed plot made.csv --chart sweep --where n=1 -o bars
expect_column bars/sweep-a.csv x_high "10|11|12"
PATH=/nowhere succeed plot made.csv --chart sweep --tables markdown --where n=1 --where n=2 -o pair
expect_text pair/sweep-a.gp 'with boxxyerror'
expect_text pair/summary.md '% inside interval'

# As `predict` names them. The longer time is the lower bandwidth.
printf '%s\n' case,params,seconds,useful_bytes,limiter,low_seconds,high_seconds a,T=int,2,8e9,latency,1,4 \
    a,T=char,4,8e9,latency,2,8 >predicted.csv
PATH=/nowhere succeed plot predicted.csv --chart sweep -o predicted
expect_column predicted/sweep-a.csv y_low "2|1"
expect_column predicted/sweep-a.csv y_high "8|4"

PATH=/nowhere succeed plot "$sample" -o old
! grep -rq "90% .*interval" old stderr || fail "a folder without intervals is given some"

if command -v gnuplot >/dev/null; then
    for rows in case=a n=1; do
        succeed plot made.csv --chart sweep,scatter --where $rows --format png,pdf,svg,latex,terminal -o drawn
        expect_text drawn/sweep-a.svg "90% prediction interval"
        ! grep -q interval stdout || fail "the terminal's key names what it does not draw"
    done
    succeed plot predicted.csv --chart sweep --format svg -o drawn
    expect_text drawn/sweep-a.svg "90% prediction interval"
fi

# expect_inside CSV PREFIX
expect_inside() {
    [ "$("$memwall" query --bare "select min($2low_seconds > 0 and $2seconds between $2low_seconds and $2high_seconds),
        count(*) = count($2low_seconds) from t" t="$1")" = $'1\t1' ] || fail "a time is outside its interval: $(cat "$1")"
}

need_tracer
succeed predict fill.ini --profile h100
grep -qE '[0-9]-[0-9.]+ µs$' stdout || fail "no interval in: $(cat stdout)"
succeed predict fill.ini --profile h100 --format csv
cp stdout fill.csv
expect_text fill.csv ',spill_bytes,low_seconds,high_seconds'
expect_inside fill.csv ''
succeed explain fill.ini --profile h100 --format csv
expect_text stdout ',file,seconds,low_seconds,high_seconds,stalls'
expect_inside stdout ''

# Predictions may stand in for recorded times, but their interval is not that of a timing.
succeed run fill.ini --profile h100 --observed fill.csv --chart none -o own
expect_text own/results.csv ',spill_bytes,predicted_low_seconds,predicted_high_seconds'
expect_inside own/results.csv predicted_
expect_column own/results.csv observed_low_seconds "|||"
expect_column own/summary.csv coverage "1|1"

# A folder without intervals gains them when it is resumed.
cp -r "$sample" resumed
succeed run fill.ini strided.ini --profile h100 --observed times.csv --chart none -o resumed
expect_inside resumed/results.csv predicted_
