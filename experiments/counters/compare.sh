#!/usr/bin/env bash
# Prints the model's counts beside those that Nsight Compute recorded on an H100, as Markdown.
# usage: experiments/counters/compare.sh MEMWALL
set -euo pipefail
export LC_ALL=C

memwall=${1:?usage: experiments/counters/compare.sh MEMWALL}
counters=$(dirname "$0")/../results/h100/counters.csv

echo "| point | sectors a request | L2 hits (%) | DRAM read (MiB) | DRAM written (MiB) |"
echo "|---|--:|--:|--:|--:|"
"$memwall" query --bare 'select rowid, "case", params from counters' "$counters" | while read -r row name params; do
    read -ra settings <<<"$params"
    "$memwall" predict "$name" "${settings[@]/#/--set=}" --profile h100 --format csv | "$memwall" query --bare "
        select printf('| %s %s | %.1f / %.1f | %.0f / %.0f | %.0f / %.0f | %.0f / %.0f |', card.\"case\", card.params,
            model.sectors_per_request, card.sectors_per_request, 100 * model.l2_hit_rate,
            100 * \"lts__t_sectors_srcunit_tex_lookup_hit.sum\" / \"lts__t_sectors_srcunit_tex.sum\",
            model.dram_read_bytes / 1048576, card.dram_read_bytes / 1048576,
            model.dram_write_bytes / 1048576, card.dram_write_bytes / 1048576)
        from model, card where card.rowid = $row" model=- "card=$counters"
done
