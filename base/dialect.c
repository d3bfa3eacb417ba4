#include "base/dialect.h"

#include "base/alloc.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Each is matched from the start of a word, so it serves for its plural too. */
static const char *const terms[][MW_DIALECT_COUNT] = {
    {"work-item", "thread", "thread"},
    {"work-group", "block", "program"},
    {"group", "block", "program"},
    {"local memory", "shared memory", "shared memory"},
    {"private memory", "local memory", "local memory"},
    {"private array", "local-memory array", "local-memory array"},
    {"private chunk", "per-thread chunk", "per-thread chunk"},
    {"the launch's size", "the grid's size", "the grid's size"}};

typedef struct {
    mw_sentence sentence;
    size_t length;
} builder;

static void append(builder *b, const char *text, size_t length)
{
    if (b->length + length >= sizeof b->sentence.text)
        length = sizeof b->sentence.text - 1 - b->length;
    memcpy(b->sentence.text + b->length, text, length);
    b->length += length;
}

/* This and the next return how much of `at` they have used, or 0. */
static size_t take_choice(builder *b, mw_dialect dialect, const char *at)
{
    const char *bar = *at == '{' ? strchr(at, '|') : NULL, *end = bar ? strchr(bar, '}') : NULL;
    if (!end)
        return 0;
    const char *choice = at + 1;
    for (unsigned k = 0; k < dialect && choice[strcspn(choice, "|}")] == '|'; k++)
        choice += strcspn(choice, "|") + 1;
    append(b, choice, strcspn(choice, "|}"));
    return (size_t)(end + 1 - at);
}

static size_t take_term(builder *b, mw_dialect dialect, const char *at)
{
    for (size_t k = 0; k < MW_COUNT(terms); k++) {
        const char *written = terms[k][MW_OPENCL_TERMS], *term = terms[k][dialect];
        if (strncasecmp(at, written, strlen(written)) != 0)
            continue;
        const char initial = (char)(isupper((unsigned char)*at) ? toupper(*term) : *term);
        append(b, &initial, 1);
        append(b, term + 1, strlen(term + 1));
        return strlen(written);
    }
    return 0;
}

mw_sentence mw_reword(mw_dialect dialect, const char *text)
{
    builder b = {0};
    for (const char *at = text; *at;) {
        size_t used = take_choice(&b, dialect, at);
        if (!used && dialect != MW_OPENCL_TERMS && (at == text || strchr(" (\n", at[-1])))
            used = take_term(&b, dialect, at);
        if (!used)
            append(&b, at, used = 1);
        at += used;
    }
    return b.sentence;
}

/* Like a translation by gettext, the result takes the format's arguments. The attribute tells the compiler
 * so. */
__attribute__((format_arg(3))) static const char *reword_format(mw_sentence *held, mw_dialect dialect,
                                                                const char *format)
{
    *held = mw_reword(dialect, format);
    return held->text;
}

void mw_vphrase(char *out, size_t room, mw_dialect dialect, const char *format, va_list arguments)
{
    mw_sentence held;
    vsnprintf(out, room, reword_format(&held, dialect, format), arguments);
}

void mw_phrase(char *out, size_t room, mw_dialect dialect, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mw_vphrase(out, room, dialect, format, arguments);
    va_end(arguments);
}

const char *mw_space_word(bool is_cuda, const char *name)
{
    if (is_cuda && strcmp(name, "local") == 0)
        return "shared";
    return is_cuda && strcmp(name, "private") == 0 ? "local" : name;
}
