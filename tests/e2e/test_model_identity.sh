#!/bin/bash
# The model's identity follows the contents of its sources, and not the folder that holds them.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh

identity_of() {
    cmake -DROOT="$scratch/$1" '-DFILES=a.c|b.c' -DOUTPUT="$scratch/out.c" -P cmake/ModelIdentity.cmake
    cat "$scratch/out.c"
}

mkdir "$scratch/here"
echo 'int a;' >"$scratch/here/a.c"
echo 'int b = 1;' >"$scratch/here/b.c"
cp -r "$scratch/here" "$scratch/there"
[ "$(identity_of here)" = "$(identity_of there)" ] || fail "the folder changes the identity"
echo 'int b = 2;' >"$scratch/there/b.c"
[ "$(identity_of here)" != "$(identity_of there)" ] || fail "an edit leaves the identity as it was"
