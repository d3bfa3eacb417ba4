#!/usr/bin/env bash
# Scores `memwall tune` against the recorded time of every variant of the kernels in kernels/tuning.
# usage: experiments/tuning.sh MEMWALL FOLDER [KERNEL...]
#   FOLDER  keeps each kernel's ranking, and one that is there is not made again
#   KERNEL  such as transpose or held-out/gemv (default: all, which takes about ten minutes of two cores)
# To measure them: memwall tune tuning/KERNEL -p h100 --measure 100 --format csv
set -euo pipefail

[ $# -ge 2 ] || { sed -n '2,6s/^# //p' "$0" >&2 && exit 2; }
memwall=$1 folder=$2 kernels=("${@:3}")
here=$(dirname "$0")
[ $# -gt 2 ] || mapfile -t kernels < <(cd "$here/../kernels/tuning" && basename -s .ini ./*.ini &&
    basename -s .ini held-out/*.ini | sed 's|^|held-out/|')

mkdir -p "$folder"
echo kernel,part,place,predicted,observed >"$folder/variants.csv"
for kernel in "${kernels[@]}"; do
    ranking=$folder/${kernel#*/}.csv
    if [ ! -s "$ranking" ]; then
        "$memwall" tune "tuning/$kernel" --profile h100 --format csv >"$ranking.part" 2>"$ranking.log" ||
            { cat "$ranking.log" >&2 && exit 1; }
        mv "$ranking.part" "$ranking"
    fi
    if [[ $kernel == held-out/* ]]; then set=tuning-held-out part='held out'; else set=tuning part=development; fi
    # From the times' side, so that a variant which tune skipped can still be the true best.
    "$memwall" query --bare "
        select printf('%s,$part,%s,%s,%s', t.\"case\", coalesce(r.rowid, 1e9), r.seconds, t.seconds)
        from times as t left join ranking as r using (\"case\", params) where t.\"case\" = '${kernel#*/}'" \
        "times=$here/results/h100/$set.csv" "ranking=$ranking" >>"$folder/variants.csv"
done

echo "| kernel | set | variants | within 5% of the best | the median | the first | the best of the first five | rank correlation | mean error |"
echo "|---|---|--:|--:|--:|--:|--:|--:|--:|"
"$memwall" query --bare "
    with losses as (select *, observed / min(observed) over (partition by kernel) - 1 as loss from variants)
    select printf('| %s | %s | %d | %d | %+.0f%% | %+.1f%% | **%+.1f%%** | %.2f | %.0f%% |', kernel, part, count(*),
        sum(loss <= 0.05), 100 * median(loss), 100 * min(iif(place = 1, loss, null)), 100 * min(iif(place <= 5, loss, null)),
        rank_correlation(predicted, observed), 100 * mean_error(predicted, observed))
    from losses group by kernel order by part desc, kernel" "$folder/variants.csv"
echo
echo "| one variant is predicted to take longer by | pairs | measured in that order |"
echo "|---|--:|--:|"
"$memwall" query --bare "
    with pairs as (select b.predicted / a.predicted as gap, b.observed > a.observed as agrees
            from variants as a join variants as b using (kernel) where b.predicted > a.predicted),
        bands(low, high, name) as (values (1, 1.05, 'up to 5% (tied)'), (1.05, 1.1, '5 to 10%'), (1.1, 1.25, '10 to 25%'),
            (1.25, 1e9, 'more'))
    select printf('| %s | %d | %.0f%% |', name, count(*), 100 * avg(agrees))
    from pairs join bands on gap > low and gap <= high group by low order by low" "$folder/variants.csv"
