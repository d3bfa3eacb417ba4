#!/usr/bin/env bash
# A .ptx file needs none of NVIDIA's tools, for init or for flags. A .cu file says what to install.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
cp kernels/triton/{add_relu,group_mean,matmul,swiglu}.ptx "$scratch"
cd "$scratch"

"$memwall" init add_relu.ptx &>/dev/null
expect_text add_relu.ini 'buffer1 = uint[8 * items]'
expect_text add_relu.ini 'size4 = 8 * items'
expect_text add_relu.ini 'unused6 = null'
"$memwall" predict add_relu.ini --profile h100 --set items=512 --format csv >row.csv
expect_text row.csv ",$((4096 * 12)),"

# Triton's row offsets, tiles and shared memory, as its source and its compiler have them.
"$memwall" init group_mean.ptx &>/dev/null
expect_text group_mean.ini 'buffer3 = uint[items / 64 + 1] of i * row_length'
"$memwall" init swiglu.ptx &>/dev/null
expect_text swiglu.ini 'grid = side, side / 1024'
"$memwall" init matmul.ptx &>/dev/null
expect_text matmul.ini 'shared = 24Ki'
"$memwall" predict matmul.ini --profile h100 --set items=16Ki >/dev/null

block=$(sed -n 's/^block = //p' add_relu.ini)
arguments=(--arg n=4096 --arg 'x=float[n]' --arg 'y=float[n]' --arg 'out=float[n]')
expect_failure 2 'give --grid, --block and an --arg' "$memwall" predict add_relu.ptx --profile h100
expect_failure 1 'Arguments go in the PTX' \
    "$memwall" predict add_relu.ptx --profile h100 --grid 4 --block "$block" "${arguments[@]}"
"$memwall" predict add_relu.ptx --profile h100 --grid 32 --block "$block" --shared 1Ki \
    "${arguments[@]:2}" "${arguments[@]:0:2}" --format csv >row.csv
expect_text row.csv ",$((4096 * 12)),"

cat >table.ptx <<'END'
.version 8.0
.target sm_90
.address_size 64
.entry pick(.param .align 4 .b8 table[4000], .param .u64 out) {
    .reg .b32 %r; .reg .b64 %a;
    ld.param.u32 %r, [table+400]; ld.param.u64 %a, [out]; st.global.u32 [%a], %r;
}
END
"$memwall" init table.ptx -o table.ini 2>guesses
expect_text guesses ', ...  the value of this struct'
"$memwall" predict table.ini --profile h100 --set items=256 --format csv >row.csv
expect_text row.csv ',1024,'

# A pointer is found through sums and after a test for null, and an offset is not taken for one.
cat >streaming.ptx <<'END'
.version 8.0
.target sm_90
.address_size 64
.entry copy(.param .u64 from, .param .u64 to, .param .u64 offset) {
    .reg .b32 %r; .reg .b64 %a<9>; .reg .pred %p;
    ld.param.u64 %a0, [from]; ld.param.u64 %a1, [to]; ld.param.u64 %a2, [offset];
    mov.u32 %r, %tid.z; mov.u32 %r, %tid.x; mul.wide.u32 %a3, %r, 4; add.s64 %a4, %a0, %a3; ld.global.cs.u32 %r, [%a4];
    setp.ne.u64 %p, %a1, 0; cvta.to.global.u64 %a5, %a1; add.s64 %a6, %a2, %a5; @%p st.global.u32 [%a6], %r;
}
END
"$memwall" init streaming.ptx &>/dev/null
[ "$(sed '1,/^\[args/d' streaming.ini | grep -oE '^[a-z]+[0-9]' | xargs)" = 'buffer1 buffer2 size3' ] || fail "$(cat streaming.ini)"
expect_text streaming.ini 'grid = items / 256' # reading %tid.z, as cooperative groups do, makes no third dimension

echo '__global__ void nothing() {}' >nothing.cu
expect_failure 1 'Install the CUDA toolkit, or cuda-nvcc from conda-forge' "$memwall" init nothing.cu
