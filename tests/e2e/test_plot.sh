#!/bin/bash
# plot: each kind and format of chart, tables, awkward text, and the stored sample of the results format.
sample=$PWD/tests/data/batch/format-1
# shellcheck source=tests/e2e/batch.sh
source tests/e2e/batch.sh

expect_failure 0 "apt-get install gnuplot" env PATH=/nowhere "$memwall" plot "$sample" -o undrawn
expect_text undrawn/report.html "The charts were not drawn"
expect_text undrawn/report.html "global store of b"
expect_text undrawn/charts/scatter.gp "recorded bandwidth"
succeed merge "$sample" -o merged --chart none
expect_column merged/summary.csv points "9|4|5"
cmp "$sample/results.csv" merged/results.csv

succeed plot "$sample" --tables latex,markdown --where case=fill -o tables
expect_text tables/points.md "bytes=524288"
expect_text tables/summary.tex "all cases"
! grep -q strided tables/points.md || fail "--where kept another case"

# Errors of +3%, +3%, +3% and -90%. Subsets keep their order, and their bars are stacked.
printf '%s\n' case,params,subset,predicted_seconds,observed_seconds a,n=1,old,1.03,1 a,n=2,new,2.06,2 \
    a,n=3,new,3.09,3 a,n=4,new,0.4,4 >subsets.csv
PATH=/nowhere succeed plot subsets.csv --chart scatter,errors --tables markdown -o subsets
expect_column subsets/scatter.csv series_name "||||||old (1)|new (3)|new (3)|new (3)"
expect_column subsets/errors.csv y_high "1|1|3"
grep -Eq 'all cases \| new +\| +3 \| +32\.0 \| +90\.0 \| +66\.7 \| +-28\.0 \|' subsets/summary.md || fail "$(cat subsets/summary.md)"

printf 'size_bytes,who,gbps\n1024,a,1\n4096,a,3\n1024,b,2\n4096,b,0\n' >any.csv
expect_failure 2 "the columns are size_bytes, who, gbps" "$memwall" plot any.csv -x who -y speed
expect_failure 2 "would replace any.csv" "$memwall" plot any.csv -x who -y gbps --name any
expect_failure 1 "logarithmic axis cannot show" "$memwall" plot any.csv -x size_bytes -y gbps --log y
expect_failure 1 "one bar would hide another" "$memwall" plot any.csv -x who -y gbps --style bar
expect_failure 1 "any.csv:2" "$memwall" plot any.csv -x size_bytes -y who
expect_failure 1 "no data for that kind" "$memwall" plot "$sample" --chart heatmap --where case=fill -o none

# Swept values serve as columns, but never replace one.
printf '%s\n' case,params,gbps 'a,n=1 T=int gbps=9,10' 'a,n=4 T=int,30' 'a,n=4 T=char,20' >swept.csv
PATH=/nowhere succeed plot swept.csv -x n -y gbps --where T=int
expect_column swept-chart.csv x "1|4"
expect_column swept-chart.csv y "10|30"
expect_failure 2 "the columns are case, params, gbps, n, T" "$memwall" plot swept.csv -x m -y gbps
printf '%s\n' case,params,gbps 'a,T=unsigned int n=1,10' 'a,T=unsigned char n=4,20' >spaced.csv
PATH=/nowhere succeed plot spaced.csv -x n -y gbps --where 'T=unsigned char'
expect_column spaced-chart.csv y 20

command -v gnuplot >/dev/null || exit 77

succeed plot "$sample" -o all
charts=(scatter errors {sweep,waterfall,traffic,working-set}-fill {sweep,waterfall,traffic}-strided
    heatmap-strided-{predicted,recorded} worst-{fill,fill-2,strided})
for chart in "${charts[@]}"; do
    for ending in gp csv pdf png; do
        [ -s "all/charts/$chart.$ending" ] || fail "no $chart.$ending among: $(ls all/charts)"
    done
