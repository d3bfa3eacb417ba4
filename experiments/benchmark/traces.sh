#!/usr/bin/env bash
# How fast an Accel-Sim trace is read, and how time and memory grow at ten times its length. Prints CSV.
# usage: experiments/benchmark/traces.sh MEMWALL [BLOCKS]
# A figure is the least CPU time (user and system) of three runs of `memwall trace`, which parses the text and also
# writes it out in memwall's format. The long trace takes 41 kB a block in TMPDIR. Needs GNU time.
set -euo pipefail

memwall=${1:?usage: experiments/benchmark/traces.sh MEMWALL [BLOCKS]}
blocks=${2:-500}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LC_ALL=C

# A sparse product's loop: of ten instructions, two are contiguous loads and one is a gather with a delta a lane.
write_trace() {
    awk -v blocks="$1" 'BEGIN {
        srand(1)
        for (k = 0; k < 1024; k++)
            for (lane = 1; lane < 32; lane++)
                deltas[k] = deltas[k] " " 4 * int((rand() - 0.5) * 65536)
        printf "-kernel name = spmv\n-grid dim = (%d,1,1)\n-block dim = (256,1,1)\n-shmem = 0\n-nregs = 16\n", blocks
        print "-accelsim tracer version = 5\n\n#traces format\n"
        for (block = 0; block < blocks; block++) {
            printf "#BEGIN_TB\n\nthread block = %d,0,0\n\n", block
            for (warp = 0; warp < 8; warp++) {
                printf "warp = %d\ninsts = 83\n0000 ffffffff 1 R2 S2R 0 0 0\n", warp
                for (trip = 0; trip < 8; trip++) {
                    at = ((block * 8 + warp) * 8 + trip) * 128 % 2 ^ 31
                    printf "0010 ffffffff 1 R4 IMAD.WIDE 2 R2 R3 0 0\n0020 ffffffff 1 R6 LDG.E 1 R4 4 1 0x7f00%08x 4 0\n" \
                        "0030 ffffffff 1 R8 IMAD.WIDE 2 R2 R3 0 0\n0040 ffffffff 1 R7 LDG.E 1 R8 4 1 0x7f10%08x 4 0\n" \
                        "0050 ffffffff 1 R10 IMAD.WIDE 2 R6 R3 0 0\n0060 ffffffff 1 R9 LDG.E 1 R10 4 2 0x7f20%08x%s 0\n" \
                        "0070 ffffffff 1 R12 FFMA 3 R7 R9 R12 0 0\n0080 ffffffff 1 R2 IADD3 2 R2 R255 0 32\n" \
                        "0090 ffffffff 0 ISETP.GE.AND 1 R2 0 0\n00a0 ffffffff 0 BRA 0 0 0\n",
                        at, at, 2 ^ 23 + 4 * int(rand() * 2 ^ 22), deltas[int(rand() * 1024)]
                }
                printf "00b0 ffffffff 0 STG.E 2 R4 R12 4 1 0x7f30%08x 4 0\n00c0 ffffffff 0 EXIT 0 0 0\n\n",
                    (block * 8 + warp) * 128
            }
            print "#END_TB\n"
        }
    }' >"$scratch/kernel.traceg"
}

# read_trace BLOCKS: three rows of costs.csv.
read_trace() {
    write_trace "$1"
    for _ in 1 2 3; do
        env time -a -o "$scratch/costs.csv" -f "$1,$(wc -c <"$scratch/kernel.traceg"),%U,%S,%M" \
            "$memwall" trace "$scratch/kernel.traceg" -o /dev/null
    done
}

echo blocks,bytes,user,system,kib >"$scratch/costs.csv"
read_trace "$blocks"
read_trace $((10 * blocks))
figures=$("$memwall" query --bare "
    with least as (select blocks, bytes, min(user + system) as seconds, kib from costs group by blocks)
    select long.bytes / 1e6, long.bytes / 1e6 / long.seconds, long.kib / 1024, long.seconds / short.seconds,
        long.kib / short.kib
    from least as short, least as long where long.blocks > short.blocks and short.seconds > 0" "$scratch/costs.csv")
[ -n "$figures" ] || { echo "traces.sh: too few blocks to time" >&2 && exit 1; }
read -r size rate memory time_growth memory_growth <<<"$figures"
echo figure,value,unit
printf 'accelsim: %s,%.0f,%s\n' "size of the trace" "$size" MB reading "$rate" MB/s memory "$memory" MiB
printf 'accelsim at ten times: time,%.1f,times\n' "$time_growth"
printf 'accelsim at ten times: memory,%.2f,times\n' "$memory_growth"
