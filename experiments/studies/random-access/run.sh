#!/usr/bin/env bash
# Why do random gathers get 4% of the peak?
# shellcheck source=experiments/studies/study.sh
source "$(dirname "$0")/../study.sh"

cases=(double-gather "$here"/{elements,footprint,remedies,narrow-links,near-links,placement}.ini)
predict rx5700xt rx5700xt "${cases[@]}"
observe gpu "${cases[@]}"

for profile in rx5700xt h100; do
    what_if=("$profile" double-gather --set items=704000)
    small_fetches=(--set l1.fetch_bytes=32 --set l2.fetch_bytes=32)
    free_rows=(--set dram.activate_ns=0 --set dram.row_cycle_ns=0)
    variant=bytes predict "$profile-bytes" "${what_if[@]}" "${small_fetches[@]}"
    variant=rows predict "$profile-rows" "${what_if[@]}" "${free_rows[@]}"
    variant=both predict "$profile-both" "${what_if[@]}" "${small_fetches[@]}" "${free_rows[@]}"
done

table question GB/s gbps <<END
10K work-items,double-gather,items=10240
100K work-items,double-gather,items=102400
700K work-items,double-gather,items=704000
hops.cl with random writes at 100K,remedies,change=WRITES
END

table causes "GB/s at 700K" gbps <<END
the real card,double-gather,items=704000
if a miss fetched only 32 bytes,double-gather,bytes
if DRAM rows opened at no cost,double-gather,rows
both,double-gather,both
END

table remedies "GB/s at 100K" gbps <<END
the double gather,double-gather,items=102400
hops.cl unchanged,remedies,change=UNCHANGED
32-bit links,narrow-links,
the first load coalesced,remedies,change=COALESCED
the two hops composed beforehand,remedies,change=ONE_HOP
coalesced; links stay within 4096 entries,near-links,
END

table placement GB/s gbps <<END
device memory,placement,memory=device
coarse-grained SVM,placement,memory=svm-coarse
host memory,placement,memory=host
fine-grained SVM,placement,memory=svm-fine
END

for sweep in elements footprint; do
    sweep_chart "$sweep-rx5700xt" rx5700xt "$sweep" "Random accesses, RX 5700 XT"
    sweep_chart "$sweep-gpu" gpu "$sweep" "Random accesses, ${measured% measured}"
done
finish
