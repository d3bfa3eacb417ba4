#!/usr/bin/env bash
# Joins a list of points with Nsight Compute's raw CSV, and prints a row for each launch.
# usage: experiments/counters/table.sh MEMWALL POINTS RAW_CSV [METRIC,...]    the last are further metrics to copy
set -euo pipefail

memwall=$1 points=$2 raw=$3
IFS=, read -ra extras <<<"${4:-}"

# query SQL OPTION...: the profiler's log has notes among its rows, units under its header, and commas in its
# numbers that could be taken for decimal marks.
query() {
    "$memwall" query "with launches as (select * from raw where ID is not null) $1" "${@:2}" \
        points=<(echo case,params && cat "$points") raw=<(grep '^"' "$raw" | sed -E ':again; s/([0-9]),([0-9]{3})/\1\2/; t again')
}

# metric NAME: its column, or null if it was not collected.
metric() {
    if grep -qF "\"$1\"" "$raw"; then echo "\"$1\""; else echo null; fi
}

# l1 COUNT OPERATION...: their sum.
l1() {
    local operation sum=0
    for operation in "${@:2}"; do
        sum+=" + coalesce($(metric "l1tex__t_$1_pipe_lsu_mem_global_op_$operation.sum"), 0)"
    done
    echo "($sum)"
}

ratio() {
    echo "case when $2 > 0 then printf('%.6g', $1 / ($2)) end"
}

launches=$(query 'select count(*) from launches' --bare)
count=$(wc -l <"$points")
[ "$launches" = "$count" ] || { echo "the profiler saw $launches launches, not $count" >&2 && exit 1; }

requests=$(l1 requests ld st red atom) sectors=$(l1 sectors ld st red atom) copied=''
hits=$(metric lts__t_sectors_lookup_hit.sum) misses=$(metric lts__t_sectors_lookup_miss.sum)
for extra in "${extras[@]}"; do copied+=", $(metric "$extra") as \"$extra\""; done
query "
    select \"case\", params, $(ratio "$(metric gpu__time_duration.sum)" 1e9) as cuda_seconds,
        nullif($requests, 0) as requests, case when $requests then $sectors end as sectors,
        $(ratio "$sectors" "$requests") as sectors_per_request,
        $(ratio "$(l1 sectors ld)" "$(l1 requests ld)") as load_sectors_per_request,
        $(ratio "$(l1 sectors st)" "$(l1 requests st)") as store_sectors_per_request,
        $(metric lts__t_sectors.sum) as l2_sectors, $hits as l2_hits, $misses as l2_misses,
        $(ratio "$hits" "$hits + $misses") as l2_hit_rate, $(metric dram__bytes_read.sum) as dram_read_bytes,
        $(metric dram__bytes_write.sum) as dram_write_bytes $copied
    from points join (select *, row_number() over () as launch from launches) on launch = points.rowid
    order by launch" --format csv
