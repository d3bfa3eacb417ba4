/* What the two writers of a gnuplot script share: script.c sets the scene, and series.c draws the data. */
#ifndef MEMWALL_PLOTS_FIGURE_WRITER_H
#define MEMWALL_PLOTS_FIGURE_WRITER_H

#include "plots/figure/layout.h"

typedef struct {
    FILE *out;
    const mw_figure *figure;
    const mw_layout *layout;
    const char *name;
} mw_script;

static inline bool mw_is_terminal(const mw_script *s)
{
    return s->layout->medium == MW_MEDIUM_TERMINAL;
}

/* On a terminal, screen height 1 is the foot of the top line, not its head. */
static inline double mw_screen_y(const mw_script *s, double y)
{
    return mw_is_terminal(s)
               ? (floor(y / MW_LINE_HEIGHT + 0.01) + 0.1) / (round(s->layout->height / MW_LINE_HEIGHT) - 1)
               : y / s->layout->height;
}

static inline void mw_write_position(const mw_script *s, double x, double y)
{
    fprintf(s->out, " at screen %.4f, %.4f", x / s->layout->width, mw_screen_y(s, y));
}

/* The key's samples that `plot` cannot draw. */
void mw_write_upright_samples(const mw_script *s);

/* The `plot` command of one panel. The first also draws the key. */
void mw_write_plot(const mw_script *s, size_t panel);

#endif
