#!/usr/bin/env bash
# Builds the libFuzzer targets, with ASan and UBSan, in build-fuzz/, and runs each for SECONDS.
#   tests/fuzz/run.sh [SECONDS [NAME...]]     NAME is case for fuzz_case.c; the default is 30 s and all
# A target names its seed files or folders in a comment, after "Seeds:". Its corpus is kept between runs, and an
# input that fails is saved as build-fuzz/NAME-crash-HASH. Needs clang and its runtime (libclang-rt-dev).
set -euo pipefail
cd "$(dirname "$0")/../.."

readonly build=build-fuzz seconds=${1:-30}
export MEMWALL_CACHE=none
names=("${@:2}")
if [ ${#names[@]} = 0 ]; then
    for source in tests/fuzz/fuzz_*.c; do
        name=${source#tests/fuzz/fuzz_}
        names+=("${name%.c}")
    done
fi

cmake -S . -B $build -DCMAKE_C_COMPILER="${CC:-clang}" -DCMAKE_BUILD_TYPE=Fuzz -DMEMWALL_TESTS=ON -DMEMWALL_FUZZ=ON \
    -DMEMWALL_SANITIZE=ON -DMEMWALL_LLVM=OFF -DMEMWALL_OPENCL=OFF -DCMAKE_C_FLAGS='-O1 -fsanitize=fuzzer-no-link' >/dev/null
cmake --build $build --parallel "$(nproc)" --target "${names[@]/#/fuzz_}" >/dev/null

status=0
for name in "${names[@]}"; do
    corpus=$build/corpus/$name log=$build/$name.log
    mkdir -p "$corpus"
    read -ra patterns < <(sed -n 's|.*Seeds: *||p' "tests/fuzz/fuzz_$name.c" | sed 's| *\*/$||')
    for pattern in "${patterns[@]}"; do
        while read -r seed; do
            find "$seed" -type f -size -64k -exec cp -t "$corpus" -- {} +
        done < <(compgen -G "$pattern")
    done
    if "$build/tests/fuzz_$name" "$corpus" -max_total_time="$seconds" -timeout=10 -dict=tests/fuzz/words.dict \
        -artifact_prefix="$build/$name-" 2>"$log"; then
        echo "$name: $(tail -n 1 "$log")"
    else
        echo "$name: FAILED, see $log"
        status=1
    fi
done
exit $status
