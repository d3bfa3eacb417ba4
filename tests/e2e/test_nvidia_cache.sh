#!/bin/bash
# What NVIDIA's tools made is reused until a header or a tool changes.
# shellcheck source=tests/e2e/cache.sh
source tests/e2e/cache.sh
# A wrapper script is asked for its version on each run, which would look like compiling.
PATH=${CUDA_HOME:-/usr/local/cuda}/bin:$PATH
needs_vendor_code
for tool in $(command -v ptxas nvdisasm nvcc gcc); do
    [ "$(head -c 2 "$tool")" != '#!' ] || exit 77
done
expect_cold_then_hot predict examples/cuda/transpose-ptx.ini --set n=64 -p h100
cd "$scratch"

copy=(predict size-copy --set bytes=4096 -p h100)
cached "${copy[@]}"
was_hot || fail "predict did not use what explain compiled"
expect_text said vendor
MEMWALL_CUDA=none expect_cold_then_hot "${copy[@]}"
expect_text said estimated

# A tool that fails may do better next time.
mkdir -p toolkit/bin
ln -s /bin/false toolkit/bin/nvdisasm
for _ in 1 2; do
    MEMWALL_CUDA=$PWD/toolkit cached "${copy[@]}"
    ! was_hot || fail "a failure was kept"
    expect_text said estimated
done

# Behind a script, the tool is asked for nothing but its version again.
if ptxas=$(command -v ptxas); then
    mkdir -p wrapped/bin
    printf '#!/bin/bash\necho "$*" >>%q\nexec %q "$@"\n' "$PWD/calls" "$ptxas" >wrapped/bin/ptxas
    chmod +x wrapped/bin/ptxas
    MEMWALL_CUDA=$PWD/wrapped cached "${copy[@]}"
    expect_text calls sm_90
    rm calls
    MEMWALL_CUDA=$PWD/wrapped cached "${copy[@]}"
    expect_text said vendor
    [ "$(sort -u calls)" = --version ] || fail "the wrapped ptxas ran again: $(cat calls)"
fi

# Only the toolkit's own headers include <limits.h>.
mkdir "my \$headers"
cat >k.cu <<'END'
#ifndef STRIDE
#define STRIDE 1
#endif
__global__ void k(float *out) { out[threadIdx.x * STRIDE] = 1; }
END
point=(k.cu -p h100 --grid 1 --block 256 --arg 'out=float[8192]' --options "-I 'my \$headers'")
if ! "$memwall" predict "${point[@]}" >/dev/null 2>stderr; then
    expect_text stderr "cannot find NVIDIA's nvcc"
    exit 77
fi
cached predict "${point[@]}"
was_hot || fail "nvcc ran again"
printf '#define STRIDE 4\n#include_next <limits.h>\n' >"my \$headers/limits.h"
sleep 0.1 # a header that is as new as the compilation may have changed during it
expect_sectors 16 "${point[@]}"
