#!/usr/bin/env bash
# Compares the gain that `explain` predicts for each pair in kernels/fixes with the gain that was measured.
# usage: experiments/fixes.sh MEMWALL [PROFILE MEASURED_CSV [PAIR...]]
# To measure them: memwall measure kernels/fixes/*.ini --format csv
set -euo pipefail

memwall=${1:?usage: experiments/fixes.sh MEMWALL [PROFILE MEASURED_CSV [PAIR...]]}
profile=${2:-h100}
measured=${3:-$(dirname "$0")/results/$profile/fixes.csv}

declare -A issue_of=(
    [structs]="array of structs" [chunks]="private chunks" [stride]="stride" [columns]="stride"
    [misalignment]="misalignment" [partial-writes]="partial writes" [banks]="bank conflicts"
    [hot-address]="hot address" [parallelism]="too little parallelism" [groups]="too small a group"
    [narrow]="narrow accesses"
)
pairs=("${@:4}")
[ ${#pairs[@]} -gt 0 ] || mapfile -t pairs < <(printf '%s\n' "${!issue_of[@]}" | sort)

rows=$(mktemp)
trap 'rm -f "$rows"' EXIT
echo pair,issue,before,after,gain >"$rows"
for pair in "${pairs[@]}"; do
    issue=${issue_of[$pair]}
    # An issue that is not found predicts no gain.
    found=$("$memwall" explain "fixes/$pair-before" --profile "$profile" --fixes --format csv)
    row=$("$memwall" query --bare "
        select printf('$pair,$issue,%!.17g,%!.17g,%!.17g', before.seconds, after.seconds,
            coalesce((select gain from found where fault = '$issue' order by rowid desc), 1))
        from times as before, times as after
        where before.\"case\" = '$pair-before' and after.\"case\" = '$pair-after'" \
        "times=$measured" found=- <<<"${found:-fault,gain}")
    [ -n "$row" ] || { echo "$measured: no times for $pair" >&2 && exit 1; }
    echo "$row"
done >>"$rows"

echo "| pair | issue | before (µs) | after (µs) | measured gain | predicted gain | error |"
echo "|---|---|--:|--:|--:|--:|--:|"
"$memwall" query --bare "
    with gains as (select *, relative_error(gain, before / after) as error from pairs)
    select printf('| %s | %s | %.0f | %.0f | %.2f | %.2f | %+.0f%% |', pair, issue, before * 1e6, after * 1e6,
        before / after, gain, 100 * error) from gains
    union all select ''
    union all select printf('%d of the %d predicted gains are within 25%% of the measured ones.',
        sum(abs(error) <= 0.25), count(*)) from gains" "pairs=$rows"
