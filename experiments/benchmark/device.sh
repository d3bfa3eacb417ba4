#!/usr/bin/env bash
# Benchmarks the harness on a device, beside other programs if they are given, and prints Markdown tables.
set -euo pipefail
export LC_ALL=C

usage() {
    echo "usage: experiments/benchmark/device.sh [OPTIONS] FOLDER [PART...]
Measures each PART into FOLDER, then prints the figures of all that FOLDER holds.
  read       the best read bandwidth
  stream     the five STREAM kernels, by the host's clock
  patterns   the built-in patterns twice: the time taken, and how well the passes agree
  none       measure nothing (without a PART: all three)

  --memwall PROGRAM              default: build/memwall
  --device INDEX                 as in 'memwall devices'; default: the first GPU
  --clpeak PROGRAM               to compare reads with
  --babelstream-opencl PROGRAM   to compare STREAM with
  --babelstream-cuda PROGRAM     to compare 'memwall stream --cuda' with
  --babelstream-next PROGRAM     likewise: the CUDA build of its development branch
  --reference CSV                earlier times of the patterns, to compare with
  --rounds N                     turns that each program takes (default: 3)
  --read-words N                 4-byte words to read (default: 512Mi, 2 GiB)
  --stream-elements N            doubles in an array (default: 33554432, as in BabelStream)"
}

die() {
    echo "device.sh: $*" >&2
    exit 1
}

here=$(dirname "$0")
memwall=$here/../../build/memwall
device_option=() words=()
clpeak='' opencl='' cuda='' next='' reference='' rounds=3 read_words=512Mi stream_elements=33554432
while [ $# -gt 0 ]; do
    case $1 in -h | --help) usage && exit 0 ;; -*) [ $# -gt 1 ] || { usage >&2 && exit 2; } ;; esac
    case $1 in
    --memwall) memwall=$2 ;;
    --device) device_option=(--device "$2") ;;
    --clpeak) clpeak=$2 ;;
    --babelstream-opencl) opencl=$2 ;;
    --babelstream-cuda) cuda=$2 ;;
    --babelstream-next) next=$2 ;;
    --reference) reference=$2 ;;
    --rounds) rounds=$2 ;;
    --read-words) read_words=$2 ;;
    --stream-elements) stream_elements=$2 ;;
    -*) usage >&2 && exit 2 ;;
    *) words+=("$1") && shift && continue ;;
    esac
    shift 2
