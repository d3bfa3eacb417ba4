#!/usr/bin/env bash
# Saves every distinct build of the project's OpenCL kernels in FOLDER, for dump.py. Run it in the project's root.
# usage: experiments/driver-code/list.sh BUILD FOLDER
set -euo pipefail
export LC_ALL=C

usage="usage: $0 BUILD FOLDER"
build=${1:?$usage} folder=${2:?$usage} here=experiments/driver-code
{
    grep -rlE --include='*.ini' '^kernel *=.*\.cl\b' kernels experiments | sort | sed 's/^/project /'
    printf 'project %s\n' examples/tutorial/*.cl 'kernels/traces/spatter.cl -DLENGTH=8 -DWRAP=1' \
        'kernels/traces/replay.cl -DLANES=32 -DWARPS=8 -DOFFSET=uint -DOPERATIONS=1028'
    echo "applications $here/applications.cl"
    echo "held-out $here/held-out.cl"
} | "$build/tests/list_kernels" "$folder"
