#!/usr/bin/env bash
# Compares sampled predictions with --exact, as Markdown, on launches that are just large enough to be sampled.
# usage: experiments/sampling.sh MEMWALL [ROWS]    ROWS takes only the first few
set -euo pipefail
export LC_ALL=C

memwall=${1:?usage: experiments/sampling.sh MEMWALL [ROWS]}

# The footprints lie on both sides of the L2's capacity, for reads (25 MiB) and for writes (49 MiB).
points=(
    "width-copy T=float" "footprint-gather bytes=32Mi items=1Mi" "validation/softmax width=32000"
    "stride-read stride=8" "offset-write offset=1" "banks stride=4" "search-random n=64Mi"
    "footprint-gather bytes="{128Ki,16Mi,24Mi,64Mi,1Gi}" items=1Mi"
    "footprint-scatter bytes="{16Mi,48Mi,64Mi}" items=1Mi"
    "footprint-update bytes="{16Mi,48Mi,64Mi}" items=1Mi"
    "double-gather items=32000" "validation/spmv-csr-vector degree=150 band=2000" "validation/stencil-2d n=8000"
    "validation/transpose-naive n=8192" "validation/gemm-tiled n=768 tile=16" "validation/gemv-row n=8000"
    "validation/hash-probe n=64Mi load_percent=80" "validation/stencil-3d-march n=384"
    "validation/spmv-csr-scalar degree=6 band=2000" "validation/find-root n=8Mi"
    "validation/bfs-step n=2M frontier_percent=20"
)

# predict POINT OPTION...
predict() {
    local words settings
    read -ra words <<<"$1"
    settings=("${words[@]:1}")
    "$memwall" predict "${words[0]}" "${settings[@]/#/--set=}" "${@:2}" --profile h100 --format csv
}

echo "| point | sampled | exact (µs) | difference |"
echo "|---|--:|--:|--:|"
for point in "${points[@]:0:${2:-${#points[@]}}}"; do
    "$memwall" query --bare "
        select printf('| $point | %.1f%% | %.0f | %+.1f%% |', 100 * sampled.sampled_share, 1e6 * exact.seconds,
            100 * relative_error(sampled.seconds, exact.seconds))
        from sampled, exact" sampled=<(predict "$point") exact=<(predict "$point" --exact)
done
