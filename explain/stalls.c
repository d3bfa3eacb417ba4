#include "explain/explain.h"

#include "explain/code.h"

#include <string.h>

enum { MOST_REASONS = 4 };

/* Less would be printed as 0%. */
#define LEAST_SHARE 0.005

static void add_share(mw_sentence *list, const char *reason, double share)
{
    const size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%.80s %.0f%%", used ? ", " : "", reason,
             100 * share);
}

void mw_explain_stalls(const mw_workload *workload, const mw_prediction *prediction, FILE *out)
{
    mw_sentence list = {""};
    double rest = 0;
    for (size_t k = 0; k < prediction->stall_count; k++) {
        const mw_stall *stall = &prediction->stalls[k];
        if (k < MOST_REASONS && stall->share > LEAST_SHARE)
            add_share(&list, mw_reword(mw_dialect_of(workload), stall->reason).text, stall->share);
        else
            rest += stall->share;
    }
    if (!*list.text)
        return;
    if (rest > LEAST_SHARE)
        add_share(&list, "other reasons", rest);
    fputs("Why warps stall, as a share of their time\n", out);
    mw_print_wrapped(2, 2, list.text, out);
    fputc('\n', out);
}

void mw_tabulate_interval_and_stalls(const mw_prediction *prediction, mw_table *table)
{
    char list[MW_MAX_STALLS * 96] = "";
    for (size_t k = 0, used = 0; k < prediction->stall_count; k++, used = strlen(list))
        snprintf(list + used, sizeof list - used, "%s%.80s=%.3f", k ? "; " : "", prediction->stalls[k].reason,
                 prediction->stalls[k].share);
    mw_table_set_number(table, "low_seconds", prediction->low_seconds);
    mw_table_set_number(table, "high_seconds", prediction->high_seconds);
    mw_table_set_text(table, "stalls", list);
}
