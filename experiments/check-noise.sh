#!/usr/bin/env bash
# How far harmless edits move what `memwall check` compares. docs/check.md takes its default tolerance from this.
# usage: experiments/check-noise.sh MEMWALL FOLDER [OPTIONS OF CHECK]
#   FOLDER holds cases and their OpenCL kernels, as kernels/regression does. Each edit is made to all of them.
set -euo pipefail

memwall=$(realpath "${1:?usage: $0 MEMWALL FOLDER [OPTIONS OF CHECK]}")
folder=$(realpath "${2:?usage: $0 MEMWALL FOLDER [OPTIONS OF CHECK]}")
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

edit_comments() { sed -i 's|;$|; // a comment\n|' ./*.cl; }
edit_ids() { sed -i -E 's/get_global_id\(([012])\)/(get_group_id(\1) * get_local_size(\1) + get_local_id(\1))/g' ./*.cl; }
edit_guard() { sed -i '/^kernel /,/^{/s/^{/{ if (get_group_id(2) > 65535) return;/' ./*.cl; }
edit_seed() { sed -i 's/^\[case\]/&\nseed = 12345/' ./*.ini; }

"$memwall" check "$folder"/*.ini -p h100 --baseline "$scratch/baseline" --update "$@" >/dev/null
for edit in comments ids guard seed; do
    cp -r "$folder" "$scratch/$edit"
    cd "$scratch/$edit"
    "edit_$edit"
    "$memwall" check ./*.ini -p h100 --baseline ../baseline --format csv "$@" >../$edit.csv || true
    "$memwall" query "select '$edit' as edit, count(*) as points, sum(verdict = 'same') as same,
        sum(verdict = 'regressed') as regressed, sum(abs(change_percent) > 1) as \"beyond 1%\",
        max(abs(change_percent)) as \"most time (%)\",
        max(100 * abs(wasted_bytes - baseline_wasted_bytes) / baseline_moved_bytes) as \"most waste (%)\"
        from rows" "rows=../$edit.csv"
    "$memwall" query "select \"case\", params, verdict, change_percent, reasons from rows
        where verdict != 'same' or abs(change_percent) > 2" "rows=../$edit.csv"
done
