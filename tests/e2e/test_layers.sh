#!/usr/bin/env bash
# The tree keeps its layers, and the check of that notices each way to break them.
source tests/e2e/lib.sh

scripts/check-layers.sh

# breaks FILE LINE TEXT: a tree with only that line is refused.
breaks() {
    rm -rf "$scratch/tree"
    mkdir -p "$scratch/tree/$(dirname "$1")"
    echo "$2" >"$scratch/tree/$1"
    expect_failure 1 "$3" scripts/check-layers.sh "$scratch/tree"
}
breaks base/a.c '#include "case/case.h"' 'base/a.c:1:#include "case/case.h": base/ may not'
breaks model/memory/a.h '#include "trace/kernel/tracer.h"' 'model/ may not'
breaks model/a.c '#include "base/../engine/points.h"' 'model/ may not'
breaks cuda/a.c '#include "trace/workload.h"' 'cuda/ may not'
breaks explain/a.c '#include "trace/file/trace.h"' 'explain/ may not'
breaks results/a.c '#include "plots/plots.h"' 'results/ may not'
breaks api/a.c '    mw_predict(workload);' 'go through engine/'
breaks experiments/a.c '' 'experiments/a.c: C belongs in a layer'