done
[ "$(grep -c '<img .*src="data:image/png;base64,iVBOR' all/report.html)" = ${#charts[@]} ] || fail "the report lacks charts"
! grep -qE '(src|href)="[^#d]' all/report.html || fail "the report needs another file"
expect_text all/charts/sweep-fill.gp "with yerrorbars"
expect_text all/charts/working-set-fill.gp '"L1 220 KiB"'
# 16 KiB in 6 us, and in the 5.5 to 6.5 us of its interval.
grep -q '^2,16384,2.7306.*,2.5206.*,2.9789.*,recorded' all/charts/sweep-fill.csv || fail "$(cat all/charts/sweep-fill.csv)"

# gnuplot says nothing when a picture does not fit on the disk.
for format in pdf png svg; do
    mkdir -p full && ln -s /dev/full "full/scatter.$format"
    expect_failure 1 "scatter.$format: gnuplot did not write all" "$memwall" plot "$sample" --chart scatter -f $format -o full
done

# A script and its data are enough.
mkdir alone
cp all/charts/scatter.{gp,csv} alone
(cd alone && gnuplot scatter.gp)
cmp all/charts/scatter.png alone/scatter.png

succeed plot any.csv -x size_bytes -y gbps --series who --log x --format terminal
expect_text stdout "4 KiB"

# The name is the case, a parameter's value, the profile and a series, as well as the folder.
quoted=\"${awkward//\"/\"\"}\"
{
    echo "case,params,profile,predicted_seconds,observed_seconds"
    echo "$quoted,\"T=${quoted:1},$quoted,1,2"
    echo "$quoted,T=[b]^~#{|},$quoted,3,2"
} >"$awkward.csv"
succeed plot "$awkward.csv" --chart sweep --title "'$awkward" --columns 2 --format pdf,svg,latex,terminal --tables latex -o "$awkward"
expect_text stdout "'$awkward"
expect_text "$awkward"/sweep-*.svg "&lt;i>%j&amp;@x\\"
succeed plot "$awkward.csv" -o page --format svg
expect_text page/report.html "&#60;i&#62;"
! grep -q "<i>" page/report.html || fail "a name became markup"

# text_of PDF: what a reader sees, without the spaces.
text_of() {
    pdftotext "$1" - | tr -d ' \n'
}

# expect_clear_text PDF: no word touches another, or runs off the page.
expect_clear_text() {
    pdftotext -bbox "$1" - | awk -F'"' -v file="$1" '
        /<page / { width = $2; height = $4 }
        /<word / { n++; x0[n] = $2; y0[n] = $4; x1[n] = $6; y1[n] = $8; word[n] = $9 }
        END {
            for (a = 1; a <= n; a++) {
                if (x0[a] < 0 || y0[a] < 0 || x1[a] > width + 0 || y1[a] > height + 0) bad = bad " outside " word[a]
                for (b = 1; b < a; b++)
                    if (x0[a] + 1 < x1[b] && x0[b] + 1 < x1[a] && y0[a] + 1 < y1[b] && y0[b] + 1 < y1[a]) bad = bad " " word[a] word[b]
            }
            if (bad || !n) { print file ":" bad; exit 1 }
        }' >&2 || fail "text collides"
}

if command -v pdftotext >/dev/null; then
    stem=$(basename "$awkward"/sweep-*.svg .svg)
    [[ $(text_of "$awkward/$stem.pdf") == *"'${awkward// /}"* ]] || fail "the PDF shows $(text_of "$awkward/$stem.pdf")"
    succeed plot "$awkward.csv" --chart all --format pdf -o narrow
    for pdf in all/charts/*.pdf narrow/*.pdf; do expect_clear_text "$pdf"; done

    if command -v pdflatex >/dev/null; then
        printf '%s\n' '\documentclass{article}\usepackage{graphicx,color}\begin{document}' \
            "\\input{$stem-latex}" '' '\input{points}' '' "\\input{pivot-${stem#sweep-}}" '' '\input{summary}\end{document}' >"$awkward/paper.tex"
        (cd "$awkward" && TEXMFVAR=$scratch/fonts pdflatex -halt-on-error -no-shell-escape paper.tex &>../log) ||
            fail "$(tail -n 20 log)"
        [[ $(text_of "$awkward/paper.pdf") == *"\$(touchran)<i>%j&@x\\"* ]] || fail "LaTeX shows $(text_of "$awkward/paper.pdf")"
    fi
fi
[ -z "$(find . -name ran)" ] || fail "a name was run as a command"
