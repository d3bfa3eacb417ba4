#!/usr/bin/env bash
# What the quickstart asks of memwall on each kind of machine. A stand-in lists the devices and notes the calls.
source tests/e2e/lib.sh

header=$("$memwall" devices --format csv | sed -n 1p)
[[ -z $header || $header == index,name,type,profile,*memory_bytes,max_buffer_bytes*opencl* ]] ||
    fail "the stand-in no longer lists devices as memwall does: $header"
cat >"$scratch/memwall" <<'END'
#!/usr/bin/env bash
[ "$1" != query ] || exec "$REAL" "$@"
printf '%s\n' "$@" >>"$CALLS/$1"
[ "$1" != devices ] || printf '%s\n' index,name,type,profile,memory_bytes,max_buffer_bytes,opencl 0,cpu,other,,9,9,yes "$GPU"
END
chmod +x "$scratch/memwall"

# start_with DEVICE_ROW: the arguments of each command end up in $scratch/calls/COMMAND.
start_with() {
    rm -rf "$scratch/calls" && mkdir "$scratch/calls"
    REAL=$memwall GPU=$1 CALLS=$scratch/calls MEMWALL=$scratch/memwall experiments/quickstart.sh "$scratch/out" >"$scratch/said"
    paste -sd' ' "$scratch/calls/run" >"$scratch/run"
}

start_with ""
expect_text "$scratch/calls/explain" items=704000
expect_text "$scratch/calls/explain" transpose-ptx.ini
expect_text "$scratch/run" "--profile h100 --observed $PWD/experiments/results/h100/reference.csv"
expect_text "$scratch/said" "recorded on an H100, not measured"

# A container often has CUDA's driver and not OpenCL's.
start_with "1,Big,gpu,h100,$((80 << 30)),$((80 << 30)),no"
expect_text "$scratch/said" "recorded on an H100, not measured"

start_with "1,\"Big, fast\",gpu,h100,$((80 << 30)),$((20 << 30)),yes"
expect_text "$scratch/run" "double-gather --device 1 --profile h100"
[ ! -e "$scratch/calls/calibrate" ] || fail "it calibrated a GPU that has a profile"

start_with "1,Small,gpu,,$((2 << 30)),$((1 << 29)),yes"
expect_text "$scratch/calls/calibrate" "$scratch/out/gpu.ini"
expect_text "$scratch/run" "--profile $scratch/out/gpu.ini"
expect_text "$scratch/said" "each buffer is 256 MiB"
expect_text "$scratch/said" "measured on this machine's GPU"
