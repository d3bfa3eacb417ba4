#!/usr/bin/env bash
# Rewrites the tables and figures of the docs from the recorded results. All parts take about 70 minutes of two cores.
# usage: experiments/regenerate.sh [--published FOLDER] [PART...]
#   --published FOLDER  other people's measurements; without it, the tables that need them stay as they are
#   PART                accuracy, driver, counters, budget, explain, harness, studies, tuning, rough, derived or published (default: all
#                       these); profiles, which calibrates h100 and h200 again; or speed, which times this machine
set -euo pipefail
export LC_ALL=C

usage() {
    sed -n '2,6s/^# //p' "$0"
}

published=''
case ${1:-} in
-h | --help) usage && exit 0 ;;
--published) published=$(realpath -e "${2:?--published needs a folder}") && shift 2 ;;
esac
parts=("$@")
[ $# -gt 0 ] || parts=(accuracy driver counters budget explain harness studies tuning rough derived ${published:+published})
root=$(cd "$(dirname "$0")/.." && pwd)
memwall=$(realpath "${MEMWALL:-$root/build/memwall}")
export MEMWALL=$memwall
readonly out=$root/out/regenerate results=$root/experiments/results docs=$root/docs

# splice FILE NAME COMMAND...: a command that fails leaves the page alone.
splice() {
    local text
    text=$("${@:3}")
    "$root/scripts/splice.sh" "$1" "$2" <<<"$text"
}

tabulate_sets() {
    echo "| card | set | points | mean error | within 20% | bias | worst | in the interval | its half-width | with estimated code | useful / peak | coalesced / peak |"
    echo "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
    "$memwall" query --bare "
        select printf('| %s | %s | %d | %.1f%% | %.0f%% | %+.1f%% | %.0f%% | %.0f%% | %.0f%% | %s | %.0f%% | %.0f%% |', upper(profile),
            case when \"set\" = 'calibration' then 'calibration (fitted)' else \"set\" end,
            points, 100 * mean_error, 100 * within_20, 100 * bias, 100 * worst_error, 100 * coverage, 100 * half_width,
            coalesce((select printf('%.1f%%', 100 * b.mean_error) from accuracy as b
                where b.profile = a.profile and b.\"set\" = a.\"set\" and b.code = 'estimated'), ''),
            100 * useful_mean_error, 100 * coalesced_mean_error)
        from accuracy as a where code = 'vendor'" "$results/accuracy.csv"
}

tabulate_headline() {
    echo "| kernels | points | H100 | H200 |"
    echo "|---|--:|--:|--:|"
    "$memwall" query --bare "
        select printf('| %s | %d | %.1f%% (%.0f%%) | %.1f%% (%.0f%%) |',
            case \"set\" when 'patterns' then 'access patterns, used in development'
                when 'validation' then 'application kernels, used in development'
                when 'regression' then 'more application kernels, which gate CI'
                when 'hard' then 'uneven and other hard kernels, used in development'
                when 'cuda' then 'CUDA kernels, used in development'
                when 'cuda-held-out' then 'CUDA kernels, held out'
                when 'triton' then 'Triton kernels, used in development'
                when 'triton-held-out' then 'Triton kernels, held out'
                when 'sequences' then 'sequences of launches, used in development'
                when 'development' then 'generated kernels, used in development'
                when 'set-aside' then 'generated kernels, set aside' end,
            a.points, 100 * a.mean_error, 100 * a.within_20, 100 * b.mean_error, 100 * b.within_20)
        from accuracy as a join accuracy as b using (\"set\", code)
        where code = 'vendor' and a.profile = 'h100' and b.profile = 'h200' and \"set\" != 'calibration'
        order by \"set\" != 'set-aside', a.rowid" "$results/accuracy.csv"
}

tabulate_worst() {
    echo "| set | point | predicted limiter | measured (µs) | error |"
    echo "|---|---|---|--:|--:|"
    "$memwall" query --bare "
        with errors as (select *, relative_error(predicted_seconds, observed_seconds) as error from points),
            ranked as (select *, row_number() over (partition by subset order by abs(error) desc) as place from errors)
        select printf('| %s | %s %s | %s | %.0f | %+.0f%% |', subset, \"case\", params, limiter, 1e6 * observed_seconds,
            100 * error)
        from ranked where subset != 'calibration' and place <= 2 order by subset, place" "$out/h100/points.csv"
}

tabulate_programs() {
    echo "| suite | kernels | H200, as first scored | H200, after the changes | H100, after the changes |"
    echo "|---|--:|--:|--:|--:|"
    "$memwall" query --bare "
        with both as (select suite as part, * from programs union all select '**all**', * from programs),
            cells as (select part, score, card, count(*) as kernels, printf('%.1f%% (%.0f%%)',
                100 * mean_error(predicted_seconds, observed_seconds),
                100 * share_within_20(predicted_seconds, observed_seconds)) as cell
                from both group by part, score, card)
        select printf('| %s | %d | %s | %s | %s |', part, max(kernels), max(iif(score = 'first', cell, '')),
            max(iif(score = 'mended' and card = 'H200', cell, '')), max(iif(card = 'H100', cell, '')))
        from cells group by part order by max(kernels) = (select max(kernels) from cells), lower(part)" \
        "programs=$results/public-programs.csv"
}

tabulate_consumer() {
    echo "| buffer (MiB) | forwards: measured (µs) | predicted | backwards: measured (µs) | predicted |"
    echo "|--:|--:|--:|--:|--:|"
    "$memwall" query --bare "
        select printf('| %d | %.1f | %.1f | %.1f | %.1f |', substr(a.params, 7) / 1048576, 1e6 * a.observed_seconds,
            1e6 * a.predicted_seconds, 1e6 * b.observed_seconds, 1e6 * b.predicted_seconds)
        from points as a join points as b on b.params = replace(a.params, 'backwards=0', 'backwards=1')
        where a.params like '%backwards=0 launch=consume' order by a.rowid" "points=$out/h100/sequences/points.csv"
}

tabulate_budget() {
    echo "| part | launches | mean | median | within 5% | worst |"
    echo "|---|--:|--:|--:|--:|--:|"
    "$memwall" query --bare "
        with parts(part, error) as (
            select 'sampling', sampling from budget
            union all select 'sampling: launches that were sampled', sampling from budget where sampled_share < 1
            union all select 'sampling: skewed launches', sampling from budget where subset = 'skewed'
            union all select 'sampling: useful bytes', useful_bytes from budget
            union all select 'timing', timing from budget
            union all select 'total', total from budget
            union all select 'compiler', compiler from budget where compiler is not null),
            numbered as (select *, row_number() over () as place from parts)
        select printf('| %s | %d | %.1f%% | %.1f%% | %.0f%% | %.1f%% |', part, count(*), 100 * avg(abs(error)),
            100 * median(abs(error)), 100 * avg(abs(error) <= 0.05), 100 * max(abs(error)))
        from numbered group by part order by min(place)" "budget=$results/h100/error-budget.csv"
}

# draw CSV CHART TITLE NAME [OPTION...]: as docs/figures/NAME.png.
draw() {
    rm -rf "$out/chart"
    "$memwall" plot "$1" --chart "$2" --title "$3" --format png -o "$out/chart" "${@:5}" >/dev/null
    local drawn=("$out/chart/$2"*.png)
    cp "${drawn[-1]}" "$docs/figures/$4.png"
}

part_accuracy() {
    local card
    for card in h100 h200; do
        "$root/experiments/accuracy.sh" "$memwall" "$out/$card" $card >"$out/$card.csv"
        MEMWALL_CUDA=none "$root/experiments/accuracy.sh" "$memwall" "$out/$card-estimated" $card \
            patterns validation regression hard triton triton-held-out >"$out/$card-estimated.csv"
    done
    awk 'NR == 1 || FNR > 1' "$out"/h{1,2}00.csv "$out"/h{1,2}00-estimated.csv >"$results/accuracy.csv"
    splice "$root/README.md" headline tabulate_headline
    splice "$docs/accuracy.md" sets tabulate_sets
    splice "$docs/accuracy.md" worst tabulate_worst
    splice "$docs/accuracy.md" programs tabulate_programs
    splice "$docs/accuracy.md" consumer tabulate_consumer
    for card in h100 h200; do
        # A chart has room for four sets.
        sed -E '/^calibration,/d; s/^set-aside,/set aside,/; s/^development,/generated,/
            s/^(validation|regression|hard|cuda|triton|sequences)(-held-out)?,/applications,/' "$out/$card/points.csv" >"$out/$card/not-fitted.csv"
        draw "$out/$card/not-fitted.csv" scatter "${card^^}: points that were not fitted" $card-scatter
        draw "$out/$card/not-fitted.csv" errors "${card^^}: points that were not fitted" $card-errors
    done
    "$memwall" run footprint-gather double-gather --profile h100 --observed "$results/h100/patterns.csv" \
        -o "$out/examples" --chart none --advice 0 >/dev/null
    draw "$out/examples" working-set "Random 4-byte reads, H100" working-set --where case=footprint-gather
    draw "$out/examples" waterfall "The double gather, H100" waterfall --where case=double-gather
    "$memwall" run "$root/examples/figures/gather.ini" -p h100 -p a100 -p rx5700xt --predict-only \
        -o "$out/cards" --chart none --advice 0 >/dev/null
    draw "$out/cards" sweep "Random gathers" cards --x-title "table size"
    draw "$out/cards" sweep "Random gathers" cards-percent --x-title "table size" --quantity percent
}

part_driver() {
    (cd "$root" && splice "$docs/vendor-code.md" driver experiments/driver-code/compare.sh "$(dirname "$memwall")")
}

part_counters() {
    splice "$docs/accuracy.md" counters "$root/experiments/counters/compare.sh" "$memwall"
}

part_budget() {
    "$root/experiments/error-budget.sh" "$memwall" "$out/budget" >"$out/budget.csv"
    cp "$out/budget.csv" "$results/h100/error-budget.csv"
    splice "$docs/accuracy.md" budget tabulate_budget
}

part_explain() {
    "$root/experiments/explain-docs.sh" "$memwall"
    "$root/experiments/tutorial.sh" "$memwall" "$out/tutorial" --update >/dev/null
}

part_harness() {
    splice "$docs/measuring.md" device "$root/experiments/benchmark/device.sh" --reference "$results/h100/reference.csv" \
        "$results/h100/benchmark" none
}

part_studies() {
    local study
    for study in babelstream one-address random-access vector-types; do
        "$root/experiments/studies/$study/run.sh" --update -o "$out/$study" >/dev/null
    done
}

part_tuning() {
    splice "$docs/tune.md" tuning "$root/experiments/tuning.sh" "$memwall" "$out/tuning"
}

# `tune` screens whatever it is given, so it serves to predict both suites from rough samples.
tabulate_rough() {
    local suites=("$root"/kernels/*.ini "$root"/kernels/validation/*.ini --profile h100 --format csv)
    "$memwall" tune "${suites[@]}" >"$out/rough.csv"
    "$memwall" predict "${suites[@]}" >"$out/full.csv"
    echo "| points | median | mean | within 3% | within 10% | worst |"
    echo "|--:|--:|--:|--:|--:|--:|"
    "$memwall" query --bare "
        with errors as (select abs(relative_error(a.seconds, b.seconds)) as error
            from rough as a join thorough as b using (\"case\", params) where a.sample = 'rough')
        select printf('| %d | %.1f%% | %.1f%% | %.0f%% | %.0f%% | %.0f%% |', count(*), 100 * median(error), 100 * avg(error),
            100 * avg(error <= 0.03), 100 * avg(error <= 0.1), 100 * max(error)) from errors" \
        "$out/rough.csv" "thorough=$out/full.csv"
}

part_rough() {
    splice "$docs/performance.md" rough tabulate_rough
}

tabulate_derived() {
    echo "| Profile | Set | Points | Mean error | Worst | In the interval | Its half-width |"
    echo "|---|---|--:|--:|--:|--:|--:|"
    "$root/experiments/derived.sh" "$memwall" "$out/derived" | "$memwall" query --bare "
        select printf('| %s | %s | %d | %.1f%% | %.0f%% | %.0f%% | %.0f%% |', profile, \"set\", points, 100 * mean_error,
            100 * worst_error, 100 * coverage, 100 * half_width) from stdin" -
}

part_derived() {
    splice "$docs/profiles.md" derived tabulate_derived
}

part_published() {
    splice "$docs/accuracy.md" published "$root/experiments/published/run.sh" "${published:?needs --published}" \
        -o "$out/published"
}

# Build again afterwards: the profiles are inside the program.
part_profiles() {
    local card
    for card in h100 h200; do
        "$memwall" calibrate --from "$results/$card/calibration.csv" --profile "$root/model/profiles/facts/$card.ini" \
            -o "$root/model/profiles/$card.ini"
    done
}

part_speed() {
    splice "$docs/performance.md" speed "$root/experiments/benchmark/run.sh" "$memwall"
}

for part in "${parts[@]}"; do
    declare -F "part_$part" >/dev/null || { usage >&2 && exit 2; }
done
# The docs' figures are of the vendor's code, and a missing tool would change them in silence.
code=$("$memwall" predict size-copy --set bytes=4096 --profile h100 --format csv)
if [[ $code != *,vendor,* ]]; then
    echo "this needs NVIDIA's tools: run scripts/install-dependencies.sh --nvidia" >&2
    exit 1
fi
mkdir -p "$out" "$docs/figures"
for part in "${parts[@]}"; do
    echo "== $part" >&2
    "part_$part"
done
