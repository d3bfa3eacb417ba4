# shellcheck shell=bash
# Sourced by each study's run.sh, with its arguments. Figures collect in $out/points.csv, a row for each point and
# source; `table` then picks rows from it, and writes them into a copy of the study's page.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
study=$(basename "$here")
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
memwall=${MEMWALL:-$root/build/memwall}
recorded=$root/experiments/results/h100
out=$root/out/$study
measures='' updates='' gpu_profile='' device=() jobs=() patience=()

usage() {
    sed -n '2s/^# //p' "$0"
    cat <<END
usage: $0 [OPTIONS]
  -o FOLDER     for the page, its charts and their data (default: out/$study); a second run resumes
  --measure     measure your own GPU, in place of the times recorded on an H100
  --device D    which GPU; implies --measure
  --profile P   the profile to predict that GPU with (default: the built-in one that fits it)
  --jobs N      processes that predict
  --update      also replace the page and the charts beside this script
END
}

fail() {
    echo "$study: $1" >&2
    exit "${2:-1}"
}

read_options() {
    while [ $# -gt 0 ]; do
        case $1 in -o | --device | --profile | --jobs) [ $# -ge 2 ] || fail "$1 needs a value" 2 ;; esac
        case $1 in
        -o) out=$2 && shift ;;
        --measure) measures=yes ;;
        --device) measures=yes device=(--device "$2") && shift ;;
        --profile) gpu_profile=$2 && shift ;;
        --jobs) jobs=(--jobs "$2") && shift ;;
        --update) updates=yes ;;
        -h | --help) usage && exit 0 ;;
        *) fail "no option $1; see --help" 2 ;;
        esac
        shift
    done
    [ -z "$updates" ] || [ -z "$measures$gpu_profile" ] || fail "--update keeps the H100's figures, so it goes alone" 2
    [ -n "$measures" ] || gpu_profile=${gpu_profile:-h100} patience=(--timeout 1e9) # only a device can hang
}

begin() {
    [ -x "$memwall" ] || fail "$memwall is missing; build it, or set MEMWALL"
    if [ -e "$out/README.md" ] && [ ! -e "$out/points.csv" ]; then
        fail "$out holds a README.md that no study made; choose another folder"
    fi
    mkdir -p "$out"
    echo case,params,source,gbps,ms >"$out/points.csv"
    [ ! -f "$here/reported.csv" ] || tail -n +2 "$here/reported.csv" >>"$out/points.csv"
    cp "$here/README.md" "$out/README.md"
    measured="H100 measured"
    [ -z "$measures" ] || measured="your GPU measured"
}

# add_points SQL CSV...: appends the query's rows to points.csv.
add_points() {
    "$memwall" query --format csv "$@" | tail -n +2 >>"$out/points.csv"
}

# collect RUN: keeps a run's figures. With $variant set, that replaces their params.
collect() {
    local params=${variant:+"'$variant'"}
    add_points "
        select \"case\", label, source, gbps, 1000 * seconds from (
            select point, \"case\", ${params:-params} as label, profile || ' predicted' as source,
                predicted_gbps as gbps, predicted_seconds as seconds, 0 as kind from results
            union all select point, \"case\", ${params:-params}, '$measured', observed_gbps, observed_seconds, 1 from results)
        where seconds is not null order by point, kind" "$out/runs/$1"
}

# batch RUN ARGUMENT...: `memwall run` into $out/runs/RUN.
batch() {
    "$memwall" run "${@:2}" "${jobs[@]}" -o "$out/runs/$1" --chart none --advice 0 "${patience[@]}" >/dev/null
}

# predict RUN PROFILE INPUT...
predict() {
    batch "$1" --predict-only --profile "${@:2}"
    collect "$1"
}

# observe RUN INPUT...: the H100's recorded times or the reader's own, and their predictions.
observe() {
    if [ -n "$measures" ]; then
        # A GPU may lack the memory or the SVM for some points; their cells stay empty.
        rm -f "$out/runs/$1/results.csv"
        batch "$@" "${device[@]}" ${gpu_profile:+--profile "$gpu_profile"} || [ -f "$out/runs/$1/results.csv" ]
    else
        "$memwall" query --format csv \
            'select "case", params, seconds from patterns union all select "case", params, seconds from own' \
            "$recorded/patterns.csv" "own=$recorded/studies/$study.csv" >"$out/recorded.csv"
        batch "$@" --profile "$gpu_profile" --observed "$out/recorded.csv"
    fi
    collect "$1"
}

# show NAME: prints $out/NAME.csv as Markdown, to three digits, and puts it in the page.
show() {
    local line cell cells rule=''
    while IFS= read -r line; do
        IFS=, read -ra cells <<<"${line//\"/},"
        line="| ${cells[0]} |"
        for cell in "${cells[@]:1}"; do
            if [[ $cell =~ ^[0-9]{3}[0-9.]*$ ]]; then
                printf -v cell %.0f "$cell"
            elif [[ $cell =~ ^[0-9.]+(e[-+][0-9]+)?$ ]]; then
                printf -v cell %.3g "$cell"
            fi
            line+=" ${cell:-–} |"
        done
        echo "$line"
        [ -n "$rule" ] || { rule=$(printf -- '--:|%.0s' "${cells[@]:1}") && echo "|---|$rule"; }
    done <"$out/$1.csv" >"$out/$1.md"
    printf '%s\n\n' "$(cat "$out/$1.md")"
    "$root/scripts/splice.sh" "$out/README.md" "$1" <"$out/$1.md"
}

# pivot NAME TITLE FIGURE: reads lines of `label,case,params`, and writes $out/NAME.csv with a row for each and a
# column for each source. FIGURE is gbps or ms.
pivot() {
    sed '1i label,case,params' | "$memwall" query --pivot --format csv "
        with sources as (select source, min(points.rowid) as place from points join stdin using (\"case\", params) group by source)
        select label as \"$2\", source, $3
        from stdin cross join sources left join points using (\"case\", params, source)
        order by stdin.rowid, place" - "$out/points.csv" >"$out/$1.csv"
}

# table NAME TITLE FIGURE: `pivot`, then `show`.
table() {
    pivot "$@"
    show "$1"
}

# chart NAME OPTION...: draws $out/NAME.csv as $out/NAME.png, each further column against the first.
chart() {
    local names
    IFS=, read -ra names <"$out/$1.csv"
    local series=("${names[@]:1}")
    "$memwall" plot "$out/$1.csv" -x "${names[0]}" "${series[@]/#/-y}" --name "$1" -o "$out/charts" "${@:2}"
    cp "$out/charts/$1.png" "$out"
}

# sweep_chart NAME RUN CASE TITLE: draws one case of a run as $out/NAME.png.
sweep_chart() {
    rm -rf "$out/charts/$1"
    "$memwall" plot "$out/runs/$2" --chart sweep --where "case=$3" --title "$4" -o "$out/charts/$1"
    cp "$out/charts/$1"/*.png "$out/$1.png"
}

finish() {
    [ -z "$updates" ] || cp "$out/README.md" "$out"/*.png "$here"
    echo "The page, its charts and their data are in $out"
}

read_options "$@"
begin
