#!/usr/bin/env bash
# A property of the sampler: on uneven launches drawn from seeds, it ends, and agrees with --exact. MEMWALL_SEEDS asks for
# other seeds, such as 100..200.
source tests/e2e/lib.sh
needs_tracer
export MEMWALL_CUDA=none

predict() {
    timeout 900 "$memwall" predict "$@" --profile h100 --format csv 2>/dev/null
}

uneven=(tests/data/cases/uneven.ini --set "s=${MEMWALL_SEEDS:-1..8}")
predict "${uneven[@]}" >"$scratch/sampled.csv" || fail "a sampled prediction did not end"
predict "${uneven[@]}" --exact >"$scratch/exact.csv" || fail "an exact prediction did not end"
"$memwall" query --format csv "
    select params, a.sampled_share as share, relative_error(a.seconds, b.seconds) as time,
        relative_error(a.useful_bytes, b.useful_bytes) as bytes, coverage(a.low_seconds, a.high_seconds, b.seconds) as covered
    from sampled as a join exact as b using (params) group by params" \
    "$scratch/sampled.csv" "$scratch/exact.csv" | tee "$scratch/compared.csv"
wrong=$("$memwall" query --bare "
    select params from compared where share = 1 or abs(time) > 0.05 or abs(bytes) > 0.01 or covered < 1" "$scratch/compared.csv")
[ -z "$wrong" ] || fail "not sampled, or not as --exact has it: $wrong"

# 8% of 4 Mi work-items make 300 loads and the rest one, beside a depth and a result each.
predict tests/data/cases/early-band.ini >"$scratch/band.csv" || fail "a band of long loops did not end"
[ "$("$memwall" query --bare "select useful_bytes from band" "$scratch/band.csv")" = $((4 * (335544 * 299 + 3 * 4194304))) ] ||
    fail "the band's bytes are miscounted"

# The last iteration fetches nothing, so after its leap the pilot sees no more of the input than its start.
cat >"$scratch/ahead.cl" <<'END'
kernel void ahead(global const float4 *in, global float4 *out, uint n)
{
    float4 next = 0;
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        out[i] = next;
        if (i + 8 * get_global_size(0) < n)
            next = in[i];
    }
}
END
predict "$scratch/ahead.cl" --global 33792 --arg 'in=float4[64Mi]' --arg 'out=float4[64Mi]' --arg n=64Mi >"$scratch/ahead.csv"
expect_value "select dram_read_bytes between 1.0e9 and 1.1e9 from rows" 1 "$scratch/ahead.csv"
