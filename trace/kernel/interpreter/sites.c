/* Completes each site with its buffer, its reach and its line of source. */
#include "base/alloc.h"
#include "base/files.h"
#include "base/text.h"
#include "trace/kernel/interpreter/interpreter.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *copy_line(const char *text, int line, mw_error *error)
{
    text = mw_line_start(text, line);
    if (!text)
        return mw_format(error, "%s", "");
    text += strspn(text, " \t");
    size_t length = strcspn(text, "\n");
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return mw_format(error, "%.*s", (int)length, text);
}

static bool quote_lines(interpreter *m, const char *file, const char *text, mw_error *error)
{
    for (size_t k = 0; k < m->program->site_count; k++) {
        mw_site *site = &m->program->sites[k];
        if (site->file != file)
            continue;
        site->text = m->texts[k] = copy_line(text, site->line, error);
        if (!site->text)
            return false;
    }
    return true;
}

static straight_reach reach_of(const interpreter *m, const request_plan *request)
{
    const region *target = &m->regions[request->region];
    if (m->is_reference || request->hides_uniformity || request->alignment_bytes ||
        target->bytes < request->width_bytes)
        return (straight_reach){0};
    return (straight_reach){target->pointer - request->offset, target->bytes - request->width_bytes + 1,
                            target->base};
}

bool mw_bind_sites(interpreter *m, mw_error *error)
{
    const program *p = m->program;
    m->workload.sites = p->sites;
    m->workload.site_count = p->site_count;
    if (!(m->reaches = mw_alloc(p->site_count, sizeof *m->reaches, error)))
        return false;
    for (size_t k = 0; k < p->site_count; k++) {
        if (p->requests[k].region == IR_NONE)
            continue;
        p->sites[k].buffer = m->regions[p->requests[k].region].buffer;
        m->reaches[k] = reach_of(m, &p->requests[k]);
    }
    m->texts = mw_alloc(p->site_count, sizeof *m->texts, error);
    bool ok = m->texts && mw_find_lineages(m, error) &&
              quote_lines(m, m->kernel->files[0], m->launch->source, error);
    for (size_t k = 1; ok && k < m->kernel->file_count; k++) {
        mw_error unreadable; /* a header that cannot be read again only loses its quotations */
        char *text = mw_read_text(m->kernel->files[k], &unreadable);
        ok = quote_lines(m, m->kernel->files[k], text, error);
        free(text);
    }
    return ok;
}
