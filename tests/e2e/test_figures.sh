#!/bin/bash
# Figures and tables that compare cards.
# shellcheck source=tests/e2e/batch.sh
source tests/e2e/batch.sh

# A gigabyte in 10 ms is 100 GB/s. `stride` has the most values, but `table_bytes` sets the working set.
{
    echo case,params,profile,useful_bytes,predicted_seconds,limiter,peak_gbps,working_set_bytes,l2_capacity_bytes,calibrated
    for bytes in 1048576 67108864; do
        for stride in 1 2 4; do
            echo "g,table_bytes=$bytes stride=$stride,fast,1e9,${stride}e-2,latency,2500,$bytes,33554432,yes"
            echo "g,table_bytes=$bytes stride=$stride,slow,1e9,${stride}e-1,latency,500,$bytes,4194304,no"
        done
    done
} >cards.csv
describe() {
    PATH=/nowhere succeed plot cards.csv "$@"
}

describe -o all
sweep=all/charts/sweep-g
expect_value "select panel_name, series_name, max(y) from rows where series <= 2 group by panel, series" \
    "$(printf 'table_bytes=%s MiB\t%s\t%s\n' 1 fast 100 1 'slow*' 10 64 fast 100 64 'slow*' 10)" $sweep.csv
expect_value "select about, y, count(*) from rows where about like '%peak' group by 1" \
    $'fast\'s peak\t2500\t4\nslow\'s peak\t500\t4' $sweep.csv
expect_text $sweep.gp '"* card never run: slow"'
expect_text $sweep.gp 'colour(2) linewidth 1.2'
expect_value "select series_name, max(y) from rows group by series" $'fast\t4\nslow*\t2\nDRAM peak\t100' all/charts/percent-g.csv

# The second card keeps the second colour on its own, and in other kinds of chart.
describe --where profile=slow --chart sweep -o slow
expect_text slow/sweep-g.gp 'linespoints linestyle 2'
! grep -q 'linespoints linestyle 1' slow/sweep-g.gp || fail "one card has another's colour"
describe --where profile=slow --where stride=1 --where table_bytes=1Mi --chart sweep -o bar
expect_text bar/sweep-g.gp 'boxxyerror linestyle 2'
describe --where profile=fast --chart sweep -o fast
! grep -q 'never run' fast/sweep-g.gp || fail "a calibrated card is marked"

describe --chart working-set --quantity time -o sizes
expect_value "select panel_name, min(x), max(x), y from rows where series = 1 and panel = 3" \
    $'stride=4\t1048576\t67108864\t0.04' sizes/working-set-g.csv
expect_value "select distinct x from rows where about like 'L2%'" $'33554432\n4194304' sizes/working-set-g.csv
expect_failure 2 "give one --quantity" "$memwall" plot cards.csv --quantity time,percent

# Without --chart, the axes' titles go only where they fit.
describe --title Gathers --x-title Stride --y-title Speed -o titled
for title in Gathers Stride Speed; do expect_text titled/charts/sweep-g.gp "\"$title\""; done
expect_text titled/charts/percent-g.gp '"Stride"'
! grep -q Speed titled/charts/percent-g.gp || fail "a percentage has the title of a bandwidth"

describe --tables latex,markdown -o tables
tr -s ' ' <tables/pivot-g.tex >table
expect_text table '& \multicolumn{2}{c}{fast} & \multicolumn{2}{c}{slow*}'
expect_text table '\cmidrule(lr){3-4}\cmidrule(lr){5-6}'
expect_text table 'table\_bytes & stride & GB/s & \% of peak & GB/s & \% of peak'
expect_text table '64 MiB & 2 & 50.0 & 2.0 & 5.00 & 1.0'
expect_text tables/pivot-g.md 'All figures are predicted. \* card never run: slow'
describe --tables markdown --quantity time --where stride=4 --where table_bytes=1Mi -o point
tr -s ' ' <point/cases.md | grep -qF '| g table_bytes=1 MiB stride=4 | 40000 | 400000 |' || fail "$(cat point/cases.md)"

if command -v gnuplot >/dev/null; then
    # Panels are drawn inside a loop, which no name may break out of.
    name="} ${awkward//\"/\"\"} #{,"
    AWKWARD=$name awk -F, -v OFS=, 'NR > 1 { $2 = "\"" $2 " T=" ENVIRON["AWKWARD"] (NR > 7) "\"" } 1' cards.csv >awkward.csv
    succeed plot awkward.csv --chart sweep --where table_bytes=1Mi --where table_bytes=64Mi --title "} $awkward #{" \
        --columns 2 --format pdf,png,svg,latex,terminal -o drawn
    expect_text stdout "} $awkward #{"
    [ "$(grep -c 'a' < <(sed -n '/table_bytes=/,$p' stdout | grep '|'))" -ge 3 ] || fail "the panels are empty: $(cat stdout)"
    [ -z "$(find . -name ran)" ] || fail "a name was run as a command"
fi

need_tracer
PATH=/nowhere succeed run fill.ini --profile rx5700xt --predict-only --advice 0 --title Filling --y-title Share \
    --quantity percent -o run
expect_text run/charts/sweep-fill.gp '"Filling"'
expect_text run/charts/sweep-fill.gp '"Share"'
expect_text run/charts/sweep-fill.gp 'never run: rx5700xt'
succeed submit fill.ini --profile h100 --predict-only --shards 2 --title Filling --dry-run -o queued
grep -q Filling queued/slurm/merge.s* || fail "the merge is not given the title"
