#!/usr/bin/env bash
# Why is everyone reading one address slower than each warp reading its own?
# shellcheck source=experiments/studies/study.sh
source "$(dirname "$0")/../study.sh"

searches=(search-{random,sorted,constant,per-warp} "$here/tree.ini" --set n=1Mi)
labels=(random sorted "all equal" "each 32 times")

draw_channels() {
    "$memwall" query --pivot --format csv "
        with keys(\"case\", name) as (
            values ('search-random', 'random'), ('search-constant', 'all equal'), ('search-per-warp', 'each 32 times'))
        select channel, name, 100 * share from loads join keys using (\"case\") order by loads.rowid" \
        "$out/loads.csv" >"$out/channels.csv"
    chart channels --style bar --title "Predicted load of a search, 8800 GTX" --x-title "Memory partition" \
        --y-title "Share of the DRAM bytes (%)"
}

predict search-8800gtx 8800gtx "${searches[@]}"
"$memwall" channels "${searches[@]}" --profile 8800gtx --format csv >"$out/loads.csv"
observe search-gpu "${searches[@]}"
predict keys-8800gtx 8800gtx "$here/equal-keys.ini"
predict camping-8800gtx 8800gtx "$here/camping.ini"
observe camping-gpu "$here/camping.ini"

for k in 0 1 2 3; do
    echo "${labels[k]},${searches[k]},n=1048576"
done | table search "keys (ms)" ms
for k in 0 1 2 3; do
    echo "${labels[k]},tree,order=$k"
done | table tree "keys (ms)" ms

"$memwall" query --format csv "
    select source as \"all keys equal (ms)\", min(ms) as fastest, median(ms) as median, max(ms) as slowest
    from points where \"case\" = 'equal-keys' group by source" "$out/points.csv" >"$out/keys.csv"
show keys

table camping "transpose (GB/s)" gbps <<END
6080 square,camping,order=rows n=6080
6144 square,camping,order=rows n=6144
6144 square by diagonals,camping,order=diagonals n=6144
END

draw_channels
sweep_chart camping camping-8800gtx camping "Transpose, 8800 GTX"
finish
