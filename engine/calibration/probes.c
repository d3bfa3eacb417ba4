#include "engine/calibration/probes.h"

#include "base/alloc.h"
#include "base/embedded.h"
#include "case/case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASE_FOLDER "kernels/"
#define PROBE_FOLDER CASE_FOLDER "calibration/"

static bool set_if_present(mw_case *c, const char *name, double value, mw_error *error)
{
    char text[32];
    snprintf(text, sizeof text, "%.0f", value);
    return !mw_case_has_param(c, name) || mw_case_set(c, name, text, error);
}

static bool add_case(const char *name, mw_probe_scale scale, mw_probes *probes, mw_error *error)
{
    mw_case *c = mw_case_open(name, error);
    bool ok = c && set_if_present(c, "units", scale.units, error) &&
              set_if_present(c, "large", scale.large_bytes, error) &&
              set_if_present(c, "small", scale.small_bytes, error) &&
              mw_reserve(&probes->items, &probes->capacity, probes->count + mw_case_point_count(c),
                         sizeof *probes->items, error);
    for (size_t point = 0; ok && point < mw_case_point_count(c); point++) {
        mw_launch *launch = mw_case_launch(c, point, error);
        ok = launch != NULL;
        if (ok)
            probes->items[probes->count++].launch = launch;
    }
    mw_case_free(c);
    return ok;
}

bool mw_probes_list(mw_probe_scale scale, mw_probes *probes, mw_error *error)
{
    *probes = (mw_probes){0};
    for (const mw_embedded_file *file = mw_embedded_files; file->path; file++) {
        const char *extension = strrchr(file->path, '.');
        if (strncmp(file->path, PROBE_FOLDER, strlen(PROBE_FOLDER)) != 0 || !extension ||
            strcmp(extension, ".ini") != 0)
            continue;
        char name[128];
        const char *start = file->path + strlen(CASE_FOLDER);
        snprintf(name, sizeof name, "%.*s", (int)(extension - start), start);
        if (!add_case(name, scale, probes, error)) {
            mw_probes_release(probes);
            return false;
        }
    }
    return true;
}

void mw_probes_release(mw_probes *probes)
{
    for (size_t k = 0; k < probes->count; k++) {
        mw_launch_free(probes->items[k].launch);
        mw_traffic_release(&probes->items[k].traffic);
    }
    free(probes->items);
    *probes = (mw_probes){0};
}

const char *mw_probe_param(const mw_probe *probe, const char *name)
{
    for (size_t k = 0; k < probe->launch->param_count; k++)
        if (strcmp(probe->launch->params[k].name, name) == 0)
            return probe->launch->params[k].text;
    return "";
}
