#include "plots/gallery.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/process.h"
#include "plots/figure/script.h"

#include <stdlib.h>
#include <string.h>

mw_gallery *mw_gallery_new(const char *directory, const mw_chart_options *options, mw_error *error)
{
    mw_gallery *gallery = mw_alloc(1, sizeof *gallery, error);
    if (!gallery)
        return NULL;
    gallery->options = *options;
    gallery->directory = mw_format(error, "%s", directory);
    if (gallery->directory)
        return gallery;
    free(gallery);
    return NULL;
}

void mw_gallery_free(mw_gallery *gallery)
{
    if (!gallery)
        return;
    for (size_t k = 0; k < gallery->count; k++)
        free(gallery->charts[k].terminal_text);
    mw_names_free(&gallery->names);
    free(gallery->charts);
    free(gallery->directory);
    free(gallery);
}

size_t mw_gallery_count(const mw_gallery *gallery)
{
    return gallery->count;
}

/* The axes of a selection's charts show different things, which one pair of titles cannot all fit. */
static void retitle(const mw_chart_options *options, unsigned titled_axes, mw_figure *figure)
{
    if (options->title)
        figure->title = mw_label_of("%s", options->title);
    if (options->x_title && (!options->is_selection || (titled_axes & MW_X_AXIS)))
        figure->x.title = mw_label_of("%s", options->x_title);
    if (options->y_title && (!options->is_selection || (titled_axes & MW_Y_AXIS)))
        figure->y.title = mw_label_of("%s", options->y_title);
}

bool mw_gallery_add(mw_gallery *gallery, mw_figure *figure, const char *name, mw_topic topic, mw_error *error)
{
    bool ok = figure && !figure->failed;
    if (ok && figure->datum_count > 0) {
        mw_chart chart = {.title = figure->title, .topic = topic};
        retitle(&gallery->options, topic.titled_axes, figure);
        ok = mw_label_claim_file_name(&gallery->names, name, &chart.name, error) &&
             mw_make_directory(gallery->directory, error) &&
             mw_script_save(figure, &gallery->options, gallery->directory, chart.name.text, error) &&
             mw_grow(gallery->charts, gallery->capacity, gallery->count, error);
        if (ok)
            gallery->charts[gallery->count++] = chart;
    }
    mw_figure_free(figure);
    return ok;
}

bool mw_gnuplot_is_installed(void)
{
    mw_error ignored;
    mw_process gnuplot = {.argv = (const char *[]){"gnuplot", "--version", NULL}};
    free(mw_process_run(&gnuplot, &ignored));
    return gnuplot.end != MW_NOT_STARTED;
}

static bool ends_with_mark(const char *path, const char *mark)
{
    char tail[16]; /* room for a mark, and the line ends or the checksum after it */
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const bool is_read =
        fseek(file, -(long)sizeof tail, SEEK_END) == 0 && fread(tail, sizeof tail, 1, file) == 1;
    fclose(file);
    return is_read && memmem(tail, sizeof tail, mark, strlen(mark));
}

/* gnuplot reports success even when the disk took only part of a picture. */
static bool check_pictures(const mw_gallery *gallery, const mw_chart *chart, mw_error *error)
{
    static const struct {
        unsigned format;
        const char *ending, *last_mark;
    } pictures[] = {{MW_CHART_PDF, ".pdf", "%%EOF"},
                    {MW_CHART_PNG, ".png", "IEND"},
                    {MW_CHART_SVG, ".svg", "</svg>"},
                    {MW_CHART_LATEX, "-latex.pdf", "%%EOF"},
                    {MW_CHART_LATEX, "-latex.tex", "\\endgroup"}};
    bool ok = true;
    for (size_t k = 0; ok && k < MW_COUNT(pictures); k++) {
        if (!(gallery->options.formats & pictures[k].format))
            continue;
        char *path = mw_format(error, "%s/%s%s", gallery->directory, chart->name.text, pictures[k].ending);
        ok = path && (ends_with_mark(path, pictures[k].last_mark) ||
                      mw_fail_at(error, path, 0, "gnuplot did not write all of it; is the disk full?"));
        free(path);
    }
    return ok;
}

static bool draw_chart(void *context, size_t index, mw_error *error)
{
    mw_gallery *gallery = context;
    mw_chart *chart = &gallery->charts[index];
    for (mw_medium medium = MW_MEDIUM_IMAGE; medium <= MW_MEDIUM_TERMINAL; medium++) {
        if (!mw_script_is_wanted(&gallery->options, medium))
            continue;
        const mw_label script = mw_label_of("%s.gp", mw_script_name(chart->name.text, medium).text);
        /* The user's own settings would move things that the layout has placed. */
        const char *const command[] = {"gnuplot", "--default-settings", script.text, NULL};
        free(chart->terminal_text);
        chart->terminal_text =
            mw_process_run(&(mw_process){.argv = command, .directory = gallery->directory}, error);
        if (!chart->terminal_text)
            return mw_blame(error, gallery->directory, 0);
    }
    return check_pictures(gallery, chart, error);
}

bool mw_gallery_draw(mw_gallery *gallery, unsigned threads, FILE *terminal, mw_error *error)
{
    if (!mw_parallel_for(gallery->count, threads, draw_chart, gallery, error))
        return false;
    for (size_t k = 0; k < gallery->count && (gallery->options.formats & MW_CHART_TERMINAL); k++)
        fprintf(terminal, "%s\n\n", gallery->charts[k].terminal_text);
    gallery->is_drawn = true;
    return true;
}
