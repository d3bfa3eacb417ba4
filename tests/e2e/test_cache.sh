#!/bin/bash
# A compiled OpenCL kernel is reused until anything that made it changes.
# shellcheck source=tests/e2e/cache.sh
source tests/e2e/cache.sh
needs_tracer
cd "$scratch"

mkdir -p kernels include/deep
cat >kernels/k.cl <<'END'
#include "deep/outer.h"
constant int table[] = {1, STRIDE};
kernel void k(global float *out, int which) { out[get_global_id(0) * table[which]] = 1; }
END
echo '#include "stride.h"' >include/deep/outer.h
printf '#ifndef STRIDE\n#define STRIDE 1\n#endif\n' >include/stride.h
point=(kernels/k.cl -p h100 --global 1024 --arg 'out=float[8192]' --arg which=1)

expect_sectors 4 "${point[@]}" --options '-I include'
cached predict kernels/k.cl -p h100 --global 2048 --arg 'out=float[2048]' --arg which=0 --options '-I include'
was_hot || fail "other sizes and values were compiled again"
expect_sectors 32 "${point[@]}" --options '-I include -D STRIDE=8'

# An edit of the same size and time, a header that shadows it, and one beside the includer that shadows both.
touch -r include/stride.h before
sed -i 's/STRIDE 1/STRIDE 2/' include/stride.h
touch -r before include/stride.h
expect_sectors 8 "${point[@]}" --options '-I include'
echo '#define STRIDE 4' >kernels/stride.h
expect_sectors 16 "${point[@]}" --options '-I include'
echo '#define STRIDE 8' >include/deep/stride.h
expect_sectors 32 "${point[@]}" --options '-I include'

MEMWALL_CLANG=/bin/false expect_failure 1 "clang crashed" "$memwall" predict "${point[@]}" --options '-I include'
CPATH=include expect_sectors 32 "${point[@]}"
expect_failure 1 "'deep/outer.h' file not found" "$memwall" predict "${point[@]}"

# The reason for estimated code is kept too.
expect_cold_then_hot explain size-copy --set bytes=4096 -p rx6900xt
expect_text said libclc
