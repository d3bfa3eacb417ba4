#!/usr/bin/env bash
# OpenCL cases compile as CUDA for the profiler, on the mock of NVIDIA's driver.
source tests/e2e/lib.sh

export MOCK_CUDA_LOG=$scratch/launches
if ! "$memwall" launch size-copy --set bytes=4096 --device mock >/dev/null 2>"$scratch/stderr"; then
    expect_text "$scratch/stderr" "install"
    exit 77
fi
[ "$(tail -n 3 "$MOCK_CUDA_LOG" | paste -sd,)" = "profiler on,mw_timed,profiler off" ] || fail "$(tail "$MOCK_CUDA_LOG")"

cat >"$scratch/k.cl" <<'END'
kernel void k(global float4 *a, local float *tile, float scale, global float *unused)
{
    tile[get_local_id(0)] = scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] *= tile[BAD];
}
END
launch=("$memwall" launch "$scratch/k.cl" --global 32 --arg 'tile=local float[32]' --arg 'a=float4[32]' --arg 'scale=0.5,2'
    --arg 'unused=float[1]' --device mock --format csv)
"${launch[@]}" --options -DBAD=0 >"$scratch/rows"
[ "$(paste -sd' ' "$scratch/rows")" = "case,params k,scale=0.5 k,scale=2" ] || fail "wrong rows: $(cat "$scratch/rows")"
expect_failure 1 '"BAD" is undefined' "${launch[@]}"
