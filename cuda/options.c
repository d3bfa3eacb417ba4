#include "cuda/options.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/shell.h"
#include "base/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef enum { PASSED, IGNORED, ARCHITECTURE, REGISTERS } treatment;

typedef struct {
    const char *names; /* patterns, after one dash or two */
    treatment how;
    const char *values; /* patterns; NULL if it takes none */
} option_kind;

/* Those that are ignored concern the host's code, linking or messages, and come along when a command is
 * pasted. */
static const option_kind kinds[] = {
    {"use_fast_math|restrict|extra-device-vectorization|expt-relaxed-constexpr|extended-lambda|"
     "expt-extended-lambda",
     PASSED, NULL},
    {"ftz|prec-div|prec-sqrt|fmad", PASSED, "true|false"},
    {"std", PASSED, "c++[0-9][0-9]"},
    {"maxrregcount", REGISTERS, "[1-9][0-9]|1[0-9][0-9]|2[0-4][0-9]|25[0-5]"},
    {"arch|gpu-architecture|gencode|generate-code|code|gpu-code", ARCHITECTURE, "*"},
    {"Xptxas|ptxas-options", IGNORED, "-v|--verbose|-O3|-warn-spills|-warn-lmem-usage|-v,-O3|-O3,-v"},
    {"Xcompiler|compiler-options|Xlinker|diag-suppress|Xcudafe|rdc|relocatable-device-code|default-stream|"
     "ccbin|threads|t",
     IGNORED, "*"},
    {"O[0-3]|g|w|W*|l*|L*|m64|c|ptx|generate-line-info|res-usage|resource-usage", IGNORED, NULL},
};

static bool is_one_of(const char *patterns, const char *text)
{
    char group[256];
    snprintf(group, sizeof group, "@(%s)", patterns);
    return fnmatch(group, text, FNM_EXTMATCH) == 0;
}

static bool add_folder(mw_cuda_options *options, const char *own_folder, const char *name, mw_error *error)
{
    char beside[PATH_MAX], whole[PATH_MAX];
    const bool is_beside =
        own_folder && *name != '/' && snprintf(beside, sizeof beside, "%s/%s", own_folder, name) < PATH_MAX;
    return (!is_beside || !realpath(beside, whole) || mw_names_add(&options->folders, whole, NULL, error)) &&
           (!realpath(name, whole) || mw_names_add(&options->folders, whole, NULL, error));
}

static void put_macro(FILE *out, char letter, const char *text)
{
    const int length = (int)strcspn(text, "=");
    if (letter == 'U')
        fprintf(out, "#undef %s\n", text);
    else
        fprintf(out, "#define %.*s %s\n", length, text, text[length] ? text + length + 1 : "1");
}

static bool read_flag(mw_cuda_options *options, char *word, char **rest, mw_error *error)
{
    char *after_equals = word;
    strsep(&after_equals, "=");
    const char *name = word + strspn(word, "-"), *value = after_equals;
    const option_kind *kind = kinds;
    while (kind < kinds + MW_COUNT(kinds) && !is_one_of(kind->names, name))
        kind++;
    if (name == word || kind == kinds + MW_COUNT(kinds))
        return mw_fail(
            error,
            "memwall does not pass \"%s\" to the compiler. It takes -D, -U, -I, -std, -use_fast_math, "
            "-maxrregcount and the others in docs/cuda.md",
            word);
    if (!value && !(value = kind->values ? mw_next_word(rest) : ""))
        return mw_fail(error, "the option %s needs a value", word);
    if (kind->values ? !is_one_of(kind->values, value) : kind->how == PASSED && *value)
        return mw_fail(error, "memwall does not pass \"%s=%s\" to the compiler", word, value);
    if (kind->how == REGISTERS)
        options->max_registers = (unsigned)strtoul(value, NULL, 10);
    if (kind->how == ARCHITECTURE && is_one_of("*_+([0-9])a", value))
        options->specific_arch = (unsigned)strtoul(strrchr(value, '_') + 1, NULL, 10);
    char flag[64];
    snprintf(flag, sizeof flag, "--%s%s%s", name, *value ? "=" : "", value);
    return kind->how != PASSED || mw_names_add(&options->flags, flag, NULL, error);
}

static bool read_words(char *rest, const char *own_folder, mw_cuda_options *options, FILE *macros,
                       mw_error *error)
{
    for (char *word; (word = mw_next_word(&rest));) {
        if (!is_one_of("-[DUI]*", word)) {
            if (!read_flag(options, word, &rest, error))
                return false;
            continue;
        }
        const char *value = word[2] ? word + 2 : mw_next_word(&rest);
        if (!value)
            return mw_fail(error, "the option %s needs a value", word);
        if (word[1] != 'I')
            put_macro(macros, word[1], value);
        else if (!add_folder(options, own_folder, value, error))
            return false;
    }
    return true;
}

bool mw_cuda_options_read(const char *text, const char *own_folder, mw_cuda_options *options, mw_error *error)
{
    *options = (mw_cuda_options){0};
    mw_document macros;
    char *words = mw_format(error, "%s", text);
    if (words && mw_document_open(&macros, error))
        options->macros =
            mw_document_finish(&macros, read_words(words, own_folder, options, macros.out, error), error);
    free(words);
    return options->macros;
}

void mw_cuda_options_free(mw_cuda_options *options)
{
    free(options->macros);
    mw_names_free(&options->folders);
    mw_names_free(&options->flags);
}
