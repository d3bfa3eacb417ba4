/* Each failure and caution once, with the profiles and the points that it concerns. */
#include "plots/report/sections.h"

#include "base/alloc.h"
#include "base/text.h"
#include "plots/charts/sweep_space.h"

#include <stdlib.h>
#include <string.h>

#define JOINT "; "

typedef struct {
    const char *name;
    size_t offset; /* of its text in mw_result */
    bool is_list;  /* of several remarks, with JOINT between */
} remark_kind;

static const char *text_of(const mw_result *row, const remark_kind *kind)
{
    return *(const char *const *)(const void *)((const char *)row + kind->offset);
}

/* The length of the list's first remark. What to try belongs to the remark before it. */
static size_t remark_length(const char *list, const remark_kind *kind)
{
    const char *end = list;
    while (kind->is_list && (end = strstr(end, JOINT)) && mw_starts_with(end + strlen(JOINT), "try "))
        end++;
    return kind->is_list && end ? (size_t)(end - list) : strlen(list);
}

static const char *after_remark(const char *list, size_t length)
{
    return list + length + (list[length] ? strlen(JOINT) : 0);
}

static bool says(const mw_result *row, const remark_kind *kind, const char *remark)
{
    for (const char *at = text_of(row, kind); *at;) {
        const size_t length = remark_length(at, kind);
        if (length == strlen(remark) && strncmp(at, remark, length) == 0)
            return true;
        at = after_remark(at, length);
    }
    return false;
}

static bool collect(mw_result_list all, const remark_kind *kind, mw_names *remarks, mw_error *error)
{
    bool ok = true;
    for (const mw_result *row = all.rows; row < all.rows + all.count; row++) {
        for (const char *at = text_of(row, kind); ok && *at;) {
            const size_t length = remark_length(at, kind);
            char *remark = mw_format(error, "%.*s", (int)length, at);
            ok = remark && mw_names_add(remarks, remark, NULL, error);
            free(remark);
            at = after_remark(at, length);
        }
    }
    return ok;
}

static void write_remark(FILE *out, const mw_results *results, const remark_kind *kind, const char *remark)
{
    const mw_result *first = NULL, *end = results->all.rows + results->all.count;
    size_t count = 0, of_those_profiles = 0;
    for (const mw_result *row = results->all.rows; row < end; row++)
        if (says(row, kind, remark))
            first = count++ ? first : row;
    if (!first)
        return;
    mw_label profiles = {""};
    for (size_t k = 0; k < results->cards.profiles.count; k++) {
        const char *profile = results->cards.profiles.names[k];
        size_t its_rows = 0;
        bool is_concerned = false;
        for (const mw_result *row = results->all.rows; row < end; row++) {
            const bool is_its = strcmp(row->profile, profile) == 0;
            its_rows += is_its;
            is_concerned |= is_its && says(row, kind, remark);
        }
        of_those_profiles += is_concerned ? its_rows : 0;
        if (is_concerned)
            profiles = mw_label_of("%s%s%s", profiles.text, *profiles.text ? ", " : "", profile);
    }
    const mw_label points = count == 1 ? mw_point_name(first)
                            : count == of_those_profiles
                                ? mw_label_of("all %zu points", count)
                                : mw_label_of("%s and %zu more", mw_point_name(first).text, count - 1);
    fputs("<li>", out);
    mw_html_element(out, "b", "",
                    mw_label_of("%s%s%s:", kind->name, *profiles.text ? " on " : "", profiles.text).text);
    fputc(' ', out);
    mw_html_text(out, remark);
    fputc(' ', out);
    mw_html_element(out, "span", "class=\"note\"", mw_label_of("(%s)", points.text).text);
    fputs("</li>\n", out);
}

bool mw_html_cautions(FILE *out, const mw_results *results, mw_error *error)
{
    static const remark_kind kinds[] = {{"Failed", offsetof(mw_result, failure), false},
                                        {"Not modelled", offsetof(mw_result, reason), false},
                                        {"Caution", offsetof(mw_result, warning), true}};
    size_t listed = 0;
    bool ok = true;
    for (const remark_kind *kind = kinds; ok && kind < kinds + MW_COUNT(kinds); kind++) {
        mw_names remarks = {0};
        ok = collect(results->all, kind, &remarks, error);
        for (size_t k = 0; ok && k < remarks.count; k++) {
            fputs(listed ? "" : "<h2 id=\"cautions\">Failures and cautions</h2>\n<ul class=\"cautions\">\n",
                  out);
            if (++listed <= MW_MOST_LISTED_ROWS)
                write_remark(out, results, kind, remarks.names[k]);
        }
        mw_names_free(&remarks);
    }
    fputs(listed ? "</ul>\n" : "", out);
    if (listed > MW_MOST_LISTED_ROWS)
        fprintf(out, "<p class=\"note\">%zu more are in " MW_RESULTS_FILE ".</p>\n",
                listed - MW_MOST_LISTED_ROWS);
    return ok;
}
