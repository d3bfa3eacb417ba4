#!/usr/bin/env bash
# The limits on a launch that only NVIDIA's compilers can tell, from both sides.
# shellcheck source=tests/e2e/limits.sh
source tests/e2e/limits.sh
needs_vendor_code

# All 99 values are live at once, so ptxas takes every register that it may.
greedy=$(
    for k in {1..99}; do echo "ld.volatile.global.u32 %r$k, [%out + $((4 * k))];"; done
    for k in {1..99}; do echo "st.volatile.global.u32 [%out + $((4 * k))], %r$k;"; done
)
ptx '' "$greedy" '.maxnreg 64'
launches k.ptx 'grid = 1\nblock = 1024'
# 81 are rounded up to 88, and a quarter of the registers holds five such warps.
ptx '' "$greedy" '.maxnreg 81'
launches k.ptx 'grid = 1\nblock = 640'
refused 'takes 81 registers for each thread, so a block on h100 can have at most 640 threads, not 641' \
    k.ptx 'grid = 1\nblock = 641'

# ptxas refuses this much static shared memory and the driver does not, but its count of registers still holds.
ptx '.shared .b8 own[65536];' "$greedy st.volatile.shared.u8 [own], %r0;" '.maxnreg 81'
launches k.ptx 'grid = 1\nblock = 640'
refused 'at most 640 threads' k.ptx 'grid = 1\nblock = 641'

cat >k.cl <<'END'
kernel void k(volatile global int *out) {
    int kept[99];
#pragma unroll
    for (int k = 0; k < 99; k++)
        kept[k] = out[k];
#pragma unroll
    for (int k = 0; k < 99; k++)
        out[k] = kept[k];
}
END
launches k.cl 'grid = 1\nblock = 512'
refused 'so a work-group on h100 can have at most 512 work-items, not 1024' k.cl 'grid = 1\nblock = 1024'
launches k.cl 'grid = 1\nblock = 1024\noptions = -cl-nv-maxrregcount=64'

ptx '' 'mov.u32 %r0, %out, %r1;'
refused 'k.ptx:7: ' k.ptx "$one"

# ptxas builds neither an instruction that the card lacks, nor portable code with over 48 KiB of static shared memory.
ptx '' 'red.global.v2.f32.add [%out], {%r0, %r0};'
profile=a100 refused 'refuses it for sm_80' k.ptx "$one"
echo '__global__ void k(int *out) { volatile __shared__ char own[49153]; own[*out & 1] = 1; }' >k.cu
refused 'k.cu: CUDA allows at most 49152 bytes of static shared memory in a block on h100, not 49153' k.cu "$one"
launches k.cu "$one\noptions = -arch=sm_90a"
