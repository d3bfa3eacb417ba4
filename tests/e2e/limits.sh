# shellcheck shell=bash
# Sourced by the tests of launch limits. The boundaries are those measured on an H100: see docs/profiles.md.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
# shellcheck disable=SC2034  # for the tests
root=$PWD
cd "$scratch" || exit

# write_case KERNEL KEYS [ARGS]: the keys start on line 3, and \n separates lines.
write_case() {
    printf '[case]\nkernel = %s\n%b\n[args]\nout = int[1Mi] of 0\n%b\n' "$1" "$2" "${3:-}" >k.ini
}

# launches KERNEL KEYS [ARGS]
launches() {
    write_case "$@"
    "$memwall" predict k.ini -p "${profile:-h100}" >stdout || fail "refused: $*"
}

# refused TEXT KERNEL KEYS [ARGS]
refused() {
    write_case "${@:2}"
    expect_failure 1 "$1" "$memwall" predict k.ini -p "${profile:-h100}"
}

# ptx DECLARATIONS BODY [DIRECTIVES [PARAMETERS]]: writes k.ptx, whose kernel is on line 5 and has its buffer in %out.
ptx() {
    cat >k.ptx <<END
.version 8.5
.target sm_90
.address_size 64
$1
.entry k(.param .u64 out${4:-}) ${3:-} {
.reg .b32 %r<100>; .reg .b64 %out; ld.param.u64 %out, [out]; mov.u32 %r0, %tid.x;
$2
st.global.u32 [%out], %r0; ret; }
END
}

# shellcheck disable=SC2034  # for the tests
one='grid = 1\nblock = 1'
