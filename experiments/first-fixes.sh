#!/usr/bin/env bash
# For the cases of kernels/hard that have a usual fix: compares the first fix that `explain` gives with that one, and its
# predicted gain with the one that was measured.
# usage: experiments/first-fixes.sh MEMWALL [PROFILE]
set -euo pipefail

memwall=${1:?usage: experiments/first-fixes.sh MEMWALL [PROFILE]}
profile=${2:-h100}

echo "| case | usual fix mends | first advice mends | measured gain | predicted gain | error |"
echo "|---|---|---|--:|--:|--:|"
while IFS=, read -r name before after issue; do
    read -ra settings <<<"--set ${before// / --set }"
    found=$("$memwall" explain "hard/$name" "${settings[@]}" --profile "$profile" --fixes --format csv)
    "$memwall" query --bare "
        with first as (select fault, gain from found where rowid = 1)
        select printf('| $name | $issue | %s | %.2f | %.2f | %+.0f%% |', fault, a.seconds / b.seconds, gain,
            100 * relative_error(gain, a.seconds / b.seconds))
        from times as a, times as b left join first
        where a.\"case\" = '$name' and b.\"case\" = '$name' and a.params = '$before' and b.params = '$after'" \
        "times=$(dirname "$0")/results/$profile/hard.csv" found=- <<<"${found:-fault,gain}"
done <<'END'
histogram,variant=global_bins,variant=local_bins,global histogram
private-table,size=256 variant=1,size=256 variant=0,private arrays
spills,variant=384,variant=192,spills
sorted-gather,sorted=0,sorted=1,unsorted indices
aggregated-atomics,variant=each_item,variant=each_group,unaggregated atomics
swapped-ids,variant=ids_swapped,variant=ids_in_order,swapped ids
half-stores,variant=8,variant=4,narrow accesses
restrict-loop,form=accumulate variant=0,form=accumulate variant=1,missing restrict
wide-banks,variant=3,variant=2,bank conflicts
tail-reduce,variant=594,variant=528,thin last wave
q8-to-half,variant=0,variant=1,narrow accesses
END
