#!/usr/bin/env bash
# Turns one file of gpu-benches or Spatter, on standard input, into rows of `case,params,seconds,curve,role,x,figure`
# for our kernels. `figure` is the published number, and `seconds` the time that our kernel would take at that rate.
# usage: read.sh MEMWALL KIND THINNED CLOCK_MHZ ARCH    THINNED is 1 to keep every few rows; ARCH is Spatter's card
set -euo pipefail

memwall=$1 kind=$2 thinned=$3 clock_mhz=$4 arch=$5

# convert CONDITION STEP SELECT: the file's words are w1, w2, ..., and `kept` holds every STEP-th line that meets the
# condition. Lines are picked by their number alone. The steps are odd where powers of two matter.
convert() {
    {
        echo w{1..12}, | tr -d ' '
        grep -v '^ *clock:' | tr -d '"#\r' | sed -E 's/^[ \t]+//; s/[ \t]+/,/g' | cut -d, -f1-12 || true
    } | "$memwall" query --bare "
        with kept as (
            select * from (select *, row_number() over () - 1 as place from stdin where $1)
            where place % $((thinned ? $2 : 1)) = 0),
        points(name, params, seconds, curve, role, x, figure) as ($3)
        select name, params, printf('%.9g', seconds), curve, role, x, figure from points" - | tr '\t' ,
}

case $kind in
gpu-stream)
    convert "w6 = 'GB/s:'" 4 "
        with works(k, work, streams) as (
            values (1, 'init', 1), (2, 'read', 1), (3, 'scale', 2), (4, 'triad', 4), (5, 'stencil3', 2), (6, 'stencil5', 2)),
        rates as (
            select *, case k when 1 then w7 when 2 then w8 when 3 then w9 when 4 then w10 when 5 then w11 else w12 end as gbps
            from kept, works)
        select 'occupancy', printf('work=%s resident=%d', work, w1 * w3), streams * 8 * (1 << 28) / (gbps * 1e9),
            iif(k <= 3, 'occupancy: init; read; scale', 'occupancy: triad; stencils'), iif(k <= 3, 'fitted', 'unseen'),
            w1 * w3, gbps
        from rates order by place, k"
    ;;
gpu-l2-cache)
    convert "w8 = 'GB/s'" 3 "
        select 'working-set', printf('set_bytes=%.0f', w3 * 1024), 100000 * 512 * 1024 / (w7 * 1e9),
            iif(w3 <= 8192, 'working set: to 8 MiB', 'working set: beyond'), iif(w3 <= 8192, 'fitted', 'unseen'),
            round(w3 * 1024), w7
        from kept"
    ;;
gpu-latency)
    convert "w8 is not null and w9 is null" 9 "
        select 'latency', printf('chain_bytes=%d', 128 * round(w3 * 8)), 512 * 1024 * w5 / (w2 * 1e6), 'latency', 'fitted',
            128 * round(w3 * 8), w5
        from kept"
    ;;
gpu-strides) # A launch makes 32 warps x 128 rounds x 8 loads.
    convert "w2 = 'block' or (w2 = 'stride' and (not $thinned or w3 % 3 = 1))" 1 "
        select iif(w2 = 'block', 'l1-shape', 'l1-stride'), printf('T=%s %s=%d', w1, iif(w2 = 'block', 'width', 'stride'), w3),
            32 * 128 * 8 * w5 / ($clock_mhz * 1e6), 'L1 strides and shapes', 'unseen', w3, w5
        from kept"
    ;;
spatter)
    convert "w1 = '$arch' and w7 is not null" 1 "
        select 'dram-stride', printf('access=%s step=%d', lower(w2), w3), w6, 'DRAM strides', 'unseen', w3, w7 / 1000
        from kept"
    ;;
esac
