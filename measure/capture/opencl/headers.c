/* clCompileProgram's headers are in no file, so a source that is to stand alone must hold them. */
#include "measure/capture/opencl/layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *const *texts;
    const char *const *names;
    bool *is_open; /* headers may include each other */
    size_t count;
} header_set;

/* The header that this line includes, or `count`. */
static size_t included_by(const char *line, size_t length, const header_set *headers)
{
    char start[512], name[256];
    snprintf(start, sizeof start, "%.*s", (int)length, line);
    if (sscanf(start, " # include %*1[\"<]%255[^\">]", name) != 1)
        return headers->count;
    size_t k = 0;
    while (k < headers->count &&
           !(headers->texts[k] && headers->names[k] && !strcmp(headers->names[k], name)))
        k++;
    return k;
}

static void expand(const char *text, const header_set *headers, FILE *out)
{
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        const size_t k = included_by(text, length, headers);
        if (k == headers->count) {
            fprintf(out, "%.*s\n", (int)length, text);
        } else if (!headers->is_open[k]) {
            headers->is_open[k] = true;
            expand(headers->texts[k], headers, out);
            headers->is_open[k] = strstr(headers->texts[k], "#pragma once");
        }
    }
}

char *mw_layer_inline_headers(const char *source, char *const *headers, const char *const *names,
                              size_t count)
{
    char *whole = NULL;
    size_t bytes;
    const header_set set = {headers, names, calloc(count, sizeof(bool)), count};
    FILE *out = set.is_open ? open_memstream(&whole, &bytes) : NULL;
    if (out) {
        expand(source, &set, out);
        fclose(out);
    }
    free(set.is_open);
    return whole;
}
