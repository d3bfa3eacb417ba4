#include "case/syntax.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

size_t mw_name_length(const char *text)
{
    size_t length = 0;
    while (is_name_character(text[length]))
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

const char *mw_find_outside(const char *text, const char *stops)
{
    size_t depth = 0;
    const char *at = text;
    for (; *at && (depth > 0 || !strchr(stops, *at)); at++) {
        const bool opens_quote = (*at == '"' || *at == '\'') && (at == text || !is_name_character(at[-1]));
        const char *close = opens_quote ? strchr(at + 1, *at) : NULL;
        if (close)
            at = close;
        else if (strchr("([{", *at))
            depth++;
        else if (strchr(")]}", *at) && depth > 0)
            depth--;
    }
    return at;
}

bool mw_next_item(char **rest, char **item, mw_error *error)
{
    char *start = *rest, *end = (char *)mw_find_outside(start, ",");
    /* As a list, 1,000,000 would quietly be 1, 0 and 0. */
    if (*end && end > start && isdigit((unsigned char)end[-1]) && end[1] == '0' &&
        strspn(end + 1, "0123456789") == 3)
        return mw_fail(error,
                       "a comma separates values, so write thousands as 1_000_000 or 1M, not with commas");
    *rest = *end && end[1 + strspn(end + 1, " \t")] ? end + 1 : NULL;
    *end = '\0';
    *item = mw_trim(start);
    return **item || mw_fail(error, "a value is missing");
}

bool mw_is_tuple(const char *text)
{
    if (*text != '(' && *text != '{')
        return false;
    const char *close = mw_find_outside(text + 1, *text == '(' ? ")" : "}");
    return *close && !close[1] && (*text == '{' || mw_find_outside(text + 1, ",") < close);
}

char *mw_after_word(char *text, const char *word)
{
    const size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !is_name_character(text[length]) ? mw_trim(text + length)
                                                                                    : NULL;
}

char *mw_unquote(char *text)
{
    text = mw_trim(text);
    char *close = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    if (!close || close[1])
        return text;
    *close = '\0';
    return text + 1;
}

bool mw_has_file_name(const char *text)
{
    for (const char *dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.')) {
        const bool is_range = dot > text && dot[-1] == '.';
        if (!is_range && isalpha((unsigned char)dot[1]) && is_name_character(dot[2]) &&
            tolower((unsigned char)dot[1]) != 'e')
            return true;
    }
    return false;
}
