#include "base/table/decimal.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_LENGTH = 400 };

static const char digits[] = "0123456789";

bool mw_is_plain_number(const char *text)
{
    const char *at = text + (*text == '-');
    size_t count = strspn(at, digits);
    if (count == 0 || (count > 1 && *at == '0'))
        return false;
    at += count;
    if (*at == '.' && (count = strspn(at + 1, digits)))
        at += 1 + count;
    if (*at == 'e' || *at == 'E') {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        if (!(count = strspn(at, digits)))
            return false;
        at += count;
    }
    return *at == '\0' && isfinite(mw_strtod(text, NULL));
}

/* Rewrites a number whose decimal mark is `mark` in C's way. Fails if it cannot be such a number. */
static bool respell(const char *text, char mark, char *out)
{
    if (*text == '-' || *text == '+')
        *out++ = *text++;
    size_t count = strspn(text, digits);
    const char group = text[count];
    const bool grouped =
        count >= 1 && count <= 3 && *text != '0' && group && group != mark && strchr(".,' ", group);
    for (;; count = 3, text++) {
        memcpy(out, text, count);
        out += count;
        text += count;
        if (!grouped || *text != group || strspn(text + 1, digits) != 3)
            break;
    }
    if (*text == mark) {
        *out++ = '.';
        text++;
    }
    memcpy(out, text, strlen(text) + 1);
    return !strpbrk(text, ".,");
}

static bool read_with_mark(const char *text, char mark, mw_number *number)
{
    char plain[MAX_LENGTH + 1];
    if (!respell(text, mark, plain))
        return false;
    const char *at = plain + (*plain == '-' || *plain == '+');
    mw_error ignored;
    if (!isdigit((unsigned char)at[*at == '.']) || !mw_scan_number(&at, number, &ignored) || *at)
        return false;
    if (*plain == '-')
        *number = number->is_integer && number->integer >= 0 ? mw_integer(-number->integer)
                                                             : mw_real(-number->real);
    return true;
}

static mw_decimal_marks read_both_ways(const char *text, mw_number *with_point, mw_number *with_comma)
{
    char plain[MAX_LENGTH + 1];
    const size_t length = strlen(text);
    if (length > MAX_LENGTH)
        return (mw_decimal_marks){false, false};
    memcpy(plain, text, length + 1);
    mw_plain_punctuation(plain);
    const char *trimmed = mw_trim(plain);
    return (mw_decimal_marks){read_with_mark(trimmed, '.', with_point),
                              strpbrk(trimmed, ".,") && read_with_mark(trimmed, ',', with_comma)};
}

void mw_note_decimal_mark(const char *text, mw_decimal_marks *marks)
{
    if (!strchr(text, ',') && (marks->point || !strchr(text, '.')))
        return;
    mw_number with_point, with_comma;
    const mw_decimal_marks possible = read_both_ways(text, &with_point, &with_comma);
    marks->point |= possible.point && !possible.comma;
    marks->comma |= possible.comma && !possible.point;
}

bool mw_parse_decimal(const char *text, mw_decimal_marks marks, mw_number *number, mw_error *error)
{
    mw_number with_point, with_comma;
    const mw_decimal_marks possible = read_both_ways(text, &with_point, &with_comma);
    if (!possible.point && !possible.comma)
        return mw_fail(error, "'%.60s' is not a number", text);
    bool use_comma = possible.comma;
    if (possible.point && possible.comma) {
        if (marks.point == marks.comma && strchr(text, ','))
            return mw_fail(error, "'%.60s' could be %s or %s: write it as one of those", text,
                           mw_number_text(with_point.real).text, mw_number_text(with_comma.real).text);
        use_comma = marks.comma && !marks.point;
    }
    *number = use_comma ? with_comma : with_point;
    return true;
}