done
[[ ${#words[@]} -gt 0 && $rounds =~ ^[1-9][0-9]*$ ]] || { usage >&2 && exit 2; }
folder=${words[0]}
parts=("${words[@]:1}")
[ ${#parts[@]} -gt 0 ] || parts=(read stream patterns)

device_name() {
    "$memwall" stream "${device_option[@]}" -s 1024 -n 2 | sed -n 's/^Using [A-Za-z]* device //p'
}

# clpeak_rates NAME ROUND [OPTION]: clpeak tries every device, so only those of ours count.
clpeak_rates() {
    local rates
    rates=$("$clpeak" --global-bandwidth "${@:3}" | while read -r kernel rest; do
        [ "$kernel" != Device: ] || current=$rest
        [[ ${current:-} != "$device" || $kernel != float* ]] || echo "$1,$kernel,$2,${rest#: }"
    done) || rates=''
    [ -n "$rates" ] || die "$clpeak gave no bandwidth for $device"
    echo "$rates"
}

measure_read() {
    echo program,kernel,round,gbps
    for ((round = 1; round <= rounds; round++)); do
        "$memwall" measure offset-read "${device_option[@]}" --set offset=0 --set "n=$read_words" --format csv |
            "$memwall" query --bare "select printf('memwall,%s,$round,%.2f', \"case\", gbps) from stdin" -
        [ -n "$clpeak" ] || continue
        clpeak_rates clpeak $round
        clpeak_rates "clpeak --use-event-timer" $round --use-event-timer
    done
}

# stream_rates NAME ROUND COMMAND...
stream_rates() {
    local output rows
    output=$("${@:3}" --csv -s "$stream_elements" 2>&1) || die "$3 failed: $output"
    grep -qF -- "$device" <<<"$output" || die "$3 did not use $device; wrap it in a script that adds --device"
    ! grep -F "Validation failed" <<<"$output" >&2 || die "$3 computed wrong results"
    rows=$(grep -E '^(Copy|Mul|Add|Triad|Dot),' <<<"$output") || die "$3 printed no table: $output"
    { echo kernel,mbps && cut -d, -f1,5 <<<"$rows"; } |
        "$memwall" query --bare "select printf('$1,%s,$2,%.2f', kernel, mbps / 1000) from stdin" -
}

measure_stream() {
    echo program,kernel,round,gbps
    for ((round = 1; round <= rounds; round++)); do
        stream_rates memwall $round "$memwall" stream --host-clock "${device_option[@]}"
        [ -z "$opencl" ] || stream_rates "BabelStream OpenCL" $round "$opencl"
        [ -z "$cuda$next" ] || stream_rates "memwall CUDA" $round "$memwall" stream --cuda --host-clock "${device_option[@]}"
        [ -z "$cuda" ] || stream_rates "BabelStream CUDA" $round "$cuda"
        [ -z "$next" ] || stream_rates "BabelStream next CUDA" $round "$next"
    done
}

measure_patterns() {
    local patterns pass started
    mapfile -t patterns < <("$memwall" patterns --format csv | tail -n +2 | cut -d, -f1 | grep -v /)
    echo pass,wall_seconds
    for pass in first repeat; do
        started=$(date +%s.%N)
        "$memwall" measure "${patterns[@]}" "${device_option[@]}" --format csv >"$fresh/patterns-$pass.csv"
        "$memwall" query --bare "select printf('$pass,%.1f', $(date +%s.%N) - $started)"
    done
}

# Each program's median for each kernel, in the files' order. The first program is memwall.
readonly medians='with medians as (
    select program, kernel, median(gbps) as gbps, min(rowid) as place from rates group by program, kernel)'

summarise_read() {
    printf '%s\n' "| program | best kernel | GB/s | memwall over it |" "|---|---|--:|--:|"
    "$memwall" query --bare "$medians, best as (select program, kernel, max(gbps) as gbps, place from medians group by program)
        select printf('| %s | %s | %.0f | %s |', program, kernel, gbps,
            case when row_number() over turns > 1 then printf('%.3f', first_value(gbps) over turns / gbps) end)
        from best window turns as (order by place)" "rates=$folder/read.csv"
    echo
}

# Each of the other programs is compared with memwall in the same language.
summarise_stream() {
    "$memwall" query --pivot --format markdown "$medians, cells as (
            select program, kernel, round(gbps) as cell, 0 as part, place from medians
            union all
            select ours.program || ' over ' || peer.program, kernel, printf('%.3f', ours.gbps / peer.gbps), 1, peer.place
            from medians as ours join medians as peer using (kernel)
            where ours.program = iif(peer.program like '% CUDA', 'memwall CUDA', 'memwall') and peer.program not like 'memwall%')
        select program as \"GB/s\", kernel, cell from cells order by part, place" "rates=$folder/stream.csv" |
        tr -s ' -' | sed '2{s/ - /---/; s/ -: /--:/g}'
    echo
}

# differences TITLE CSV SECONDS: how far the first pass lies from that file's points which take longer than that.
differences() {
    "$memwall" query --bare "
        with pairs as (
            select \"case\" || ' ' || params as point, 100 * abs(relative_error(first.seconds, other.seconds)) as percent
            from first join other using (\"case\", params) where other.seconds > $3)
        select printf('| $1 | %d | %.2f%% | %.2f%% | %.1f%%, \`%s\` |', count(*), median(percent), avg(percent),
            max(percent), point)
        from pairs group by 'all'" "first=$folder/patterns-first.csv" "other=$2"
}

summarise_patterns() {
    "$memwall" query --bare "
        select printf('Measuring %d points took %.1f s, and %.1f s when repeated.', (select count(*) from first),
            (select wall_seconds from passes where pass = 'first'), (select wall_seconds from passes where pass = 'repeat'))" \
        "passes=$folder/patterns.csv" "first=$folder/patterns-first.csv"
    printf '%s\n' "" "| difference from | points | median | mean | worst |" "|---|--:|--:|--:|---|"
    differences "the repeat" "$folder/patterns-repeat.csv" 0
    [ -z "$reference" ] || differences "the reference, over 100 µs" "$reference" 100e-6
    [ -z "$reference" ] || differences "the reference, all" "$reference" 0
    echo
}

for part in "${parts[@]}"; do
    [[ $part =~ ^(read|stream|patterns|none)$ ]] || { usage >&2 && exit 2; }
done
for part in "${parts[@]}"; do
    [ "$part" != none ] || continue
    device=${device:-$(device_name)}
    mkdir -p "$folder"
    fresh=$(mktemp -d "$folder/unfinished.XXXX") # a failure keeps the earlier files
    trap 'rm -rf "$fresh"' EXIT
    "measure_$part" >"$fresh/$part.csv"
    mv "$fresh"/* "$folder"
    rmdir "$fresh"
done

[ -f "$folder/read.csv" ] || [ -f "$folder/stream.csv" ] || [ -f "$folder/patterns.csv" ] ||
    die "$folder holds no measurements"
for part in read stream patterns; do
    [ ! -f "$folder/$part.csv" ] || "summarise_$part"
done
