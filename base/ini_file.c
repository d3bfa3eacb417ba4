/* inih finds the sections and keys. It is shown each line only as far as its "=": how it treats long lines,
 * indentation and trailing comments is fixed when a distribution builds it, so values never pass through it.
 */
#include "base/ini_file.h"

#include "base/alloc.h"
#include "base/text.h"

#include <ctype.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* inih silently cuts a section's name at 49 characters. */
enum { MAX_SECTION_LENGTH = 48, MAX_KEY_LENGTH = 128, MAX_ENTRIES = 4096 };

typedef struct {
    char *rest; /* the lines not yet read */
    int line, section_line;
    const char *value, *comment; /* of the current line */
    bool quoted;
    const char *description;
    mw_ini *ini;
    size_t capacity;
    bool failed;
    mw_error *error;
} ini_reader_state;

static const char *const blanks[] = {" ", "\t", "\xc2\xa0"};

static char *skip_blanks(char *text)
{
    for (size_t k = 0; k < MW_COUNT(blanks);) {
        const size_t length = strlen(blanks[k]);
        const bool found = strncmp(text, blanks[k], length) == 0;
        text += found ? length : 0;
        k = found ? 0 : k + 1;
    }
    return text;
}

/* Trims no-break spaces too. */
static char *trim(char *text)
{
    text = mw_trim(skip_blanks(text));
    char *end = text + strlen(text);
    while (end > text) {
        if (isspace((unsigned char)end[-1]))
            end--;
        else if (end - text >= 2 && memcmp(end - 2, "\xc2\xa0", 2) == 0)
            end -= 2;
        else
            break;
    }
    *end = '\0';
    return text;
}

