#include "explain/explain.h"

#include "base/files.h"
#include "explain/code.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_FIXES = 3, SCREEN_COLUMNS = 100 };

void mw_print_wrapped(int first_indent, int indent, const char *text, FILE *out)
{
    for (int margin = first_indent; *text; margin = indent) {
        const int room = SCREEN_COLUMNS - margin;
        int length = (int)strlen(text);
        if (length > room)
            for (length = room; length > 1 && text[length] != ' ';)
                length--;
        fprintf(out, "%*s%.*s\n", margin, "", length, text);
        text += length + (text[length] == ' ');
    }
}

void mw_print_example(const mw_fix *fix, FILE *out)
{
    for (const char *line = fix->example; *line;) {
        const size_t length = strcspn(line, "\n");
        fprintf(out, "       | %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_fix(const mw_workload *workload, const mw_fix *fix, size_t rank, double gain, FILE *out)
{
    const mw_sentence issue = mw_reword(mw_dialect_of(workload), mw_issue_name(fix->issue));
    const char *name = issue.text;
    char text[512], outcome[48] = "no gain alone", place[96] = "";
    if (gain >= MW_WORTHWHILE_GAIN)
        snprintf(outcome, sizeof outcome, "%.*f times faster", mw_gain_decimals(gain), gain);
    snprintf(text, sizeof text, "%zu. %s: %s.", rank, fix->remedy, outcome);
    mw_print_wrapped(2, 5, text, out);
    if (fix->line && mw_spans_files(workload))
        snprintf(place, sizeof place, ", %.64s:%d", mw_file_name_of(fix->file), fix->line);
    else if (fix->line)
        snprintf(place, sizeof place, ", line %d", fix->line);
    snprintf(text, sizeof text, "%c%.39s%s: %s.", toupper((unsigned char)*name), name + 1, place,
             fix->evidence);
    mw_print_wrapped(5, 5, text, out);
    mw_print_example(fix, out);
}

static bool is_limited_by(const mw_prediction *prediction, const char *start)
{
    return strncmp(prediction->limiter, start, strlen(start)) == 0;
}

static mw_sentence idle_note(const mw_workload *workload, const mw_advice *advice)
{
    mw_sentence note;
    mw_phrase(note.text, sizeof note.text, workload->is_cuda,
              "Check the launch's size against the kernel's bounds: %s.",
              mw_describe_turnout(&advice->turnout, workload->is_cuda).text);
    return note;
}

/* More work, or fewer groups, would be the wrong advice for a launch that leaves its work-items idle. */
static bool is_idle_launch(const mw_advice *advice, const mw_prediction *p)
{
    return mw_is_mostly_idle(&advice->turnout) &&
           (is_limited_by(p, "launch") || is_limited_by(p, "dispatch"));
}

mw_sentence mw_verdict(const mw_workload *workload, const mw_advice *advice, const mw_prediction *p)
{
    mw_sentence why;
#define SAY(...) mw_phrase(why.text, sizeof why.text, dialect, __VA_ARGS__)
    const mw_dialect dialect = mw_dialect_of(workload);
    const mw_sentence limiter = mw_reword(dialect, p->limiter);
    if (is_idle_launch(advice, p))
        why = idle_note(workload, advice);
    else if (mw_has_uncounted_spills(workload))
        SAY("No fix was found, but the kernel spills registers, and their cost is not known.");
    else if (is_limited_by(p, "launch"))
        SAY("Nothing in the accesses: the kernel is too short. Give each launch more work.");
    else if (strstr(p->limiter, "tail"))
        SAY("No usual fix helps. The launch waits for its longest work-groups: share their work among more.");
    else if (advice->waste.share >= MW_LITTLE_WASTE)
        SAY("No usual fix helps, but there is waste. %s", advice->waste.what);
    else if (is_limited_by(p, "dispatch"))
        SAY("Nothing in the accesses: launch fewer work-groups, and give each more work.");
    else if (is_limited_by(p, "instruction") && mw_limiter_is_busy_hardware(p))
        SAY("Nothing in the accesses: only fewer instructions would help.");
    else if (is_limited_by(p, "latency"))
        SAY("No usual fix helps. The kernel waits for its loads: it needs more of them in flight at once."
            "{| Try #pragma unroll.| Try larger blocks, or a higher num_stages or num_warps.}");
    else if (!mw_is_at_hardware_limit(p))
        SAY("No usual fix helps. The time is shared between %s, other resources and waiting.", limiter.text);
    else if (is_limited_by(p, "DRAM bandwidth"))
        SAY("Nothing: the kernel is already at the hardware's limit. Only moving fewer bytes would help.");
    else
        SAY("Nothing: little is wasted, and the kernel's own accesses are at the hardware's limit (%s).",
            limiter.text);
#undef SAY
    return why;
}

/* The fixes that were not worth their lines. */
static void print_others(const mw_advice *advice, const bool *is_shown, double seconds, mw_dialect dialect,
                         FILE *out)
{
    char text[48 * (MW_MOST_FIXES + 1)] = "";
    for (size_t k = 0, used = 0; k < advice->count; k++, used = strlen(text)) {
        const double gain = seconds / advice->fixes[k].seconds;
        char outcome[16] = "no gain";
        if (gain >= MW_WORTHWHILE_GAIN)
            snprintf(outcome, sizeof outcome, "%.*f times", mw_gain_decimals(gain), gain);
        bool is_named = is_shown[k];
        for (size_t other = 0; other < advice->count; other++)
            is_named |=
                advice->fixes[other].issue == advice->fixes[k].issue && (other < k || is_shown[other]);
        if (!is_named)
            snprintf(text + used, sizeof text - used, "%s%.39s (%s)", used ? ", " : "Also tried mending: ",
                     mw_reword(dialect, mw_issue_name(advice->fixes[k].issue)).text, outcome);
    }
    if (*text)
        snprintf(text + strlen(text), sizeof text - strlen(text), ".");
    mw_print_wrapped(2, 2, text, out);
}

static void print_scattered(const mw_advice *advice, FILE *out)
{
    char text[320];
    snprintf(
        text, sizeof text,
        "Scattered accesses to %s take %.0f%% of the time. Indices that lie closer together, or a smaller "
        "table, would lower it.",
        advice->scattered_names, fmin(100 * advice->scattered_share, 100));
    mw_print_wrapped(2, 2, text, out);
}

void mw_explain_fixes(const mw_workload *workload, const mw_advice *advice, const mw_prediction *prediction,
                      FILE *out)
{
    fputs("What to change (gains are predicted, by running the model on the changed kernel)\n", out);
    const double seconds = prediction->seconds;
    const bool combine_well = advice->together_seconds > 0;
    size_t shown = 0;
    bool is_shown[MW_MOST_FIXES] = {0};
    for (size_t k = 0; k < advice->count && shown < MOST_FIXES; k++) {
        const double gain = seconds / advice->fixes[k].seconds;
        /* One issue can hide another. */
        is_shown[k] = !advice->fixes[k].is_outdone && (gain >= MW_WORTHWHILE_GAIN || combine_well);
        if (is_shown[k])
            print_fix(workload, &advice->fixes[k], ++shown, gain, out);
    }
    if (!shown)
        mw_print_wrapped(2, 2, mw_verdict(workload, advice, prediction).text, out);
    if (mw_is_mostly_idle(&advice->turnout) && (shown || !is_idle_launch(advice, prediction)))
        mw_print_wrapped(2, 2, idle_note(workload, advice).text, out);
    print_others(advice, is_shown, seconds, mw_dialect_of(workload), out);
    if (combine_well) {
        const double gain = seconds / advice->together_seconds;
        fprintf(out, "  Together: %.*f times faster.\n", mw_gain_decimals(gain), gain);
    }
    if (advice->scattered_share >= 0.5)
        print_scattered(advice, out);
}

void mw_tabulate_fixes(const mw_workload *workload, const mw_advice *advice, const mw_prediction *prediction,
                       const char *case_name, const char *label, const char *profile_name, mw_table *table)
{
    for (const mw_fix *fix = advice->fixes; fix < advice->fixes + advice->count; fix++) {
        mw_table_add_row(table);
        mw_table_set_text(table, "case", case_name);
        mw_table_set_text(table, "params", label);
        mw_table_set_text(table, "profile", profile_name);
        mw_table_set_text(table, "fault", mw_issue_name(fix->issue));
        mw_table_set_number(table, "line", fix->line ? (double)fix->line : NAN);
        mw_table_set_number(table, "gain", prediction->seconds / fix->seconds);
        mw_table_set_number(table, "seconds", prediction->seconds);
        mw_table_set_number(table, "fixed_seconds", fix->seconds);
        mw_table_set_text(table, "fixed_limiter", fix->limiter);
        mw_table_set_text(table, "fix", fix->remedy);
        mw_table_set_text(table, "evidence", fix->evidence);
        mw_tabulate_code(workload, table);
        mw_table_set_text(table, "file", fix->line ? fix->file : "");
        mw_tabulate_interval_and_stalls(prediction, table);
        mw_table_set_text(table, "example", fix->example);
        mw_table_set_text(table, "outdone", fix->is_outdone ? "yes" : "no");
    }
}
