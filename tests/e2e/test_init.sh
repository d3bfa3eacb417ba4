#!/usr/bin/env bash
# memwall init writes a case that runs as it is, and loses no file.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
mkdir "$scratch/my kérnels" "$scratch/cases"
cp tests/data/cases/assorted.cl "$scratch/my kérnels/a #1.cl"
cd "$scratch"
kernel='my kérnels/a #1.cl'
case='my kérnels/a #1.ini'

if ! "$memwall" init "$kernel" >printed 2>notes; then
    expect_text notes 'built without LLVM'
    exit 77
fi
cmp printed "$case"
expect_text notes 'first kernel, saxpy. --entry chooses another: gather spmv tiles'
expect_text notes 'The case ran in a trial. It moves about 192 MiB, in 128 MiB of buffers.'
expect_text "$case" 'x = float[items]'
"$memwall" predict "$case" --profile h100 --set items=4096 --format csv >row.csv
expect_text row.csv ",$((4096 * 12)),"

expect_failure 1 'already exists' "$memwall" init "$kernel"
expect_failure 1 'this is the kernel' "$memwall" init "$kernel" --force -o "$kernel"
expect_failure 1 "no kernel 'sax'; it has saxpy, gather" "$memwall" init "$kernel" --entry sax
"$memwall" init "$kernel" --force --options '-DUNUSED=1' &>/dev/null
expect_text "$case" 'options = -DUNUSED=1'

for run in gather:items=4096 spmv:items=4096 tiles:side=48; do
    entry=${run%:*}
    "$memwall" init "$kernel" --entry "$entry" -o "cases/$entry.ini" 2>notes
    expect_text notes 'Check these guesses'
    "$memwall" predict "cases/$entry.ini" --profile h100 --set "${run#*:}" >/dev/null
done
expect_text cases/gather.ini "kernel = \"../$kernel\""
expect_text cases/gather.ini 'where = uint[items + offset] of random(items)'
expect_text cases/gather.ini 'bodies = uint[5 * items]'
expect_text cases/tiles.ini 'local = 24, 8'
expect_text cases/tiles.ini 'tile = local float[192]'

printf 'kernel void broken(global int *a)\n{\n    a[0] = b;\n}\n' >broken.cl
expect_failure 1 'broken.cl:3' "$memwall" init broken.cl
expect_text stderr --options
[ ! -e broken.ini ] || fail "a case was written for a kernel that does not compile"
