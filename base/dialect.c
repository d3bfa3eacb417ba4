#include "base/dialect.h"

#include "base/alloc.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Each is matched from the start of a word, so it serves for its plural too. */
static const struct {
    const char *opencl, *cuda;
} terms[] = {{"work-item", "thread"},
             {"work-group", "block"},
             {"group", "block"},
             {"local memory", "shared memory"},
             {"local array", "shared array"},
             {"local tile", "__shared__ tile"},
             {"private memory", "local memory"},
             {"private array", "local-memory array"},
             {"private chunk", "per-thread chunk"},
             {"the launch's size", "the grid's size"}};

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
static size_t take_choice(builder *b, bool is_cuda, const char *at)
{
    const char *bar = *at == '{' ? strchr(at, '|') : NULL, *end = bar ? strchr(bar, '}') : NULL;
    if (!end)
        return 0;
    const char *first = is_cuda ? bar + 1 : at + 1;
    append(b, first, (size_t)((is_cuda ? end : bar) - first));
    return (size_t)(end + 1 - at);
}

static size_t take_term(builder *b, const char *at)
{
    for (size_t k = 0; k < MW_COUNT(terms); k++) {
        const size_t length = strlen(terms[k].opencl);
        if (strncasecmp(at, terms[k].opencl, length) != 0)
            continue;
        const char initial = (char)(isupper((unsigned char)*at) ? toupper(*terms[k].cuda) : *terms[k].cuda);
        append(b, &initial, 1);
        append(b, terms[k].cuda + 1, strlen(terms[k].cuda + 1));
        return length;
    }
    return 0;
}

mw_sentence mw_reword(bool is_cuda, const char *text)
{
    builder b = {0};
    for (const char *at = text; *at;) {
        size_t used = take_choice(&b, is_cuda, at);
        if (!used && is_cuda && (at == text || strchr(" (\n", at[-1])))
            used = take_term(&b, at);
        if (!used)
            append(&b, at, used = 1);
        at += used;
    }
    return b.sentence;
}

void mw_vphrase(char *out, size_t room, bool is_cuda, const char *format, va_list arguments)
{
    vsnprintf(out, room, mw_reword(is_cuda, format).text, arguments);
}

void mw_phrase(char *out, size_t room, bool is_cuda, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mw_vphrase(out, room, is_cuda, format, arguments);
    va_end(arguments);
}

const char *mw_space_word(bool is_cuda, const char *name)
{
    if (is_cuda && strcmp(name, "local") == 0)
        return "shared";
    return is_cuda && strcmp(name, "private") == 0 ? "local" : name;
}
