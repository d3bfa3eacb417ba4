#!/usr/bin/env bash
# Launches pass their stores and the L2's contents on to the next, in cases and in traces. Arguments can alias.
source tests/e2e/lib.sh
needs_tracer
cp tests/data/cases/{chain.cl,format-2.ini} "$scratch"
recorded=$PWD/experiments/results/h100/sequences.csv
cd "$scratch"

# The indices are 2 * 4 * i, so each lane has a sector of its own, where the initial zeros would give them one in all.
"$memwall" explain format-2.ini -p h100 --set launch=gather -f csv >gather.csv
expect_value "select cast(sectors_per_request as int) from rows where buffer = 'table'" 32 gather.csv
"$memwall" explain format-2.ini -p h100 --set launch=gather --set step=0 -f csv >gather.csv
expect_value "select cast(sectors_per_request as int) from rows where buffer = 'table'" 1 gather.csv

# The last index that it reads is second[128 + 64 + 511], or 703 * 8.
sed 's/^table = .*/table = float[5624]/; /^overread/d' format-2.ini >short.ini
expect_failure 1 'work-item 575 reads table[5624], which is out of bounds' "$memwall" predict short.ini -p h100 --exact
sed -i 's/5624/5625/' short.ini
"$memwall" predict short.ini -p h100 --exact >/dev/null 2>&1

"$memwall" explain format-2.ini -p h100 >program.txt
expect_text program.txt '3 launches should take'
"$memwall" explain format-2.ini -p h100 -f csv >program.csv
expect_value "select count(*) || ' ' || round(sum(time_share), 3) from rows" '3 1.0' program.csv

"$memwall" measure format-2.ini -f csv >times.csv 2>/dev/null
expect_value "select group_concat(params) from rows where seconds > 0" launch=count,launch=twice,launch=gather times.csv
sed 's/second + 128/second + 1/' format-2.ini >odd.ini
expect_failure 1 'can point into a buffer only at multiples of' "$memwall" measure odd.ini

# A store through one argument steers a load through its alias.
echo_flags=(chain.cl --entry echo --global 64 -p h100 --arg 'to=uint[64] of 0' --arg 'out=float[1000]')
"$memwall" predict "${echo_flags[@]}" --arg 'from=uint[64] of 0' >/dev/null 2>&1
expect_failure 1 'writes out[1000]' "$memwall" predict "${echo_flags[@]}" --arg from=to

# An over-read is an error unless the case allows it. A store past the end always is.
printf '[case]\nkernel = chain.cl\nentry = next\nglobal = 4Mi\n[args]\nin = uint[4Mi]\nout = uint[4Mi]\n' >next.ini
expect_failure 1 'reads in[4194304]' "$memwall" measure next.ini
sed -i '2i overread = warn' next.ini
"$memwall" predict next.ini -p h100 -f csv >next.csv 2>/dev/null
expect_text next.csv 'chain.cl:25: work-item 4194303 reads in[4194304], which is out of bounds'
sed 's/^out = .*/out = uint[4Mi - 1]/' next.ini >store.ini
expect_failure 1 'writes out[4194303]' "$memwall" predict store.ini -p h100
sed 's/^in = .*/in = uint[1Mi]/' next.ini >far.ini
expect_failure 1 'which is out of bounds' "$memwall" predict far.ini -p h100

# With an L2 of 4 MiB, a consumer finds 1 MiB there, nothing of 16 MiB, and backwards the end of that.
small=(-p h100 --set l2.bytes=4Mi -f csv)
"$memwall" predict sequences/producer-consumer --set launch=consume --set bytes=1Mi,16Mi "${small[@]}" >chain.csv 2>/dev/null
expect_value "select group_concat(case when l2_hit_rate > 0.99 then 'all' when l2_hit_rate < 0.01 then 'none'
    when l2_hit_rate between 0.08 and 0.25 then 'end' end) from rows" all,all,none,end chain.csv

# On both sides of an H100's capacity, a producer and its consumer take about the times that were measured.
"$memwall" run sequences/producer-consumer --set launch=produce,consume --set bytes=16Mi,128Mi --set backwards=0 -p h100 \
    --observed "$recorded" -o card --chart none >/dev/null 2>&1
expect_value "select count(*) from rows where abs(relative_error) < 0.12" 4 card/results.csv

# The producer leaves its last stores dirty, and the consumer that evicts them pays for their way to DRAM.
"$memwall" predict sequences/producer-consumer --set bytes=16Mi --set backwards=0 "${small[@]}" >chain.csv 2>/dev/null
expect_value "select round(sum(dram_write_bytes) / 1048576) || ' ' || min(dram_write_bytes > 500000) from rows
    where params not like '%other'" '16.0 1' chain.csv

# A trace runs once, so its second kernel finds its input in the L2 but not its output. The points of a sweep are
# no sequence, and each follows itself.
"$memwall" trace sequences/pipeline --set bytes=1536Ki -p h100 -o chain.mwt
"$memwall" predict sequences/pipeline --set bytes=1536Ki --set launch=second --set l2.bytes=16Mi -p h100 -f csv >case.csv
"$memwall" predict chain.mwt --set launch=second --set l2.bytes=16Mi -p h100 -f csv >traced.csv
expect_value "select l2_hit_rate from rows" 0.5 traced.csv
expect_value "select cast(l2_hit_rate as int) from rows" 1 case.csv
"$memwall" trace size-copy --set bytes=64Ki,1Mi -p h100 -o sweep.mwt
"$memwall" predict sweep.mwt -p h100 -f csv >sweep.csv
expect_value "select cast(sum(dram_read_bytes + dram_write_bytes) as int) from rows" 0 sweep.csv

# Two pointers into one buffer compare and subtract as they do on a device.
cat >range.cl <<'END'
kernel void range(global const uint *begin, global const uint *end, global uint *out)
{
    for (global const uint *at = begin + get_global_id(0); at < end; at += 32)
        out[at - begin] = *at;
    if (begin == end)
        out[get_global_id(0)] = 0;
}
END
for pair in 96:768 0:128; do
    "$memwall" predict range.cl --global 32 -p h100 --arg 'begin=uint[128]' --arg "end=begin + ${pair%:*}" \
        --arg 'out=uint[128]' -f csv >range.csv
    expect_value "select cast(useful_bytes as int) from rows" "${pair#*:}" range.csv
done
