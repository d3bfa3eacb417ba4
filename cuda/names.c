#include "cuda/names.h"

#include "base/alloc.h"
#include "base/library.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED = 20 };

/* The length of what the compiler added at `at`, which nobody writes. */
static size_t noise_at(const char *text, const char *at)
{
    static const char anonymous[] = "(anonymous namespace)::";
    if (at == text && mw_starts_with(at, "void "))
        return strlen("void ");
    if (mw_starts_with(at, anonymous))
        return strlen(anonymous);
    if (mw_starts_with(at, "_INTERNAL_") && strstr(at, "::"))
        return (size_t)(strstr(at, "::") + 2 - at);
    if (mw_starts_with(at, "[abi:") && strchr(at, ']'))
        return (size_t)(strchr(at, ']') + 1 - at);
    const char *number = at;
    while (number > text && isdigit((unsigned char)number[-1]))
        number--;
    return number < at && number > text && strchr("< -", number[-1]) ? strspn(at, "ul") : 0;
}

char *mw_cuda_spelling(const char *symbol, mw_error *error)
{
    static char *(*demangle)(const char *, char *, size_t *, int *);
    static const mw_symbol functions[] = {{"__cxa_demangle", (void *)&demangle}, {0}};
    static mw_library library = {.symbols = functions};
    if (!mw_library_load_once(&library, (const char *[]){"libstdc++.so.6", NULL}, error))
        return NULL;
    char *whole = mw_starts_with(symbol, "_Z") ? demangle(symbol, NULL, NULL, NULL) : NULL;
    char *spelling = mw_format(error, "%s", whole ? whole : symbol), *end = spelling;
    for (const char *at = whole; spelling && at;) {
        const size_t noise = noise_at(whole, at);
        if (!noise && (*end++ = *at) == '\0')
            break;
        at += noise ? noise : 1;
    }
    free(whole);
    return spelling;
}

/* The length of the text without the brackets that it ends in, if it does. */
static size_t length_without(const char *text, size_t length, const char brackets[2])
{
    int depth = 0;
    for (size_t k = length; k-- > 0 && text[length - 1] == brackets[1];) {
        depth += (text[k] == brackets[1]) - (text[k] == brackets[0]);
        if (depth == 0)
            return k;
    }
    return length;
}

size_t mw_cuda_name_length(const char *spelling)
{
    return length_without(spelling, strlen(spelling), "()");
}

/* Spaces and leading namespaces apart. */
static bool ends_as(const char *text, size_t length, const char *written)
{
    for (size_t k = strlen(written); k-- > 0;) {
        while (length > 0 && text[length - 1] == ' ')
            length--;
        if (written[k] != ' ' && (length == 0 || text[--length] != written[k]))
            return false;
    }
    return length == 0 || text[length - 1] == ':';
}

bool mw_cuda_is_spelled(const char *spelling, const char *written)
{
    const size_t whole = strlen(spelling), named = mw_cuda_name_length(spelling);
    return ends_as(spelling, whole, written) || ends_as(spelling, named, written) ||
           ends_as(spelling, length_without(spelling, named, "<>"), written);
}

bool mw_cuda_is_library_kernel(const char *spelling)
{
    return mw_starts_with(spelling, "cub::") || mw_starts_with(spelling, "thrust::");
}

typedef struct {
    char **names; /* NULL for a function that is no kernel */
    size_t count;
} spellings;

static void free_spellings(spellings *all)
{
    for (size_t k = 0; all->names && k < all->count; k++)
        free(all->names[k]);
    free(all->names);
}

static bool spell_kernels(const ptx_module *module, spellings *all, mw_error *error)
{
    *all = (spellings){mw_alloc(module->function_count, sizeof(char *), error), module->function_count};
    for (size_t k = 0; all->names && k < all->count; k++)
        if (ptx_is_kernel(&module->functions[k]) &&
            !(all->names[k] = mw_cuda_spelling(module->functions[k].name, error)))
            return false;
    return all->names;
}

static int short_length(const spellings *all, size_t index)
{
    const char *name = all->names[index];
    const size_t length = mw_cuda_name_length(name);
    for (size_t k = 0; k < all->count; k++)
        if (k != index && all->names[k] && strncmp(all->names[k], name, length + 1) == 0)
            return (int)strlen(name);
    return (int)length;
}

