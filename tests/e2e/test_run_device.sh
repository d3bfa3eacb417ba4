#!/bin/bash
# run on PoCL: measuring, a point that hangs, kill -9, and no platform at all.
# shellcheck source=tests/e2e/batch.sh
source tests/e2e/batch.sh

succeed devices --format csv
grep -q "Portable Computing Language" stdout || exit 77
need_tracer
pocl=(--device portable --chart none)

succeed run fill.ini --set bytes=16Ki "${pocl[@]}" -o out
expect_text stderr "memwall calibrate -o my.ini"
expect_column out/results.csv observed_kind measured
expect_column out/results.csv predicted_seconds ""
expect_text out/manifest.json '"platform": "Portable Computing Language"'

succeed run reuse.ini --set way=1 --set count=1Ki "${pocl[@]}" -o reused
expect_column reused/results.csv working_set_bytes 4096

# Adding profiles does not measure again.
measured=$(column_of out/results.csv observed_seconds)
succeed run fill.ini --set bytes=16Ki "${pocl[@]}" --profile h100 --profile rx5700xt -o out
expect_column out/results.csv observed_seconds "$measured|$measured"
expect_column out/results.csv profile "h100|rx5700xt"

mkdir vendors
without_platforms() {
    env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$scratch/vendors" "$memwall" "$@"
}
expect_failure 0 "Only predicting" without_platforms run fill.ini --profile h100 --chart none -o predicted
expect_column predicted/results.csv status "ok|ok|ok|ok"
expect_failure 1 "cannot open the device" without_platforms run fill.ini --profile h100 -o out
expect_column out/results.csv observed_seconds "$measured|$measured"

# The second point never ends. The run is killed while it waits for it.
cat >spin.cl <<'KERNEL'
kernel void spin(global volatile int *a, int hangs)
{
    while (hangs == 1)
        a[0] = 1;
}
KERNEL
printf '%s\n' '[case]' 'kernel = spin.cl' 'global = 1' 'useful_bytes = 4' '[params]' 'hangs = 0, 1, 2' \
    '[args]' 'a = int[1]' 'hangs = hangs' >spin.ini
"$memwall" run spin.ini "${pocl[@]}" --timeout 1e9 -o spin 2>log &
run=$!
trap 'kill -9 $run 2>/dev/null; rm -rf "$scratch"' EXIT
until grep -q "hangs=0: measured" log; do
    kill -0 $run || fail "the run ended: $(cat log)"
    sleep 0.05
done
expect_failure 1 "another memwall is writing" "$memwall" run fill.ini --profile h100 --predict-only -o spin
kill -9 $run
wait $run 2>/dev/null || true
trap 'rm -rf "$scratch"' EXIT
expect_text spin/manifest.json '"complete": false'

succeed run spin.ini --set hangs=0,2 "${pocl[@]}" -o spin
expect_text stderr "(1 already done)"
expect_failure 1 "timed out after 0.5 s" "$memwall" run spin.ini "${pocl[@]}" --timeout 0.5 -o spin
expect_column spin/results.csv status "ok|failed|ok"
