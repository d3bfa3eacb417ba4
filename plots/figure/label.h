/* A line of text on a chart: how it is made, how wide it is, and how gnuplot is given it. */
#ifndef MEMWALL_PLOTS_FIGURE_LABEL_H
#define MEMWALL_PLOTS_FIGURE_LABEL_H

#include "base/names.h"

#include <stdio.h>

/* Valid UTF-8 without control characters. Passed by value. */
typedef struct {
    char text[256];
} mw_label;

/* What a chart's text is set by. Each has its own script. */
typedef enum { MW_MEDIUM_IMAGE, MW_MEDIUM_LATEX, MW_MEDIUM_TERMINAL } mw_medium;

typedef enum {
    MW_UNIT_PLAIN,   /* 704000, 2.5M */
    MW_UNIT_BINARY,  /* 512, 64Ki */
    MW_UNIT_BYTES,   /* 64 KiB */
    MW_UNIT_SECONDS, /* 20 µs */
    MW_UNIT_PERCENT  /* +20% */
} mw_unit;

/* Lengths are in points. A terminal's character counts as MW_CELL_WIDTH by MW_LINE_HEIGHT. */
#define MW_FONT_SIZE 8.0
#define MW_LINE_HEIGHT 10.5
#define MW_CELL_WIDTH 5.0

mw_label mw_label_of(const char *format, ...) MW_PRINTF(1, 2);
mw_label mw_label_number(double value, mw_unit unit);

/* Rounded to three digits, or to a whole number if it has more. */
mw_label mw_label_rounded(double value, mw_unit unit);

/* "448 GB/s" or "34.1 TB/s". */
mw_label mw_label_rate(double gbps);

/* Errs on the wide side, whichever sans-serif font is installed. */
double mw_text_width(const char *text, mw_medium medium);

/* With its middle left out if it is too wide. */
mw_label mw_label_shorten(const char *text, double width, mw_medium medium);

/* The first line of *text that fits, broken at a space if it has one. Moves *text past it. */
mw_label mw_label_take_line(const char **text, double width, mw_medium medium);

/* Letters, digits and dashes alone: a file name that every shell, gnuplot and LaTeX take as it is. */
mw_label mw_label_file_name(const char *text);

/* The same, with a number if it is taken. `taken` is in lower case, as some file systems ignore case. */
bool mw_label_claim_file_name(mw_names *taken, const char *wanted, mw_label *name, mw_error *error);

/* Writes a gnuplot string that shows exactly `text`. A tic's label is also a format, and so `is_format`. */
void mw_write_gnuplot_string(FILE *out, const char *text, mw_medium medium, bool is_format);

#endif