char *mw_cuda_kernel_name(const ptx_module *module, const ptx_function *kernel, mw_error *error)
{
    spellings all;
    const size_t index = (size_t)(kernel - module->functions);
    char *name = spell_kernels(module, &all, error)
                     ? mw_format(error, "%.*s", short_length(&all, index), all.names[index])
                     : NULL;
    free_spellings(&all);
    return name;
}

/* A name with all its namespaces beats one that leaves some out. */
static int closeness(const char *spelling, const char *entry)
{
    if (!spelling || !entry)
        return spelling && !mw_cuda_is_library_kernel(spelling);
    if (!mw_cuda_is_spelled(spelling, entry))
        return 0;
    const size_t length = strcspn(entry, "<( ");
    return strncmp(spelling, entry, length) == 0 && strchr("<(", spelling[length]) ? 2 : 1;
}

static void list_kernels(const spellings *all, const char *entry, int least, const char *opening,
                         mw_error *error)
{
    size_t listed = 0;
    for (size_t k = 0; k < all->count && listed <= MAX_LISTED; k++) {
        if (!all->names[k] || closeness(all->names[k], least ? entry : NULL) < (least ? least : 1))
            continue;
        if (listed++ == MAX_LISTED)
            (void)mw_fail(error, "%s and more", error->message);
        else
            (void)mw_fail(error, "%s%s %.*s", error->message, listed == 1 ? opening : ",",
                          short_length(all, k), all->names[k]);
    }
}

static const ptx_function *choose(const ptx_module *module, const spellings *all, const char *entry,
                                  mw_error *error)
{
    size_t chosen = 0, ties = 0;
    int best = 1;
    for (size_t k = 0; k < all->count; k++) {
        const int score = closeness(all->names[k], entry);
        if (score < best)
            continue;
        ties = score == best ? ties + 1 : 1;
        best = score;
        chosen = k;
    }
    if (ties == 1)
        return &module->functions[chosen];
    if (!entry)
        (void)mw_fail(error, "%s has %s", module->path, ties ? "several kernels" : "no kernel");
    else
        (void)mw_fail(error, "%s has %s named '%s'", module->path, ties ? "several kernels" : "no kernel",
                      entry);
    list_kernels(all, entry, ties ? best : 0, ties ? "; choose one with 'entry':" : "; it has", error);
    return NULL;
}

const ptx_function *mw_cuda_find_kernel(const ptx_module *module, const char *entry, mw_error *error)
{
    /* A mangled name can hold a hash of the file's path, which its spelling does not. */
    char *spelled = entry ? mw_cuda_spelling(entry, error) : NULL;
    for (size_t k = 0; spelled && k < module->function_count; k++) {
        if (ptx_is_kernel(&module->functions[k]) && strcmp(module->functions[k].name, entry) == 0) {
            free(spelled);
            return &module->functions[k];
        }
    }
    spellings all = {0};
    const ptx_function *kernel = (spelled || !entry) && spell_kernels(module, &all, error)
                                     ? choose(module, &all, spelled, error)
                                     : NULL;
    free_spellings(&all);
    free(spelled);
    return kernel;
}

bool mw_cuda_find_variable(const ptx_module *module, const char *name, uint32_t *index, mw_error *error)
{
    size_t matches = 0;
    *index = PTX_NONE;
    for (uint32_t k = 0; k < module->variable_count; k++) {
        if (!ptx_is_settable(&module->variables[k]))
            continue;
        char *spelling = mw_cuda_spelling(module->variables[k].name, error);
        if (!spelling)
            return false;
        const bool is_exact = !strcmp(spelling, name) || !strcmp(module->variables[k].name, name);
        if (is_exact || mw_cuda_is_spelled(spelling, name)) {
            *index = k;
            matches++;
        }
        free(spelling);
        if (is_exact)
            return true;
    }
    return matches < 2 ||
           mw_fail(error, "several variables are named '%s'; give this one's mangled name, such as %s", name,
                   module->variables[*index].name);
}
