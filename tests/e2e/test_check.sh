#!/bin/bash
# memwall check on a PTX kernel: the baseline's file, updating it, and the verdicts on whole points.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh
root=$PWD
cp tests/data/check/* "$scratch"
cd "$scratch"
unset GITHUB_ACTIONS

check=("$memwall" check -p h100 --baseline ci/base)
passes() { expect_failure 0 "$1" "${check[@]}" "${@:2}"; }
fails() { expect_failure 1 "$1" "${check[@]}" "${@:2}"; }
restore() { cp "$root"/tests/data/check/copy.* . && cp first ci/base; }
stride() { sed -i 's/%rd3, %r4, 4/%rd3, %r4, 32/' copy.ptx; }

expect_failure 2 "name the baseline's file" "$memwall" check copy.ini -p h100
expect_failure 2 "takes a percentage" "${check[@]}" copy.ini --tolerance -1
expect_failure 2 "goes with --update" "${check[@]}" copy.ini --prune
fails "run the same command with --update" copy.ini
passes "updated ci/base: 1 new" copy.ini --update
cp ci/base first
passes "check passed: 1 same" copy.ini copy.ini --tolerance 0

# The file depends on neither the folder, the order of the inputs, nor the threads.
cp copy.ini other.ini
"$memwall" check copy.ini other.ini -p h100 -p a100 --set n=1Ki,16Ki --baseline one --update -j 1 >/dev/null
(cd / && "$memwall" check "$scratch"/{other,copy}.ini -p a100 -p h100 --set n=16Ki,1Ki --baseline "$scratch/two" --update >/dev/null)
cmp one two || fail "the baseline depends on how it was made"

# A stride of 8 floats gives each lane a sector: 256 requests that waste 28 sectors each.
stride
fails "check failed: 1 regressed" copy.ini
expect_text stdout "copy.ptx:20: load in: 4.0 -> 32.0 sectors a request, 0 B -> 224 KiB wasted"
expect_text stdout "| ld.global.f32 %f1, [%rd5];"
fails "1 regressed" copy.ini --format csv
expect_value "select verdict = 'regressed' and line = 20 and baseline_per_request = 4 and per_request = 32 and
    wasted_bytes = 256 * 28 * 32 and baseline_moved_bytes = 65536 from rows" 1 stdout
passes "1 same" copy.ini --tolerance 351%
fails "1 regressed" copy.ini --tolerance 349
cmp first ci/base || fail "a check changed the baseline"
passes "updated ci/base: 1 regressed" copy.ini --update
cp "$root/tests/data/check/copy.ptx" .
passes "check passed: 1 improved" copy.ini
expect_text stdout "32.0 -> 4.0 sectors a request"

# A larger case is no regression, and hides none.
restore
passes "1 resized" copy.ini --set n=64Ki
expect_text stdout "the case itself changed: in went from [65536] to [524288]"
expect_text stdout "useful bytes went from 64 KiB to 512 KiB"
stride
fails "1 regressed" copy.ini --set n=64Ki

# With the kernel still worse, nothing that is stale is a regression.
stale() {
    passes "Run this command with --update on the base commit" copy.ini "${@:2}"
    expect_text stderr "nothing was compared: 1 stale"
    expect_text stdout "the baseline was made with $1"
}
stale "another choice of --exact" --exact
stale "other values in the profile" --set dram.latency_ns=900
mkdir -p toolkit/bin
printf '#!/bin/sh\necho "Cuda compilation tools, release 1.2, V1.2.3"\n' >toolkit/bin/ptxas
chmod +x toolkit/bin/ptxas
MEMWALL_CUDA=$PWD/toolkit stale "other tools (then none; now ptxas 1.2.3"
sed 's/code estimated/code vendor/' first >ci/base
stale "another kind of machine code"
sed -E 's/model [0-9a-f]{12} /model 0 /' first >ci/base
GITHUB_ACTIONS=true stale "another version of the model"
expect_text stderr "::warning title=memwall check::1 of 1 points"

# New and missing points.
restore
passes "1 same, 1 new" copy.ini other.ini
fails "nothing was compared: 1 new, 1 missing" other.ini
passes "the missing points keep their entries" other.ini --update
passes "2 same" copy.ini other.ini
passes "1 same, 1 missing" copy.ini
passes "the missing points were dropped" copy.ini --update --prune
cmp first ci/base || fail "--prune left more than the points that ran"
mkdir elsewhere
sed 's/8Ki/4Ki/; s|copy.ptx|../&|' copy.ini >elsewhere/copy.ini
fails "two different points are both 'copy on h100'" copy.ini elsewhere/copy.ini --update
passes "1 new" copy.ptx --entry copy --grid 1 --block 32 --arg 'in=float[32]' --arg 'out=float[32]' --update
expect_text ci/base "case copy params entry=copy profile h100"

# Points that fail.
restore
sed -i 's/8 \* n/16/' copy.ini other.ini
fails "1 broken" copy.ini
expect_text stdout "ran in the baseline, and now fails"
fails "keep their last entries" copy.ini --update
cmp first ci/base || fail "a failure replaced an entry"
restore
fails "1 failed, 1 same" copy.ini other.ini
fails "stored as failing" copy.ini other.ini --update
passes "1 same, 1 still failing" copy.ini other.ini
fails "nothing was compared" other.ini
cp copy.ini other.ini
passes "1 fixed" other.ini

# Updates at once lose nothing.
rm ci/base
for k in 1 2 3 4; do
    cp copy.ini "c$k.ini"
    "${check[@]}" "c$k.ini" --update >/dev/null &
done
wait
passes "4 same" c[1-4].ini

# Files as they are saved, merged or mistaken.
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' first; } >ci/base
passes "1 same" copy.ini --tolerance 0
refused() {
    cp ci/base before
    fails "$1" copy.ini
    fails "$1" copy.ini --update --prune
    cmp before ci/base || fail "--update overwrote a file that it could not read"
}
cp copy.ini ci/base
refused "ci/base:1: this is not a baseline"
sed '5i <<<<<<< HEAD' first >ci/base
refused "ci/base:5: a merge conflict"
sed '1s/1/2/' first >ci/base
refused "in format 2, and this memwall reads format 1; use a newer memwall"
head -n 10 first >ci/base
refused "cut short"
sed 's/groups 64/groups many/' first >ci/base
refused "ci/base:6: groups should be a number"

# The sample of format 1 is still read, and an update leaves its other entries as they are.
cp format-1.baseline ci/base
passes "1 stale" copy.ini --format csv
expect_value "select baseline_wasted_bytes from rows where params = 'n=1024' and \"case\" = 'scale'" 0 stdout
passes "1 new" other.ini --update
[ "$(diff format-1.baseline ci/base | grep -c '^<')" = 0 ] || fail "an update changed other entries"
