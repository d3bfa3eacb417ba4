#!/usr/bin/env bash
# Each limit on a launch that needs no vendor's compiler, from both sides.
# shellcheck source=tests/e2e/limits.sh
source tests/e2e/limits.sh

ptx '' ''
launches k.ptx 'grid = 1\nblock = 16, 1, 64'
refused 'k.ini:4: CUDA allows at most 1024 threads in a block on h100, not 1025' k.ptx 'grid = 1\nblock = 25, 41'
refused "at most 64 threads along a block's z on h100, not 65" k.ptx 'grid = 1\nblock = 1, 1, 65'
launches k.ptx 'grid = 1, 65535\nblock = 1'
refused 'k.ini:3: CUDA allows at most 65535 blocks along y and z on h100, not 65536' k.ptx 'grid = 1, 1, 65536\nblock = 1'
refused 'at most 2147483647 blocks along x on h100, not 2147483648' k.ptx 'grid = 2Gi\nblock = 1'

# Dynamic shared memory counts even if it is unused. If it is used, it starts at a multiple of 16 bytes.
launches k.ptx "$one\nshared = 232448"
refused 'k.ini:5: CUDA allows at most 232448 bytes of shared memory in a block on h100, not 232449' k.ptx "$one\nshared = 232449"
ptx '.shared .b8 own[1001]; .extern .shared .align 4 .b8 more[];' \
    'st.volatile.shared.u8 [own], %r0; st.volatile.shared.u8 [more], %r0;'
launches k.ptx "$one\nshared = 231440"
refused 'not 232449' k.ptx "$one\nshared = 231441"
ptx '.shared .b8 own[232448];' 'st.volatile.shared.u8 [own], %r0;'
launches k.ptx "$one"
ptx '.shared .b8 own[232449];' 'st.volatile.shared.u8 [own], %r0;'
refused 'k.ptx:5: CUDA allows at most 232448 bytes of shared memory' k.ptx "$one"

ptx '.const .b8 unused[65536];' ''
launches k.ptx "$one"
ptx '.const .b8 unused[65537];' ''
refused 'k.ptx: CUDA allows at most 65536 bytes of variables in constant memory on h100, not 65537' k.ptx "$one"

needs_tracer
cat >k.cl <<'END'
#ifndef OWN
#define OWN 4
#endif
kernel void k(global int *out, local int *given) {
    volatile local char own[OWN];
    own[out[0] & 1] = given[0] = 1;
}
END
given='given = local int[1]'
launches k.cl 'global = 1024\nlocal = 1024' "$given"
refused 'OpenCL allows at most 1024 work-items in a work-group on h100, not 2048' k.cl 'global = 2048\nlocal = 2048' "$given"
refused "at most 64 work-items along a work-group's z" k.cl 'global = 1, 1, 65\nlocal = 1, 1, 65' "$given"
launches k.cl 'global = 1, 65536\nlocal = 1, 1' "$given"

# The driver keeps a byte, and goes beyond 48 KiB only for a kernel's own arrays.
launches k.cl "$one" 'given = local int[12286]'
refused 'k.ini:7: OpenCL allows at most 49151 bytes of local memory in a work-group that takes some as an argument' \
    k.cl "$one" 'given = local int[12287]'
launches k.cl "$one\noptions = -DOWN=49152" 'given = local int[45823]'
refused 'at most 232447 bytes of local memory in a work-group on h100, not 232448' \
    k.cl "$one\noptions = -DOWN=49152" 'given = local int[45824]'

echo 'constant char table[N] = {1, 2}; kernel void k(global int *out) { out[1] = table[out[0] & 1]; }' >table.cl
launches table.cl "$one\noptions = -DN=65535"
refused 'at most 65535 bytes of variables in constant memory' table.cl "$one\noptions = -DN=65536"
echo 'kernel void k(global int *out, constant int *table) { out[1] = table[out[0] & 1]; }' >argument.cl
launches argument.cl "$one" 'table = int[1Mi]'

cat >large.cl <<'END'
typedef struct { long a[N]; } many;
kernel void k(global int *out, many large) { out[0] = large.a[1]; }
END
zeros=$(printf '0, %.0s' {1..4093})
launches large.cl "$one\noptions = -DN=4094" "large = (${zeros}0)"
refused 'large.cl:2: OpenCL allows at most 32764 bytes of arguments on h100, not 32768' \
    large.cl "$one\noptions = -DN=4095" "large = (${zeros}0, 0)"

# Another card has other limits.
profile=hd530 refused 'at most 256 work-items in a work-group on hd530' k.cl 'global = 512\nlocal = 512' "$given"

# An older profile has CUDA's own limits, and no others. A recording ran somewhere.
old=$root/tests/data/profiles/format-3.ini
ptx '' ''
profile=$old refused 'at most 1024 threads' k.ptx 'grid = 1\nblock = 2048'
profile=$old launches k.cl 'global = 2048\nlocal = 2048' "$given"
"$memwall" trace k.ini -o large.mwt
"$memwall" predict large.mwt -p h100 >stdout

# Padding is advised only where there is room for it.
cat >turn.cl <<'END'
kernel void k(global int *out) {
    volatile local int tile[32][32];
    for (int k = 0; k < 32; k++)
        tile[get_local_id(0)][k] = k;
}
END
write_case turn.cl 'grid = 8Ki\nblock = 32'
"$memwall" explain k.ini -p h100 --set limits.local_bytes=4225 >stdout
expect_text stdout 'Pad tile'
"$memwall" explain k.ini -p h100 --set limits.local_bytes=4224 >stdout
expect_text stdout 'bank conflicts'
! grep -F 'Pad tile' stdout || fail "the padded tile would not launch"

# `fit` keeps the limits.
"$memwall" predict k.ini -p h100 --format csv >times.csv
"$memwall" fit k.ini --observed times.csv -p h100 -o fitted.ini >stdout
profile=fitted.ini refused 'at most 1024 work-items' k.cl 'global = 2048\nlocal = 2048' "$given"
