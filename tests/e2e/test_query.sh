#!/usr/bin/env bash
# `query`, on times whose statistics are worked out on paper.
source tests/e2e/lib.sh
cd "$scratch"

# The errors are +10%, -20%, +50% and none.
printf '%s\n' case,params,predicted,observed 'a,T=float n=1,11,10' 'a,T=float n=2,16,20' 'b,T=int n=1,45,30' 'b,,5,' >times.csv

# gives TEXT ARGUMENT...: with "|" for a tab, and ";" for a line's end.
gives() {
    local found
    found=$("$memwall" query "${@:2}" | tr '\t\n' '|;')
    [ "$found" = "$1" ] || fail "'$found', not '$1', from: ${*:2}"
}

gives 'a|0.15|0.2|-0.05|1;b|0.5|0.5|0.5|0;' --bare 'select "case", round(mean_error(predicted, observed), 9),
    round(worst_error(predicted, observed), 9), round(bias(predicted, observed), 9), share_within_20(predicted, observed)
    from times group by 1' times.csv
# A prediction of zero is a bad one, and counts. A missing one, or an observation of zero, does not.
gives '0.5|-0.5|0.5;' --bare 'with t(p, o) as (values (0, 2), (2, 2), (null, 2), (1, 0))
    select mean_error(p, o), bias(p, o), share_within_20(p, o) from t' times.csv
gives '13.5|20|1|0.5;' --bare 'select median(predicted), median(observed), round(rank_correlation(predicted, observed), 9),
    max(relative_error(predicted, observed)) from t' t=times.csv
gives 'T,1,2;float,11,16;int,45,;' "select param(params, 'T') as T, param(params, 'n'), predicted from times where observed" \
    times.csv --pivot --format csv
gives '8|2;' --bare "select count(*), sum(params = '') from t" t=times.csv t=times.csv

# As a spreadsheet saves it, and with text that stays text.
printf 'name;value\r\n4k;1,5\r\n=sum(A1);1.234,5\r\n' >sheet.csv
gives "name,value;4k,1.5;'=sum(A1),1234.5;" 'select * from stdin' - --format csv <sheet.csv

printf 'a,b\n1,2\n"1,234",3\n' >unclear.csv
expect_failure 1 "unclear.csv:3: column 'a': '1,234' could be" "$memwall" query 'select 1' unclear.csv
expect_failure 1 "no number" "$memwall" query 'select median("case") from times' times.csv
expect_failure 1 "has two values under 'x'" "$memwall" query "select \"case\", 'x', predicted from times" times.csv --pivot
expect_failure 2 "no such column: secnds" "$memwall" query 'select "secnds" from times' times.csv
expect_failure 2 "one 'select'" "$memwall" query "attach 'made.db' as other"
expect_failure 2 "one 'select'" "$memwall" query "select 1; select 2"
[ ! -e made.db ] || fail "a query made a file"
