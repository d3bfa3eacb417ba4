#!/usr/bin/env bash
# Compares the gain that `explain` predicts for each pair in kernels/fixes/pairs.csv with the gain that was measured.
# usage: experiments/fixes.sh MEMWALL [PROFILE MEASURED_CSV [PAIR...]]
# To measure them: memwall measure kernels/fixes/*.ini --format csv
set -euo pipefail

memwall=${1:?usage: experiments/fixes.sh MEMWALL [PROFILE MEASURED_CSV [PAIR...]]}
profile=${2:-h100}
here=$(dirname "$0")
measured=${3:-$here/results/$profile/fixes.csv}
wanted=" ${*:4} "

rows=$(mktemp)
trap 'rm -f "$rows"' EXIT
echo pair,language,issue,before,after,gain >"$rows"
while IFS=, read -r pair language issue words; do
    [[ $# -lt 4 || $wanted == *" $pair "* ]] || continue
    if [ "$issue" = 'unfused kernels' ]; then
        found=$("$memwall" explain "fixes/$pair-before" --profile "$profile" --format csv |
            "$memwall" query --format csv 'select issue as fault, remedy as fix, program_gain as gain from rows' rows=-)
    else
        found=$("$memwall" explain "fixes/$pair-before" --profile "$profile" --fixes --format csv)
    fi
    # `words` picks among an issue's remedies. One that is not found predicts no gain.
    row=$("$memwall" query --bare "
        select printf('$pair,$language,$issue,%!.17g,%!.17g,%!.17g',
            sum(iif(\"case\" = '$pair-before', seconds, 0)), sum(iif(\"case\" = '$pair-after', seconds, 0)),
            coalesce((select gain from found where fault = '$issue' and fix like '%$words%' order by rowid), 1))
        from times where \"case\" in ('$pair-before', '$pair-after') having count(distinct \"case\") = 2" \
        "times=$measured" found=- <<<"${found:-fault,fix,gain}")
    [ -n "$row" ] || { echo "$measured: no times for $pair" >&2 && exit 1; }
    echo "$row"
done < <(tail -n +2 "$here/../kernels/fixes/pairs.csv") >>"$rows"

echo "| pair | language | issue | before (µs) | after (µs) | measured gain | predicted gain | error |"
echo "|---|---|---|--:|--:|--:|--:|--:|"
"$memwall" query --bare "
    with gains as (select *, relative_error(gain, before / after) as error from pairs)
    select * from (select printf('| %s | %s | %s | %.0f | %.0f | %.2f | %.2f | %+.0f%% |', pair, language, issue, before * 1e6,
        after * 1e6, before / after, gain, 100 * error) from gains order by issue, pair)
    union all select ''
    union all select printf('%d of the %d predicted gains are within 25%% of the measured ones, and the median error is %.0f%%.',
        sum(abs(error) <= 0.25), count(*), 100 * median(abs(error))) from gains" "pairs=$rows"