/* If a quoted string starts at `text`, returns its closing quote, and the length of a quote mark. */
static char *closing_quote(char *text, size_t *mark_length)
{
    static const char *const pairs[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    for (size_t k = 0; k < MW_COUNT(pairs); k++) {
        *mark_length = strlen(pairs[k][0]);
        if (strncmp(text, pairs[k][0], *mark_length) == 0)
            return strstr(text + *mark_length, pairs[k][1]);
    }
    return NULL;
}

/* Cuts off and returns the comment: from a # or ; that starts a word outside quotes. */
static const char *cut_comment(char *value)
{
    bool starts_word = true, after_equals = false, may_quote = true;
    for (char *at = value; *at; at++) {
        if (starts_word && (*at == '#' || *at == ';')) {
            *at = '\0';
            return trim(at + 1);
        }
        size_t mark_length;
        char *close = may_quote && (starts_word || after_equals) ? closing_quote(at, &mark_length) : NULL;
        may_quote =
            may_quote && (close || *at != '\xe2'); /* or each unclosed quote would search to the end */
        starts_word = close
                          ? at == value
                          : isspace((unsigned char)*at) || (*at == '\xa0' && at > value && at[-1] == '\xc2');
        after_equals = *at == '=';
        if (close)
            at = close + mark_length - 1;
    }
    return "";
}

static char *unquote(char *value)
{
    size_t mark_length;
    char *close = closing_quote(value, &mark_length);
    if (!close || close[mark_length] != '\0')
        return value;
    *close = '\0';
    return trim(value + mark_length);
}

static bool prepare_section(ini_reader_state *reader, char *line, char *out, size_t out_bytes)
{
    char *close = strchr(line, ']');
    if (!close)
        return mw_fail(reader->error, "the section's name has no closing ]");
    *close = '\0';
    const char *after = trim(close + 1);
    if (*after && *after != '#' && *after != ';')
        return mw_fail(reader->error, "unexpected '%.60s' after the section's name", after);
    mw_plain_punctuation(line);
    char *name = mw_trim(line + 1);
    if (strlen(name) > MAX_SECTION_LENGTH)
        return mw_fail(reader->error, "a section's name has at most %d characters", MAX_SECTION_LENGTH);
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    reader->section_line = reader->line;
    snprintf(out, out_bytes, "[%s]", name);
    return true;
}

static bool prepare_entry(ini_reader_state *reader, char *line, char *out, size_t out_bytes)
{
    char *separator = line + strcspn(line, "=:#;");
    if (*separator != '=' && *separator != ':')
        return mw_fail(reader->error, "expected 'key = value' or '[section]', not '%.60s'", line);
    *separator = '\0';
    char *value = skip_blanks(separator + 1);
    reader->comment = cut_comment(value);
    value = trim(value);
    reader->value = unquote(value);
    reader->quoted = reader->value != value;

    mw_plain_punctuation(line);
    const char *key = unquote(mw_trim(line));
    if (!*key || strpbrk(key, "=:#;") || *key == '[')
        return mw_fail(reader->error, "expected a key before the '='");
    if (strlen(key) > MAX_KEY_LENGTH)
        return mw_fail(reader->error, "a key has at most %d characters", MAX_KEY_LENGTH);
    snprintf(out, out_bytes, "%s=", key);
    return true;
}

static char *next_line(char *out, int out_bytes, void *state)
{
    ini_reader_state *reader = state;
    if (reader->failed || !reader->rest)
        return NULL;
    char *line = trim(strsep(&reader->rest, "\n"));
    reader->line++;
    out[0] = '\0';
    if (*line == '#' || *line == ';') {
        if (!*reader->description && reader->ini->count == 0)
            reader->description = trim(line + strspn(line, "#;"));
    } else if (*line == '[') {
        reader->failed = !prepare_section(reader, line, out, (size_t)out_bytes);
    } else if (*line && strncmp(line, "```", 3) != 0) { /* a fence comes along when copying from Markdown */
        reader->failed = !prepare_entry(reader, line, out, (size_t)out_bytes);
    }
    return reader->failed ? NULL : out;
}

static bool add_entry(ini_reader_state *reader, const char *section, const char *key)
{
    mw_ini *ini = reader->ini;
    mw_error *error = reader->error;
    for (size_t k = 0; k < ini->count; k++)
        if (strcmp(ini->entries[k].key, key) == 0 && strcmp(ini->entries[k].section, section) == 0)
            return mw_fail(error, "'%s' is given twice in [%s], first on line %d", key, section,
                           ini->entries[k].line);
    if (ini->count == MAX_ENTRIES)
        return mw_fail(error, "more than %d keys", MAX_ENTRIES);
    if (!mw_grow(ini->entries, reader->capacity, ini->count, error))
        return false;
    mw_ini_entry *entry = &ini->entries[ini->count++];
    *entry = (mw_ini_entry){.section = mw_format(error, "%s", section),
                            .key = mw_format(error, "%s", key),
                            .value = mw_format(error, "%s", reader->value),
                            .comment = mw_format(error, "%s", reader->comment),
                            .line = reader->line,
                            .quoted = reader->quoted,
                            .section_line = reader->section_line};
    return entry->section && entry->key && entry->value && entry->comment;
}

static int on_entry(void *state, const char *section, const char *key, const char *unseen_value)
{
    (void)unseen_value;
    ini_reader_state *reader = state;
    if (key && !add_entry(reader, section, key))
        reader->failed = true;
    return !reader->failed;
}

bool mw_ini_parse(const char *text, const char *path, mw_ini *ini, mw_error *error)
{
    *ini = (mw_ini){0};
    char *copy = mw_format(error, "%s", text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
    if (!copy)
        return false;
    ini_reader_state reader = {.rest = copy, .description = "", .ini = ini, .error = error};
    const int bad_line = ini_parse_stream(next_line, &reader, on_entry, &reader);
    if (reader.failed)
        mw_error_locate(error, path, reader.line);
    else if (bad_line != 0)
        (void)mw_fail_at(error, path, bad_line, "expected 'key = value' or '[section]'");
    else
        ini->description = mw_format(error, "%s", reader.description);
    free(copy);
    if (ini->description)
        return true;
    mw_ini_free(ini);
    return false;
}

void mw_ini_free(mw_ini *ini)
{
    if (!ini)
        return;
    for (size_t k = 0; k < ini->count; k++) {
        free(ini->entries[k].section);
        free(ini->entries[k].key);
        free(ini->entries[k].value);
        free(ini->entries[k].comment);
    }
    free(ini->entries);
    free(ini->description);
    *ini = (mw_ini){0};
}
