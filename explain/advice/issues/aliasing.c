/* Pointers that the compiler must take to overlap. The fix is made in the source, and compiled. */
#include "explain/advice/issues/culprits.h"

#include "explain/advice/probe.h"
#include "explain/advice/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Restrict would be a lie if two arguments are one buffer, or if work-items read what others write. */
static bool may_restrict(const mw_advice_request *kernel)
{
    const mw_launch *launch = kernel->launch;
    const mw_workload *w = kernel->workload;
    for (const mw_arg *a = launch->args; a < launch->args + launch->arg_count; a++)
        for (const mw_arg *b = launch->args; a->kind == MW_ARG_BUFFER && b < a; b++)
            if (b->kind == MW_ARG_BUFFER && mw_owner_of(a) == mw_owner_of(b))
                return false;
    bool stores = false;
    for (size_t k = 0; k < w->site_count; k++) {
        const mw_site *site = &w->sites[k];
        if (site->space != MW_GLOBAL)
            continue;
        if (site->bypasses_l1 || site->buffer < 0 ||
            (w->has_barriers && site->access == MW_LOAD && mw_array_has(kernel, k, MW_STORE)))
            return false;
        stores |= site->access != MW_LOAD;
    }
    return stores && !w->steers_itself;
}

/* The parameters of the launch's kernel, between their brackets. */
static bool find_parameters(const mw_launch *launch, regmatch_t *list)
{
    char pattern[256];
    regmatch_t parts[3];
    const char *entry = launch->entry ? launch->entry : "", *bare = entry;
    for (const char *at = entry; *at && *at != '<'; at++)
        bare = *at == ':' ? at + 1 : bare;
    const int length = (int)strspn(bare, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    snprintf(pattern, sizeof pattern,
             "(kernel|__global__)[^;{}]*[ \t\n]%.*s[ \t\r\n]*\\(([^(){};]*)\\)[ \t\r\n]*\\{",
             length ? (length < 120 ? length : 120) : (int)strlen(MW_IDENTIFIER),
             length ? bare : MW_IDENTIFIER);
    const bool is_found = mw_match(launch->source, pattern, parts, 3);
    *list = parts[2];
    return is_found;
}

/* Writes the list with the qualifier before each pointer's name, and its pointers alone to `shown`. */
static void qualify(const char *at, const char *end, const char *qualifier, FILE *list, FILE *shown)
{
    for (const char *comma; at < end; at = comma + 1) {
        comma = at + strcspn(at, ",)");
        const mw_snippet own =
            mw_snippet_of(at, (regmatch_t){(regoff_t)strspn(at, " \t\r\n"), (regoff_t)(comma - at)});
        regmatch_t name;
        if (!strchr(own.text, '*') || strstr(own.text, "restrict") || strstr(own.text, "local ") ||
            !mw_match(own.text, MW_IDENTIFIER "[ \t\r\n]*$", &name, 1)) {
            fprintf(list, "%.*s", (int)(comma + 1 - at), at);
            continue;
        }
        fprintf(list, "%.*s%.*s%s %s%c", (int)strspn(at, " \t\r\n"), at, name.rm_so, own.text, qualifier,
                own.text + name.rm_so, *comma);
        fprintf(shown, "%s%.*s%s %s,", ftell(shown) ? "\n" : "", name.rm_so, own.text, qualifier,
                own.text + name.rm_so);
    }
}

bool mw_find_aliasing(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    const char *text = mw_source_of(kernel->launch),
               *qualifier = kernel->workload->is_cuda ? "__restrict__" : "restrict";
    regmatch_t list;
    if (!text || mw_is_saturated(kernel) || !may_restrict(kernel) || !find_parameters(kernel->launch, &list))
        return false;
    char *source = NULL, pointers[512] = "";
    size_t length;
    FILE *out = open_memstream(&source, &length), *shown = fmemopen(pointers, sizeof pointers - 1, "w");
    if (out && shown) {
        fprintf(out, "%.*s", list.rm_so, text);
        qualify(text + list.rm_so, text + list.rm_eo, qualifier, out, shown);
        fputs(text + list.rm_eo + (list.rm_eo > list.rm_so), out);
    }
    const bool is_written = (!shown || fclose(shown) == 0) & (out && fclose(out) == 0);
    const mw_launch *restricted = mw_vary_launch(kernel, change, source);
    if (!is_written || !*pointers || !mw_runs_differently(kernel, restricted))
        return false;
    const size_t site = mw_costliest_site(kernel);
    fix->file = kernel->workload->sites[site].file;
    fix->line = kernel->workload->sites[site].line;
    mw_say(kernel, fix->evidence,
           "a store might change what is read next, so the compiler may neither keep values in "
           "registers nor start loads early");
    mw_say(kernel, fix->remedy, "If the arrays never overlap, declare their pointers %s", qualifier);
    mw_show(kernel, site, fix, "%s", pointers);
    return true;
}
