/* The simulation has no derivatives and many small steps, so the search is Nelder and Mead's simplex, on the
 * values' logarithms, restarted from its best point with ever smaller steps. */
#include "engine/fpga/published.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/ini_file.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_multimin.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_UNKNOWNS = 32, STEPS_PER_UNKNOWN = 16 };

static const double restart_steps[] = {1.0, -1.0, 0.5, -0.5, 0.2, -0.1};
static const double impossible = 1e9; /* GSL takes no infinite cost */

typedef struct {
    const mw_key *key;
    const mw_ini_entry *entry;
} unknown;

typedef struct {
    unknown unknowns[MAX_UNKNOWNS];
    size_t count;
    mw_fpga_points points;
    unsigned threads;
    mw_fpga_board best;
    double best_cost;
    mw_error *error; /* why the latest impossible board was so */
} search;

static bool find_unknowns(const mw_ini *ini, const char *path, search *s, mw_error *error)
{
    for (size_t k = 0; k < ini->count; k++) {
        const mw_ini_entry *entry = &ini->entries[k];
        if (strncmp(entry->comment, "fitted:", strlen("fitted:")) != 0 || s->count == MAX_UNKNOWNS)
            continue;
        const mw_key *key = mw_fpga_board_key(entry, error);
        if (!key)
            return false;
        s->unknowns[s->count++] = (unknown){key, entry};
    }
    return s->count > 0 || mw_fail_at(error, path, 0, "no value's comment starts with \"fitted:\"");
}

/* The other pads repeat these kinds of alignment (to a burst, to a word, to half a word, to nothing), and
 * would only slow the search. */
static bool choose_points(const mw_fpga_points *all, mw_fpga_points *chosen, mw_error *error)
{
    chosen->points = mw_alloc(all->count, sizeof *chosen->points, error);
    if (!chosen->points)
        return false;
    for (const mw_fpga_point *point = all->points; point < all->points + all->count; point++) {
        const double pad = point->pad_floats;
        if (point->mix->is_fitted && (pad == 0 || pad == 16 || pad == 8 || pad == 1))
            chosen->points[chosen->count++] = *point;
    }
    return chosen->count > 0 ||
           mw_fail(error, "there is no point to fit to: none has a pad of 0, 1, 8 or 16");
}

/* Rounded as it will be written, so that the saved profile is the one that was tried. */
static double allowed_value(const mw_key *key, double logarithm)
{
    const double value = exp(logarithm);
    const double scale = key->kind == MW_KEY_REAL ? pow(10, 2 - floor(log10(value))) : 1;
    const double rounded =
        key->kind == MW_KEY_POWER_OF_TWO ? exp2(round(log2(value))) : round(value * scale) / scale;
    return fmin(fmax(rounded, key->min), key->max);
}

static double cost(const gsl_vector *logarithms, void *context)
{
    search *s = context;
    mw_fpga_board board = s->best;
    for (size_t k = 0; k < s->count; k++) {
        const mw_key *key = s->unknowns[k].key;
        *mw_key_value(key, &board) = allowed_value(key, gsl_vector_get(logarithms, k));
    }
    if (!mw_fpga_board_check(&board, s->error) ||
        !mw_fpga_published_predict(&s->points, &board, s->threads, s->error))
        return impossible;
    double sum = 0;
    for (const mw_fpga_point *point = s->points.points; point < s->points.points + s->points.count; point++)
        sum += mw_fpga_time_error(point->published_gbps, point->predicted_gbps);
    const double mean = fmin(sum / (double)s->points.count, impossible);
    if (mean < s->best_cost) {
        s->best_cost = mean;
        s->best = board;
    }
    return mean;
}

static void descend(search *s, gsl_multimin_fminimizer *simplex, double step)
{
    double start[MAX_UNKNOWNS], steps[MAX_UNKNOWNS];
    for (size_t k = 0; k < s->count; k++) {
        start[k] = log(fmax(*mw_key_value(s->unknowns[k].key, &s->best), 1e-4));
        steps[k] = step;
    }
    gsl_vector_view start_view = gsl_vector_view_array(start, s->count);
    gsl_vector_view step_view = gsl_vector_view_array(steps, s->count);
    gsl_multimin_function function = {.f = cost, .n = s->count, .params = s};
    int status = gsl_multimin_fminimizer_set(simplex, &function, &start_view.vector, &step_view.vector);
    for (size_t k = 0; status == GSL_SUCCESS && k < STEPS_PER_UNKNOWN * s->count; k++)
        status = gsl_multimin_fminimizer_iterate(simplex);
}

static bool minimise(search *s, mw_error *error)
{
    gsl_set_error_handler_off();
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, s->count);
    if (!simplex)
        return mw_fail(error, "out of memory");
    for (size_t k = 0; k < MW_COUNT(restart_steps); k++)
        descend(s, simplex, restart_steps[k]);
    gsl_multimin_fminimizer_free(simplex);
    return s->best_cost < impossible;
}

static void write_line(search *s, const char *line, int length, int number, FILE *out)
{
    for (const unknown *u = s->unknowns; u < s->unknowns + s->count; u++) {
        if (u->entry->line != number)
            continue;
        char assignment[128];
        snprintf(assignment, sizeof assignment, "%s = %.10g", u->entry->key, *mw_key_value(u->key, &s->best));
        fprintf(out, "%-27s # %s\n", assignment, u->entry->comment);
        return;
    }
    fprintf(out, "%.*s\n", length, line);
}

/* The profile as it was, but for the fitted values. */
static char *rewrite(search *s, const char *text, mw_error *error)
{
    mw_document rewritten;
    if (!mw_document_open(&rewritten, error))
        return NULL;
    for (int number = 1; *text; number++) {
        const size_t length = strcspn(text, "\n");
        write_line(s, text, (int)length, number, rewritten.out);
        text += length + (text[length] == '\n');
    }
    return mw_document_finish(&rewritten, true, error);
}

char *mw_fpga_fit(const char *profile_text, const char *path, const mw_fpga_points *points, unsigned threads,
                  mw_error *error)
{
    search s = {.threads = threads, .best_cost = impossible, .error = error};
    mw_ini ini = {0};
    if (!mw_fpga_board_parse(profile_text, path, &s.best, error) ||
        !mw_ini_parse(profile_text, path, &ini, error))
        return NULL;
    const bool ok = find_unknowns(&ini, path, &s, error) && choose_points(points, &s.points, error) &&
                    minimise(&s, error);
    char *text = ok ? rewrite(&s, profile_text, error) : NULL;
    free(s.points.points);
    mw_ini_free(&ini);
    return text;
}
