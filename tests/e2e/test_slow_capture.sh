#!/usr/bin/env bash
# Real OpenCL clients are captured on PoCL, and the folder is an input to the other commands.
source tests/e2e/lib.sh
needs_tracer
{ /usr/bin/python3 -c 'import pyopencl' && command -v clpeak; } >/dev/null || exit 77
cp -r tests/data/capture/client "$scratch/client"
cd "$scratch"
client=(/usr/bin/python3 client/client.py)

# The output and the status pass through.
expect_failure 3 'captured 12 launches in first: 3 cases' "$memwall" capture -o first -- "${client[@]}" 3
[ "$(cat stdout)" = 'last: 98302.5' ] || fail "the program printed $(cat stdout)"
expect_failure 1 'already holds a capture; --force replaces it' "$memwall" capture -o first -- true
expect_failure 1 'is not empty' "$memwall" capture -o . -- true
expect_failure 1 'no-such-program' "$memwall" capture -o none -- ./no-such-program

# The folder stands alone. Only the buffer that steers is stored, once for each of its contents.
mv first "a copy" && ln -s "a copy" moved && mv client gone
[ "$(cat moved/data/* | wc -c)" = $((2 * 4 * 65536)) ] || fail "stored: $(ls -l moved/data)"
"$memwall" predict moved -p h100 -f csv >rows.csv
expect_value "select group_concat(entry || ' ' || cast(launches as int) || ' ' || (seconds is not null) || (observed_seconds > 0))
    from rows" 'gather 7 11,gather 3 11,shift 1 11,paint 1 01' rows.csv
expect_value "select reason from rows where entry = 'paint'" 'its argument canvas is an image' rows.csv
for line in 'offset = 128' 'out = in + 1024' 'bias = null' 'how = raw(07000000 0000803e)' '1 copy = uploads in'; do
    expect_text moved/shift.ini "$line"
done

# A launch predicts as its file does, and as a case that is written by hand.
cat >hand.ini <<END
[case]
kernel = gone/client.cl
global = 65536
local = 256
[args]
index = uint[65536] of 64 * i
table = float[64 * 65536]
out = float[65536]
scale = 1
END
sed -n '/^kernel void gather/,/^}/p' gone/client.py >gone/client.cl
"$memwall" predict hand.ini moved/gather-2.ini moved/shift.ini -p h100 -f csv >own.csv
"$memwall" query -f csv "select * from rows join own on own.\"case\" = rows.\"case\" or (own.\"case\" = 'hand' and
    rows.\"case\" = 'gather-2') where own.seconds = rows.seconds" rows.csv own.csv >equal.csv
[ "$(wc -l <equal.csv)" = 4 ] || fail "the predictions differ: $(cat rows.csv own.csv)"

"$memwall" explain moved -p h100 >explained.txt
expect_text explained.txt '12 launches took'
expect_text explained.txt 'paint: its argument canvas is an image.'
"$memwall" measure moved -f csv >measured.csv 2>/dev/null
expect_value "select count(*) || ' ' || count(seconds) from rows" '4 3' measured.csv
"$memwall" run moved -p h100 -o results --chart none >/dev/null 2>&1
expect_value "select group_concat(status) from rows where observed_seconds > 0" ok,ok,ok,unmodelled results/results.csv
mv gone client

# A crash keeps what came before it, and the signal passes through.
expect_failure 134 'captured 10 launches' "$memwall" capture -o crashed -- "${client[@]}" crash
"$memwall" predict crashed -p h100 -f csv >rows.csv
expect_value "select count(seconds) from rows" 2 rows.csv

# What the options leave out keeps its count and its time.
"$memwall" capture -o crashed --force --skip 's*' --max-distinct 1 -- "${client[@]}" 0 >/dev/null 2>&1
expect_value "select group_concat(cast(launches as int) || ' ' || coalesce(substr(reason, instr(reason, '--')), '')) from rows" \
    '5 ,5 --max-distinct),1 --kernel or --skip,1 its argument canvas is an image' crashed/launches.csv
"$memwall" capture -o small -k gather --max-disk 300Ki -- "${client[@]}" 0 >/dev/null 2>&1
expect_text small/launches.csv 'would take the folder past 300 KiB (--max-disk)'
"$memwall" capture -o tiny -k gather --max-buffer 64Ki -- "${client[@]}" 0 >/dev/null 2>&1
expect_text tiny/launches.csv 'it needs the contents of index, whose 256 KiB are over 64 KiB (--max-buffer)'

# A loader with no layers is replaced, and the drivers that it was told of are kept.
mkdir deaf no-vendors
sed s/OPENCL_LAYERS/UNUSED_LAYERS/g "$(ldd "$(command -v clpeak)" | awk '/libOpenCL/ { print $3 }')" >deaf/libOpenCL.so.1
LD_LIBRARY_PATH=$PWD/deaf OCL_ICD_VENDORS=$PWD/no-vendors OCL_ICD_FILENAMES=$(cat /etc/OpenCL/vendors/pocl.icd) \
    expect_failure 3 'captured 12 launches' "$memwall" capture -o swapped -- "${client[@]}" 3

# A driver that goes by two names is still one platform.
mkdir vendors && cp /etc/OpenCL/vendors/pocl.icd vendors
LD_LIBRARY_PATH=$PWD/deaf OCL_ICD_VENDORS=$PWD/vendors OCL_ICD_FILENAMES=libpocl.so.2 "$memwall" capture -o once -- \
    /usr/bin/python3 -c 'import pyopencl; print(len(pyopencl.get_platforms()))' >platforms.txt 2>/dev/null
[ "$(cat platforms.txt)" = 1 ] || fail "$(cat platforms.txt) platforms"

# clpeak launches one short kernel many times.
"$memwall" capture -o peak -- clpeak --kernel-latency >peak.txt 2>/dev/null
expect_text peak.txt 'Kernel launch latency'
"$memwall" predict peak -p h100 -f csv >rows.csv
expect_value "select count(*) || ' ' || entry || ' ' || (launches > 1000) || (seconds > 0) from rows" \
    '1 global_bandwidth_v1_local_offset 11' rows.csv
