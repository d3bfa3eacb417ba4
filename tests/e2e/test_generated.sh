#!/usr/bin/env bash
# The generator still writes the same bytes, and both cards have a time for each of its points.
source tests/e2e/lib.sh

python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' || exit 77
export LC_ALL=C
python3 -B experiments/generated/generate.py "$scratch"

for folder in development set-aside; do
    sum=$(cat "$scratch/$folder"/* | sha256sum | cut -d' ' -f1)
    grep -qxF "$sum  $folder" experiments/generated/checksums.txt || fail "the files of $folder have the checksum $sum"
    for card in h100 h200; do
        untimed=$("$memwall" query --bare 'select "case", params from points except select "case", params from times where seconds > 0' \
            "$scratch/$folder/points.csv" "times=experiments/results/$card/$folder.csv")
        [ -z "$untimed" ] || fail "the $card has no time for $untimed"
    done
done
