#include "explain/advice/source.h"

#include "base/alloc.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *mw_source_of(const mw_launch *launch)
{
    return launch && !mw_ends_with(launch->kernel_path, ".ptx") ? launch->source : NULL;
}

bool mw_match(const char *text, const char *pattern, regmatch_t *parts, size_t count)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0)
        return false;
    const bool matches = regexec(&compiled, text, count, parts, 0) == 0;
    regfree(&compiled);
    return matches;
}

mw_snippet mw_snippet_of(const char *text, regmatch_t part)
{
    mw_snippet snippet = {""};
    if (part.rm_so >= 0)
        snprintf(snippet.text, sizeof snippet.text, "%.*s", (int)(part.rm_eo - part.rm_so),
                 text + part.rm_so);
    return snippet;
}

static mw_snippet snippet_from(const char *text)
{
    return mw_snippet_of(text, (regmatch_t){0, (regoff_t)strlen(text)});
}

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool is_word(const char *text)
{
    while (is_word_letter(*text) && text[1])
        text++;
    return is_word_letter(*text);
}

static bool names_a_site(const mw_workload *workload, const char *name)
{
    for (size_t k = 0; k < workload->site_count; k++)
        if (strcmp(workload->sites[k].name, name) == 0)
            return true;
    return false;
}

mw_snippet mw_array_name(const mw_workload *workload, const mw_site *site, const char *otherwise)
{
    if (is_word(site->name))
        return snippet_from(site->name);
    regmatch_t parts[2];
    for (const char *at = site->text; mw_match(at, "(" MW_IDENTIFIER ")\\[", parts, 2);
         at += parts[0].rm_eo) {
        const mw_snippet name = mw_snippet_of(at, parts[1]);
        if (!names_a_site(workload, name.text))
            return name;
    }
    return snippet_from(otherwise);
}

mw_snippet mw_index_text(const mw_site *site, const char *name)
{
    char pattern[160];
    regmatch_t parts[2];
    snprintf(pattern, sizeof pattern, "(^|[^A-Za-z0-9_.])%s\\[", name);
    const char *start =
        is_word(name) && mw_match(site->text, pattern, parts, 2) ? site->text + parts[0].rm_eo : "";
    regoff_t length = 0;
    for (int depth = 1; start[length] && length < 48; length++) {
        depth += (start[length] == '[') - (start[length] == ']');
        if (depth == 0)
            return mw_snippet_of(start, (regmatch_t){0, length});
    }
    return snippet_from("i");
}

mw_snippet mw_declared_type(const mw_launch *launch, const char *name)
{
#define SPACE "[ \t\r\n]"
#define TYPE "((unsigned |signed )?(long )?" MW_IDENTIFIER ")"
    const char *source = mw_source_of(launch);
    char pattern[512];
    regmatch_t parts[4];
    snprintf(pattern, sizeof pattern,
             "[(,]" SPACE "*(" MW_IDENTIFIER SPACE "+)*" TYPE SPACE "*\\*" SPACE "*(" MW_IDENTIFIER SPACE
             "+)*%s" SPACE "*[,)]",
             name);
    bool is_declared = source && is_word(name) && mw_match(source, pattern, parts, 3);
    if (source && is_word(name) && !is_declared) {
        snprintf(pattern, sizeof pattern, "[;{\n]" SPACE "*(" MW_IDENTIFIER " +)*" TYPE " +%s\\[", name);
        is_declared = mw_match(source, pattern, parts, 3);
    }
    if (!is_declared)
        return snippet_from("T");
    const mw_snippet type = mw_snippet_of(source, parts[2]);
    if (strcmp(type.text, "const") == 0 || strcmp(type.text, "return") == 0)
        return snippet_from("T");
    const bool is_unsigned = mw_snippet_of(source, parts[1]).text[0] == 'u';
    return is_unsigned ? mw_snippet_of(source, (regmatch_t){parts[1].rm_so, parts[2].rm_eo}) : type;
}

char *mw_without_comments(const char *text, mw_error *error)
{
    char *plain = mw_format(error, "%s", text);
    for (char *at = plain; at && *at;) {
        const char *close = mw_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        const size_t comment = close                      ? (size_t)(close + 2 - at)
                               : mw_starts_with(at, "//") ? strcspn(at, "\r\n")
                                                          : 0;
        for (size_t k = 0; k < comment; k++)
            at[k] = at[k] == '\n' ? '\n' : ' ';
        at += *at == '"' ? 1 + strcspn(at + 1, "\"\n") : 0;
        at += comment ? comment : *at != '\0';
    }
    return plain;
}

char *mw_replace_words(const char *text, const char *const (*pairs)[2], size_t count, mw_error *error)
{
    size_t longest = 1;
    for (size_t k = 0; k < count; k++)
        longest = strlen(pairs[k][1]) > longest ? strlen(pairs[k][1]) : longest;
    char *result = mw_alloc(strlen(text) + 1, longest, error), *end = result;
    for (const char *at = text; result && *at;) {
        size_t k = at > text && is_word_letter(at[-1]) ? count : 0;
        while (k < count && !(mw_starts_with(at, pairs[k][0]) && !is_word_letter(at[strlen(pairs[k][0])])))
            k++;
        if (k < count) {
            end = stpcpy(end, pairs[k][1]);
            at += strlen(pairs[k][0]);
        } else {
            *end++ = *at++;
        }
    }
    return result;
}
