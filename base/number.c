#include "base/number.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_NUMBER_LENGTH = 400 };

static locale_t c_locale;

static void open_c_locale(void)
{
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t mw_use_c_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_c_locale);
    return uselocale(c_locale);
}

double mw_strtod(const char *text, char **end)
{
    const locale_t previous = mw_use_c_locale();
    const double value = strtod(text, end);
    uselocale(previous);
    return value;
}

mw_short_text mw_number_text(double value)
{
    mw_short_text out;
    const locale_t previous = mw_use_c_locale();
    if (value == trunc(value) && fabs(value) < 1e20) {
        snprintf(out.text, sizeof out.text, "%.0f", value + 0.0); /* adding zero drops the sign of -0 */
    } else {
        for (int digits = 15; digits <= 17; digits++) {
            snprintf(out.text, sizeof out.text, "%.*g", digits, value);
            if (strtod(out.text, NULL) == value)
                break;
        }
    }
    uselocale(previous);
    return out;
}

mw_number mw_integer(int64_t value)
{
    return (mw_number){true, value, (double)value};
}

mw_number mw_real(double value)
{
    return (mw_number){false, 0, value};
}

/* A literal's digits, without its separators. */
typedef struct {
    char digits[MAX_NUMBER_LENGTH + 16];
    int count;
    int exponent; /* the value is digits * 10^exponent */
    bool has_point, has_exponent;
} decimal_literal;

static const char *copy_digits(const char *at, int (*is_digit)(int), decimal_literal *literal)
{
    for (; literal->count < MAX_NUMBER_LENGTH; at++) {
        if (is_digit((unsigned char)*at))
            literal->digits[literal->count++] = *at;
        else if (*at != '_' || !is_digit((unsigned char)at[1]))
            break;
    }
    return at;
}

static const char *scan_decimal(const char *at, decimal_literal *literal)
{
    at = copy_digits(at, isdigit, literal);
    if (at[0] == '.' && at[1] != '.') { /* two points make a range */
        const int whole_digits = literal->count;
        at = copy_digits(at + 1, isdigit, literal);
        literal->exponent = whole_digits - literal->count;
        literal->has_point = true;
    }
    if ((*at == 'e' || *at == 'E') && isdigit((unsigned char)at[at[1] == '+' || at[1] == '-' ? 2 : 1])) {
        char *end;
        const long exponent = strtol(at + 1, &end, 10);
        literal->exponent += exponent > 9999 ? 9999 : exponent < -9999 ? -9999 : (int)exponent;
        literal->has_exponent = true;
        at = end;
    }
    return at;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* 0 if the word is no multiplier. A lone "m" could mean milli, so it is none. */
static int64_t multiplier_of(const char *word, size_t length)
{
    static const char prefixes[] = "kmgt";
    if (length == 1 && (*word == 'B' || *word == 'm'))
        return *word == 'B';
    if (length > 1 && tolower((unsigned char)word[length - 1]) == 'b')
        length--;
    const char *prefix = length ? strchr(prefixes, tolower((unsigned char)*word)) : NULL;
    if (!prefix || length > 2 || (length == 2 && tolower((unsigned char)word[1]) != 'i'))
        return 0;
    int64_t multiplier = 1;
    for (const char *p = prefixes; p <= prefix; p++)
        multiplier *= length == 2 ? 1024 : 1000;
    return multiplier;
}

static bool is_integer_suffix(const char *word, size_t length)
{
    return length <= 3 && strspn(word, "uUlL") == length;
}

/* In integers, since a double has too few digits: 9007199254740993 and 1.1G must come out exact. */
static bool exact_integer(const decimal_literal *literal, int64_t multiplier, int64_t *value)
{
    int count = literal->count, exponent = literal->exponent;
    for (; count > 1 && literal->digits[count - 1] == '0'; count--)
        exponent++;
    *value = 0;
    for (int k = 0; k < count; k++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, literal->digits[k] - '0', value))
            return false;
    for (; exponent < 0 && multiplier % 10 == 0; exponent++)
        multiplier /= 10;
    if (__builtin_mul_overflow(*value, multiplier, value))
        return false;
    for (; exponent < 0 && *value % 10 == 0; exponent++)
        *value /= 10;
    for (; exponent > 0; exponent--)
        if (__builtin_mul_overflow(*value, 10, value))
            return false;
    return exponent == 0;
}

static bool fail_number(const char *start, const char *end, const char *problem, mw_error *error)
{
    end += word_length(end);
    return mw_fail(error, "'%.*s' %s", (int)(end - start > 60 ? 60 : end - start), start, problem);
}

static bool scan_hexadecimal(const char **cursor, mw_number *number, mw_error *error)
{
    decimal_literal literal = {0};
    const char *end = copy_digits(*cursor + 2, isxdigit, &literal);
    if (literal.count == 0 || !is_integer_suffix(end, word_length(end)))
        return fail_number(*cursor, end, "is not a number", error);
    errno = 0;
    const uint64_t bits = strtoull(literal.digits, NULL, 16);
    if (errno)
        return fail_number(*cursor, end, "overflows 64 bits", error);
    *number = (mw_number){true, (int64_t)bits, (double)bits};
    *cursor = end + word_length(end);
    return true;
}

bool mw_scan_number(const char **cursor, mw_number *number, mw_error *error)
{
    const char *start = *cursor;
    if (strncasecmp(start, "0x", 2) == 0)
        return scan_hexadecimal(cursor, number, error);

    decimal_literal literal = {0};
    const char *word = scan_decimal(start, &literal);
    if (*word == ' ' && multiplier_of(word + 1, word_length(word + 1)))
        word++;
    const size_t length = word_length(word);
    const int64_t multiplier = multiplier_of(word, length);
    const bool marked_real = length == 1 && (*word == 'f' || *word == 'F');
    if (literal.count == 0 || !(multiplier || marked_real || is_integer_suffix(word, length)))
        return fail_number(start, word, "is not a number (the multipliers are K, M, G, T, Ki, Mi, Gi and Ti)",
                           error);
    *cursor = word + length;

    int64_t integer;
    const bool looks_real = marked_real || (literal.has_point && !literal.has_exponent && !multiplier);
    if (!looks_real && exact_integer(&literal, multiplier ? multiplier : 1, &integer)) {
        *number = mw_integer(integer);
        return true;
    }
    snprintf(literal.digits + literal.count, sizeof literal.digits - (size_t)literal.count, "e%d",
             literal.exponent);
    *number = mw_real(mw_strtod(literal.digits, NULL) * (double)(multiplier ? multiplier : 1));
    return isfinite(number->real) || fail_number(start, word, "is too large", error);
}

bool mw_parse_number(const char *text, double *value, mw_error *error)
{
    const char *at = text + strspn(text, " \t");
    const bool negative = *at == '-';
    at += *at == '-' || *at == '+';
    mw_number number;
    if (!isdigit((unsigned char)at[*at == '.']))
        return mw_fail(error, "'%.60s' is not a number", text);
    if (!mw_scan_number(&at, &number, error))
        return false;
    if (*at == ',')
        return mw_fail(error, "'%.60s' is not a number: write a decimal point, and no thousands commas",
                       text);
    if (at[strspn(at, " \t")] != '\0')
        return mw_fail(error, "'%.60s' is not a number", text);
    *value = negative ? -number.real : number.real;
    return true;
}
