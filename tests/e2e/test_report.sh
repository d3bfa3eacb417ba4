#!/bin/bash
# report.html: the answer that it opens with, its cautions, and its picture of the memory system.
sample=$PWD/tests/data/batch/format-1-advised
old=$PWD/tests/data/batch/format-1
# shellcheck source=tests/e2e/batch.sh
source tests/e2e/batch.sh

# read_report DIR: makes its report without charts, and puts the words in `page`.
read_report() {
    PATH=/nowhere succeed plot "$1" -o shown
    sed '1,/<body>/d; s/<\/t[dh]>/|/g; s/<[^>]*>//g' shown/report.html >page
}

expect_times() {
    [ "$(grep -oF -- "$2" page | wc -l)" = "$1" ] || fail "'$2' is not there $1 times: $(cat page)"
}

# A program: `often` is the shortest launch, but takes the most time. `paint` could not be modelled.
mkdir made
cat >made/results.csv <<'CSV'
case,params,profile,useful_bytes,predicted_seconds,observed_seconds,limiter,peak_gbps,l1_bytes,l2_bytes,dram_bytes,launches,reason,warning,calibrated
cached,,old,6.42e9,1e-3,1e-3,L1 wavefronts,1000,6.42e9,1e6,1e6,1,,never run; a loop had not ended; try --exact,no
often,,old,4e6,1e-4,1e-4,DRAM access rate,1000,32e6,32e6,64e6,30,,never run,no
paint,,old,,,4e-3,,,,,,1,it takes an image,,no
often,,new,4e6,5e-5,,DRAM access rate,2000,32e6,32e6,64e6,30,,a loop had not ended; try --exact,yes
CSV
cat >made/levels.csv <<'CSV'
case,params,profile,level,resource,busy_share,instructions,peak_instructions_per_second,bytes,peak_gbps
often,,old,SM,instruction issue,0.01,1e6,1e12,,
often,,old,L2,L2 slices,0.25,,,32e6,4000
often,,old,DRAM,DRAM access rate,0.96,,,64e6,1000
CSV
cat >made/advice.csv <<'CSV'
case,params,profile,cause,verdict,together_gain,failure
cached,,old,The L1 is full.,Only fewer loads would help.,,
often,,old,Rows open slowly.,,4,
often,,new,,,,timed out
CSV
cat >made/fixes.csv <<'CSV'
case,params,profile,worthwhile,gain,file,fault,line,fix,evidence,example
often,,old,yes,2.5,k.cl,stride,7,Transpose <i>a,lanes & lanes,"if (a<b)
    x = ""</pre>"";"
often,,old,together,1.01,k.cl,misalignment,8,Align b,it is odd,
often,,old,no,1,k.cl,narrow accesses,9,Widen c,it is narrow,
CSV
read_report made
[[ $(grep -m1 '<h2' shown/report.html) == *"Where the time goes"* ]] || fail "the report does not open with the answer"
grep -A1 -F 'often|3 ms|75.0%|30|DRAM access rate|2.5 times faster|' page | grep -qF 'cached|1 ms|25.0%|1|L1 wavefronts|none|' ||
    fail "the ranking: $(cat page)"
expect_text page "leaves out 1 kernel that could not be modelled, with 50% of the observed time"
expect_text page "at 40 GB/s, which is 4% of the peak"
expect_text page "Limited by DRAM access rate, for 96% of the time. Rows open slowly."
expect_text page "Transpose &#60;i&#62;a 2.5 times faster"
expect_text shown/report.html "<pre>if (a&#60;b)"
expect_text shown/report.html "    x = &#34;&#60;/pre&#62;&#34;;</pre>"
expect_text page "Align b no gain alone"
expect_text page "Together: 4.0 times faster"
expect_times 0 "Widen c"
expect_text page "Only fewer loads would help."
expect_text page "The search for fixes failed: timed out"
expect_text page "The caches serve it"
expect_times 0 "642%"
expect_times 0 "|642|"

expect_times 1 "Caution on old: never run"
expect_times 1 "a loop had not ended"
expect_text page "Caution on old, new: a loop had not ended; try --exact (cached and 1 more)"
expect_text page "Not modelled on old: it takes an image (paint)"

# 64 MB in 100 us. Only the limiter's link is marked.
expect_text shown/report.html ">61 MiB, 640 GB/s</text>"
expect_text shown/report.html 'class="limit">96%<'
expect_text shown/report.html 'class="load">25%<'

# A million instructions in 100 us, for 64 MB. The roof meets 1000 billion a second at one instruction a byte.
expect_value "select round(1 / x), y from rows where about = 'DRAM' order by y desc, x desc limit 3" \
    $'1\t1000\n64\t10\n96\t10' shown/charts/roofline-often.csv

# The worst point of a sweep is not its longest, and gets a waterfall too.
read_report "$old"
expect_text page "These results hold no fixes"
expect_text shown/charts/waterfall-strided.gp "T=float4 stride=64"
expect_text shown/charts/worst-fill.gp "bytes=16 KiB"

read_report "$sample"
expect_text page "times faster"
expect_text shown/charts/roofline-strided.gp "DRAM 3352 GB/s"
succeed merge "$sample" --chart none -o merged
expect_same_results "$sample" merged
