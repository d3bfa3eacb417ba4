#!/bin/bash
# experiments/benchmark/device.sh: its figures from files worked out on paper, and a small run beside mock peers.
# shellcheck source=tests/e2e/lib.sh
source tests/e2e/lib.sh

benchmark=(experiments/benchmark/device.sh --memwall "$memwall")
paper=$scratch/a=b
mkdir "$paper"
# The medians are 110, then 90 and 100.
printf '%s\n' program,kernel,round,gbps memwall,read,{'1,500','2,110','3,100'} peer,narrow,{'1,90','2,90','3,200'} \
    peer,wide,{'1,100','2,1','3,101'} >"$paper/read.csv"
printf '%s\n' pass,wall_seconds first,3.5 repeat,2.5 >"$paper/patterns.csv"
printf '%s\n' case,params,seconds a,n=1,1.1e-05 a,n=2,1.01 b,,0.98 >"$paper/patterns-first.csv"
printf '%s\n' case,params,seconds a,n=1,1e-05 a,n=2,1 b,,1 | tee "$paper/patterns-repeat.csv" >"$scratch/reference.csv"
printf '%s\n' program,kernel,round,gbps memwall,Dot,1,120 'memwall CUDA,Dot,1,180' 'peer OpenCL,Dot,1,100' 'peer CUDA,Dot,1,200' \
    >"$paper/stream.csv"
"${benchmark[@]}" --reference "$scratch/reference.csv" "$paper" none >"$scratch/tables"
expect_text "$scratch/tables" "| peer | wide | 100 | 1.100 |"
[ "$(grep ' over peer' "$scratch/tables" | xargs)" = "| memwall over peer OpenCL | 1.200 | | memwall CUDA over peer CUDA | 0.900 |" ] ||
    fail "a peer was not compared in its own language: $(cat "$scratch/tables")"
expect_text "$scratch/tables" "3 points took 3.5 s, and 2.5 s"
expect_text "$scratch/tables" "| the repeat | 3 | 2.00% | 4.33% | 10.0%, \`a n=1\` |"
expect_text "$scratch/tables" "over 100 µs | 2 | 1.50% | 1.50% | 2.0%, \`b \` |"
expect_failure 1 "holds no measurements" "${benchmark[@]}" "$scratch" none
expect_failure 2 "usage:" "${benchmark[@]}" "$scratch" write

"$memwall" devices >/dev/null 2>&1 || exit 77
DEVICE=$("$memwall" stream -s 1024 -n 2 | sed -n 's/^Using OpenCL device //p')
export DEVICE
cat >"$scratch/peer" <<'PEER'
#!/bin/sh
printf '  Device: another\n    float4 : 900\n  Device: %s\n    float4 : 7\n' "$DEVICE"
echo Triad,100,1024,8,5000,1,1,1
PEER
chmod +x "$scratch/peer"
small=("${benchmark[@]}" --rounds 1 --read-words 64Ki --stream-elements 1024)
"${small[@]}" --clpeak "$scratch/peer" --babelstream-opencl "$scratch/peer" "$scratch/out" read stream >"$scratch/tables"
expect_text "$scratch/tables" "| clpeak | float4 | 7 |"
expect_text "$scratch/out/stream.csv" "BabelStream OpenCL,Triad,1,5.00"
[ "$(grep -c '^memwall,' "$scratch/out/stream.csv")" = 5 ] || fail "$(cat "$scratch/out/stream.csv")"
expect_failure 1 "did not use" "${small[@]}" --babelstream-opencl true "$scratch/out" stream
expect_text "$scratch/out/stream.csv" "BabelStream OpenCL"
