/* Cuts PTX into tokens, and reads its numbers. */
#include "base/alloc.h"
#include "cuda/ptx/parser.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void stop(parser *p)
{
    p->failed = true;
    p->cursor = "";
    p->next = (token){TOKEN_END, "", 0, p->next.line};
}

void mw_ptx_fail(parser *p, const char *format, ...)
{
    if (p->failed)
        return;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)mw_fail_at(p->error, p->module->path, p->next.line, "%s", cause);
    stop(p);
}

void mw_ptx_unexpected(parser *p, const char *wanted)
{
    const token found = p->next;
    if (found.kind == TOKEN_END)
        mw_ptx_fail(p, "the file ends where PTX needs %s: is it cut short?", wanted);
    else if (!isprint((unsigned char)*found.text))
        mw_ptx_fail(p, "PTX needs %s here, not the byte 0x%02x", wanted, (unsigned char)*found.text);
    else
        mw_ptx_fail(p, "PTX needs %s here, not '%.*s'", wanted, found.length < 60 ? (int)found.length : 60,
                    found.text);
}

bool mw_ptx_room(parser *p, void *items, size_t *capacity, size_t count, size_t item_bytes)
{
    if (!p->failed && !mw_reserve(items, capacity, count, item_bytes, p->error))
        stop(p);
    return !p->failed;
}

static void skip_space(parser *p)
{
    for (const char *at = p->cursor, *end = at; end; p->cursor = at) {
        if (at[0] == '/' && at[1] == '*') {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : at + strlen(at);
        } else if ((at[0] == '/' && at[1] == '/') || (at[0] == '@' && at[1] == '@')) { /* @@DWARF */
            end = at + strcspn(at, "\n");
        } else {
            end = isspace((unsigned char)*at) ? at + 1 : NULL;
        }
        for (; end && at < end; at++)
            p->line += *at == '\n';
    }
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

/* A word keeps its dots, as in ld.shared::cta.u32, but each directive stands alone, as in .ptr.global. */
static const char *end_of_name(const char *at, bool keeps_dots)
{
    for (at++;; at++) {
        if (at[0] == ':' && at[1] == ':')
            at++;
        else if (!is_in_name(*at) && !(keeps_dots && *at == '.'))
            return at;
    }
}

static token read_token(const char *at, int line)
{
    token t = {TOKEN_MARK, at, *at != 0, line};
    if (!*at) {
        t.kind = TOKEN_END;
    } else if (isdigit((unsigned char)*at)) {
        const char *end = end_of_name(at, true);
        const bool is_decimal = strspn(at, "0123456789.") + 1 == (size_t)(end - at);
        if (is_decimal && tolower((unsigned char)end[-1]) == 'e' && (*end == '-' || *end == '+'))
            end = end_of_name(end, false);
        t = (token){TOKEN_NUMBER, at, (size_t)(end - at), line};
    } else if (is_in_name(*at) || *at == '%' || *at == '.') {
        t = (token){*at == '.' ? TOKEN_DIRECTIVE : TOKEN_WORD, at, (size_t)(end_of_name(at, *at != '.') - at),
                    line};
    } else if (*at == '"' && at[1 + strcspn(at + 1, "\"\n")] == '"') {
        t = (token){TOKEN_STRING, at, strcspn(at + 1, "\"") + 2, line};
    }
    return t;
}

token mw_ptx_take(parser *p)
{
    const token taken = p->next;
    skip_space(p);
    p->next = read_token(p->cursor, p->line);
    p->cursor += p->next.length;
    return taken;
}

bool mw_ptx_is(const parser *p, const char *text)
{
    return *p->next.text == *text && strlen(text) == p->next.length &&
           memcmp(p->next.text, text, p->next.length) == 0;
}

bool mw_ptx_accept(parser *p, const char *text)
{
    const bool found = mw_ptx_is(p, text);
    if (found)
        mw_ptx_take(p);
    return found;
}

void mw_ptx_expect(parser *p, const char *text)
{
    if (mw_ptx_accept(p, text))
        return;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    mw_ptx_unexpected(p, quoted);
}

void mw_ptx_skip_past(parser *p, const char *text)
{
    while (p->next.kind != TOKEN_END && !mw_ptx_is(p, text))
        mw_ptx_take(p);
    mw_ptx_expect(p, text);
}

const char *mw_ptx_keep(parser *p, token t)
{
    if (p->failed)
        return "";
    char *copy = memcpy(p->module->strings + p->string_bytes, t.text, t.length);
    p->string_bytes += t.length + 1;
    return copy;
}

ptx_operand mw_ptx_number(parser *p)
{
    const bool is_negative = mw_ptx_accept(p, "-");
    const token t = p->next;
    ptx_operand number = {.kind = PTX_INTEGER, .bits = 64};
    const int form = t.length > 2 && *t.text == '0' ? tolower((unsigned char)t.text[1]) : 0;
    char *end = NULL;
    if (form == 'f' || form == 'd') {
        number = (ptx_operand){
            .kind = PTX_REAL, .bits = form == 'f' ? 32 : 64, .value = strtoull(t.text + 2, &end, 16)};
    } else if (form != 'x' && strcspn(t.text, ".eE,; \t\n") < t.length) {
        const double real = strtod(t.text, &end);
        number.kind = PTX_REAL;
        memcpy(&number.value, &real, sizeof real);
    } else {
        number.value = form == 'b' ? strtoull(t.text + 2, &end, 2) : strtoull(t.text, &end, 0);
        end += *end == 'U';
    }
    if (t.kind != TOKEN_NUMBER || end != t.text + t.length)
        mw_ptx_unexpected(p, "a number");
    mw_ptx_take(p);
    if (is_negative)
        number.value =
            number.kind == PTX_REAL ? number.value ^ UINT64_C(1) << (number.bits - 1) : 0 - number.value;
    return number;
}

uint64_t mw_ptx_integer(parser *p)
{
    const ptx_operand number = mw_ptx_number(p);
    if (number.kind != PTX_INTEGER)
        mw_ptx_fail(p, "PTX needs a whole number here");
    return number.value;
}
