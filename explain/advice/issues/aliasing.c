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
static bool find_parameters(const mw_launch *launch, const char *text, regmatch_t *list)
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
    const bool is_found = mw_match(text, pattern, parts, 3);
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
        fprintf(shown, "%s%.*s%s %.*s,", ftell(shown) ? "\n" : "", name.rm_so, own.text, qualifier,
                (int)strcspn(own.text + name.rm_so, " \t\r\n"), own.text + name.rm_so);
    }
}

/* Returns the source with its kernel's pointers qualified, and lists them; or NULL. */
static char *restricted_source(const mw_launch *launch, const char *qualifier, char *pointers, size_t room)
{
    mw_error error;
    regmatch_t list;
    char *text = mw_without_comments(launch->source, &error), *source = NULL;
    size_t length;
    FILE *out = text && find_parameters(launch, text, &list) ? open_memstream(&source, &length) : NULL,
         *shown = out ? fmemopen(pointers, room - 1, "w") : NULL;
    if (shown) {
        fprintf(out, "%.*s", list.rm_so, text);
        qualify(text + list.rm_so, text + list.rm_eo, qualifier, out, shown);
        fputs(text + list.rm_eo + (list.rm_eo > list.rm_so), out);
        fclose(shown);
    }
    if (out)
        fclose(out);
    free(text);
    return source;
}

bool mw_find_aliasing(const mw_advice_request *kernel, mw_change *change, mw_fix *fix)
{
    if (!mw_source_of(kernel->launch) || mw_is_saturated(kernel) || !may_restrict(kernel))
        return false;
    const char *qualifier = kernel->workload->is_cuda ? "__restrict__" : "restrict";
    char pointers[512] = "";
    const mw_launch *restricted = mw_vary_launch(
        kernel, change, restricted_source(kernel->launch, qualifier, pointers, sizeof pointers));
    if (!change->source || !*pointers || !mw_runs_differently(kernel, restricted))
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
