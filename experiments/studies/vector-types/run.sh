#!/usr/bin/env bash
# Are vector types worth it?
# shellcheck source=experiments/studies/study.sh
source "$(dirname "$0")/../study.sh"

cases=("$here"/{copy,copy-three,arithmetic,particles}.ini)
predict hd530 hd530 "${cases[@]}"
predict mi210 mi210 "${cases[@]}"
observe gpu "${cases[@]}"

table copy "copy (useful GB/s)" gbps <<END
float,copy,T=float
float2,copy,T=float2
float3,copy-three,kernel=copy
three floats by vload3,copy-three,kernel=copy_packed
float4,copy,T=float4
float8,copy,T=float8
float16,copy,T=float16
END

for type in float float{2,4,8,16}; do
    echo "$type,arithmetic,T=$type"
done | table arithmetic "multiply-adds (ms)" ms

table particles "48 Mi particles (ms)" ms <<END
whole record: float4,particles,work=move layout=vectors
whole record: struct of floats,particles,work=move layout=structs
whole record: four arrays,particles,work=move layout=arrays
energy alone: float4,particles,work=cool layout=vectors
energy alone: struct of floats,particles,work=cool layout=structs
energy alone: four arrays,particles,work=cool layout=arrays
END

pivot widths width gbps <<END
1,copy,T=float
2,copy,T=float2
4,copy,T=float4
8,copy,T=float8
16,copy,T=float16
END
# The GPUs differ a hundredfold, so each is drawn against its own float4.
IFS=, read -ra names <"$out/widths.csv"
columns=own.width
for name in "${names[@]:1}"; do columns+=", 100 * own.\"$name\" / base.\"$name\" as \"$name\""; done
"$memwall" query --format csv "select $columns from widths as own, widths as base where base.width = 4" \
    "$out/widths.csv" >"$out/relative.csv"
chart relative --log x --title "A copy at each vector width" --x-title "Floats in a vector" \
    --y-title "Bandwidth (% of float4's)"
finish
