#include "cuda/diagnostics.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LINES = 12 };

static bool is_caret(const char *line)
{
    const size_t length = strcspn(line, "\n");
    return strspn(line, " \t|^~") == length && memchr(line, '^', length);
}

/* The source that the compiler quotes has been through the preprocessor, and is hard to recognise. */
static bool is_noise(const char *line, const char *next)
{
    return !line[strspn(line, " ")] || is_caret(line) || is_caret(next) ||
           strstr(line, "detected in the compilation of") || mw_starts_with(line, "compilation terminated") ||
           mw_starts_with(line, "Compilation terminated");
}

/* "file(12): error" becomes "file:12: error". */
static void put_line_number(char *line)
{
    char *open = strstr(line, "): "), *close = open;
    while (open && open > line && open[-1] >= '0' && open[-1] <= '9')
        open--;
    if (open == close || open == line || open[-1] != '(')
        return;
    open[-1] = ':';
    memmove(close, close + 1, strlen(close));
}

static void add_line(const mw_cuda_source *source, const char *line, mw_error *error)
{
    const char *cause = strstr(line, ": ");
    if (cause && (mw_starts_with(line, MW_CUDA_ENTRY_NAME) || mw_starts_with(line, "__nv_name_map"))) {
        (void)mw_fail(error, "%s%s: in the entry '%s'", error->message, source->path, source->entry);
        line = cause;
    } else if (cause && mw_starts_with(line, MW_CUDA_OPTIONS_NAME)) {
        (void)mw_fail(error, "%s%s: in the options", error->message, source->path);
        line = cause;
    }
    for (const char *name; (name = strstr(line, MW_CUDA_SOURCE_NAME));
         line = name + strlen(MW_CUDA_SOURCE_NAME))
        (void)mw_fail(error, "%s%.*s%s", error->message, (int)(name - line), line, source->path);
    (void)mw_fail(error, "%s%s\n", error->message, line);
}

void mw_cuda_reword_diagnostics(const mw_cuda_source *source, mw_error *error)
{
    mw_error said = *error;
    *error = (mw_error){0};
    size_t count = 0;
    for (char *rest = said.message; rest && count < MAX_LINES;) {
        char *line = strsep(&rest, "\n");
        if (is_noise(line, rest ? rest : ""))
            continue;
        put_line_number(line);
        add_line(source, line, error);
        count++;
    }
    mw_trim(error->message);
    if (strstr(error->message, "cannot determine which instance"))
        (void)mw_fail(error,
                      "%s\nGive the template's arguments in full, even those that a launch would deduce",
                      error->message);
    if (!mw_starts_with(error->message, source->path))
        (void)mw_fail_at(error, source->path, 0, "the kernel does not compile:\n%s", error->message);
}
