#!/usr/bin/env bash
# usage: tests/api/python/run.sh MEMWALL PYTHON MODULE
# Runs one of the test modules here, in an empty folder and with empty caches.
source tests/e2e/lib.sh

[ -x "$2" ] || { echo "skipped: there is no $2" && exit 77; }
if [[ $3 == *nvidia* ]]; then needs_vendor_code; else needs_tracer; fi

python=$(realpath --no-symlinks "$2")
root=$PWD
cd "$scratch"
# Triton finds its ptxas on PATH.
PATH=$PATH:$(dirname "$python") PYTHONPATH=$(dirname "$memwall")/python TRITON_CACHE_DIR=$scratch/triton \
    "$python" "$root/tests/api/python/$3" "${@:4}"
