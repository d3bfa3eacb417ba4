#!/usr/bin/env bash
# The stored sample of a capture opens whole, a damaged one is refused, and CUDA's launches become cases.
source tests/e2e/lib.sh
needs_tracer
folder=$scratch/capture
cp -r tests/data/capture/format-1 "$folder"

# The second gather's indices are 64 apart, so its table's lanes each have a sector: (4 + 32 + 4) / 3 a request.
"$memwall" predict "$folder" -p h100 -f csv >"$scratch/rows.csv" 2>/dev/null
expect_value "select group_concat(printf('%s %d %.1f %.3g', \"case\", launches, sectors_per_request, observed_seconds)) from rows" \
    'gather 7 4.0 1.56e-06,gather-2 3 13.3 5.54e-06,shift 1 4.5 2.03e-05,paint 1 0.0 0.00181' "$scratch/rows.csv"
"$memwall" explain "$folder" -p h100 >"$scratch/explained.txt"
expect_text "$scratch/explained.txt" "memwall explain $folder/gather.ini" # the costliest launch has no case

sed -i '2s/,7,/,many,/' "$folder/launches.csv"
expect_failure 1 'launches.csv:2:' "$memwall" predict "$folder" -p h100
sed -i 's/"format": 1/"format": 2/' "$folder/capture.json"
expect_failure 1 'this memwall reads captures of format 1, not 2' "$memwall" predict "$folder" -p h100

# The client is its own driver, and each launch changes the buffer that steers the next.
build=$(dirname "$memwall")
LD_LIBRARY_PATH=$build/injected MEMWALL_CUDA=none "$memwall" capture -o "$folder-cuda" -- "$build/tests/cuda_client" count.ptx 2>/dev/null
"$memwall" predict "$folder-cuda" -p h100 -f csv >"$scratch/rows.csv" 2>/dev/null
expect_value "select group_concat(printf('%s %d %d', \"case\", launches, useful_bytes)) from rows" \
    'count 1 1536,count-2 1 1536,count-3 1 768' "$scratch/rows.csv"
expect_text "$folder-cuda/count.ini" 'from data/'
