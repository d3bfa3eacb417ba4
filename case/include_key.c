/* A key must be had without running the preprocessor, so this errs towards too much. It takes each quoted
 * name after the word "include", even in a comment or a dead branch, and looks for it in every folder and
 * beside its includer. Each look adds to the key, so a header that appears and shadows another changes it. */
#include "case/include_key.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/text.h"
#include "case/build_options.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BLANKS " \t\f\v"

enum { MOST_HEADER_BYTES = 64 << 20 };

typedef struct {
    mw_cache_key *key;
    const mw_names *folders;
    mw_names headers; /* by their folders' real paths, so that a circle of includes ends */
    mw_error ignored;
} scan;

static void look_in(scan *s, const char *folder, const char *name, int length)
{
    char path[PATH_MAX], real[PATH_MAX];
    struct stat status;
    snprintf(path, sizeof path, "%s/%.*s", *name == '/' ? "" : folder, length, name);
    const bool exists = stat(path, &status) == 0;
    s->key->is_unsure |= !exists && errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG;
    if (!exists || S_ISDIR(status.st_mode)) {
        mw_key_text(s->key, NULL);
        return;
    }
    char *slash = strrchr(path, '/'), *header = NULL;
    *slash = '\0';
    if (S_ISREG(status.st_mode) && status.st_size < MOST_HEADER_BYTES && realpath(*path ? path : "/", real))
        header = mw_format(&s->ignored, "%s/%s", real, slash + 1);
    s->key->is_unsure |= !header || !mw_names_add(&s->headers, header, NULL, &s->ignored);
    mw_key_text(s->key, header);
    free(header);
}

/* A backslash at a line's end can fall in the middle of a word. */
static void splice_lines(char *text)
{
    char *out = text;
    for (const char *at = text; *at;) {
        const char *end = *at == '\\' ? at + 1 : mw_starts_with(at, "?\?/") ? at + 3 : NULL;
        end = end ? end + strspn(end, BLANKS) : NULL;
        if (end && (*end == '\n' || *end == '\r'))
            at = end + 1 + mw_starts_with(end, "\r\n");
        else
            *out++ = *at++;
    }
    *out = '\0';
}

static bool is_among(const char *word, size_t length, const char *const *words)
{
    for (; *words; words++)
        if (**words == *word && strncmp(*words, word, length) == 0 && !(*words)[length])
            return true;
    return false;
}

/* "#" has two other spellings, and a comment may stand between it and the word. */
static bool may_be_directive(const char *text, const char *word)
{
    while (word > text && strchr(BLANKS, word[-1]))
        word--;
    if (word - text >= 2 &&
        (mw_starts_with(word - 2, "%:") || mw_starts_with(word - 2, "?=") || mw_starts_with(word - 2, "*/")))
        return true;
    return word > text && word[-1] == '#';
}

static void scan_word(scan *s, const char *text, const char *word, size_t length, const char *own_folder)
{
    static const char *const directives[] = {"include", "include_next", "import", "embed", NULL};
    static const char *const tests[] = {"__has_include", "__has_include_next", "__has_embed", NULL};
    static const char *const clocks[] = {"__DATE__", "__TIME__", "__TIMESTAMP__", NULL};
    s->key->is_unsure |= is_among(word, length, clocks);
    const bool is_test = is_among(word, length, tests);
    if (!is_test && !(is_among(word, length, directives) && may_be_directive(text, word)))
        return;
    const char *after = word + length + strspn(word + length, BLANKS);
    if (is_test && *after != '(' && *after != '/') /* as in "#ifdef __has_include" */
        return;
    const char *quote = after + strspn(after, "(" BLANKS);
    if (*quote != '"' && *quote != '<') {
        s->key->is_unsure = true;
        return;
    }
    const int name_length = (int)strcspn(quote + 1, *quote == '"' ? "\"\r\n" : ">\r\n");
    look_in(s, own_folder, quote + 1, name_length);
    for (size_t k = 0; k < s->folders->count; k++)
        look_in(s, s->folders->names[k], quote + 1, name_length);
}

/* Takes the text, which is NULL after a failure. */
static void scan_text(scan *s, char *text, size_t bytes, const char *own_folder)
{
    s->key->is_unsure |= !text || strlen(text) != bytes;
    if (!text)
        return;
    mw_key_text(s->key, text);
    splice_lines(text);
    size_t length;
    for (const char *at = text; *at && !s->key->is_unsure; at += length ? length : 1)
        if ((length = mw_identifier_length(at)))
            scan_word(s, text, at, length, own_folder);
    free(text);
}

void mw_key_source(mw_cache_key *key, const char *text, const mw_names *folders)
{
    scan s = {.key = key, .folders = folders};
    scan_text(&s, strdup(text), strlen(text), "/dev"); /* compilers read it as /dev/stdin */
    for (size_t k = 0; k < s.headers.count && !key->is_unsure; k++) {
        const char *header = s.headers.names[k];
        char folder[PATH_MAX];
        size_t bytes = 0;
        snprintf(folder, sizeof folder, "%.*s", (int)(mw_file_name_of(header) - header), header);
        char *contents = mw_read_file(header, &bytes, &s.ignored);
        scan_text(&s, contents, bytes, folder);
    }
    mw_names_free(&s.headers);
}

bool mw_add_search_path(mw_names *folders, const char *variable, mw_error *error)
{
    const char *value = getenv(variable);
    if (!value || !*value)
        return true;
    char *list = mw_format(error, "%s", value), *rest = list;
    bool ok = list;
    for (const char *folder; ok && (folder = strsep(&rest, ":"));)
        ok = mw_names_add(folders, *folder ? folder : ".", NULL, error);
    free(list);
    return ok;
}
