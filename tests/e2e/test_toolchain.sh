#!/bin/bash
# The vendors' tools in the manifest, and the work that is done again when they change.
# shellcheck source=tests/e2e/batch.sh
source tests/e2e/batch.sh
need_tracer

# install_assembler VERSION: stand-ins that can do nothing but give their version.
install_assembler() {
    mkdir -p toolkit/bin
    for tool in ptxas nvdisasm; do
        # shellcheck disable=SC2016
        printf '#!/bin/sh\n[ "$1" = --version ] && echo "Cuda compilation tools, release 1.2, V%s"\n' "$1" >toolkit/bin/$tool
        chmod +x toolkit/bin/$tool
    done
    export MEMWALL_CUDA=$PWD/toolkit
}

run=(run fill.ini --set 'bytes=1Ki,2Ki' --predict-only --chart none)
succeed "${run[@]}" -p h100 -p hd530 -o out
expect_text out/manifest.json '"tools": []'
succeed "${run[@]}" -p h100 --shard 1/2 -o bare

# Only the H100's two points use them.
install_assembler 1.2.3
succeed "${run[@]}" -p h100 -p hd530 -o out
expect_text stderr "Predicting 2 points (2 already done)"
expect_text out/manifest.json '"version": "1.2.3"'
expect_text out/report.html "ptxas 1.2.3, nvdisasm 1.2.3"
succeed "${run[@]}" -p h100 -p hd530 -o out
expect_text stderr "Predicting 0 points"
install_assembler 1.2.4
succeed "${run[@]}" -p h100 -p hd530 -o out
expect_text stderr "Predicting 2 points (2 already done)"

succeed "${run[@]}" -p h100 --shard 2/2 -o equipped
expect_failure 1 "no vendor's tools, and the other with ptxas 1.2.4" "$memwall" merge bare equipped -o merged

# AMD's code needs libclc.
MEMWALL_LIBCLC=absent succeed "${run[@]}" -p mi210 -o amd
expect_text amd/manifest.json '"name": "LLVM"'
MEMWALL_LIBCLC=fill.cl succeed "${run[@]}" -p mi210 -o amd
expect_text amd/manifest.json '"name": "libclc"'
if grep -q 'already done' stderr; then fail "it kept the predictions that were made without libclc"; fi
