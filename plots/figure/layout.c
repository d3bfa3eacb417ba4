#include "plots/figure/layout.h"

#include "base/alloc.h"

#include <string.h>

/* In points. A column is 3.33 inches and a page 7, as in ACM's and IEEE's two-column formats. */
enum { COLUMN_WIDTH = 240, PAGE_WIDTH = 504, EDGE = 3, TICK_GAP = 7, KEY_SAMPLE = 21, KEY_GAP = 7 };

bool mw_mark_shows_in(mw_mark mark, mw_medium medium)
{
    return medium != MW_MEDIUM_TERMINAL ||
           (mark != MW_MARK_BAND && mark != MW_MARK_CELL && mark != MW_MARK_TRACK &&
            mark != MW_MARK_WHISKER && mark != MW_MARK_INTERVAL);
}

static void shorten_ticks(mw_axis *axis, double width, mw_medium medium)
{
    for (size_t k = 0; k < axis->tick_count; k++)
        axis->ticks[k].label = mw_label_shorten(axis->ticks[k].label.text, width, medium);
}

/* Between two rows of panels, for the lower one's titles. */
static double row_gap(const mw_layout *layout)
{
    return layout->medium == MW_MEDIUM_TERMINAL ? 3 * MW_LINE_HEIGHT : MW_LINE_HEIGHT + 7;
}

static double panel_width(const mw_layout *layout)
{
    return (layout->right - layout->left + layout->panel_gap) / (double)layout->across - layout->panel_gap;
}

mw_frame mw_layout_frame(const mw_layout *layout, size_t panel)
{
    const size_t row = panel / layout->across, column = panel % layout->across;
    const double pitch = (layout->top - layout->bottom + row_gap(layout)) / (double)layout->down;
    const double left = layout->left + (double)column * (panel_width(layout) + layout->panel_gap),
                 top = layout->top - (double)row * pitch;
    return (mw_frame){left, left + panel_width(layout), top - pitch + row_gap(layout), top};
}

static void arrange_panels(size_t count, mw_layout *layout)
{
    const size_t most_across = layout->width >= PAGE_WIDTH ? 4 : 2;
    layout->down = count ? (count + most_across - 1) / most_across : 1;
    layout->across = count ? (count + layout->down - 1) / layout->down : 1;
    layout->panel_gap = 2 * MW_CELL_WIDTH;
}

/* Of one panel. */
static double plot_height(const mw_figure *figure, const mw_layout *layout)
{
    const bool is_terminal = layout->medium == MW_MEDIUM_TERMINAL;
    if (figure->row_height > 0) {
        const double rows = fabs(figure->y.high - figure->y.low);
        const double row =
            is_terminal ? MW_LINE_HEIGHT * ceil(figure->row_height / MW_LINE_HEIGHT) : figure->row_height;
        return fmin(rows * row, 1400);
    }
    if (layout->down > 1)
        return is_terminal ? 10 * MW_LINE_HEIGHT : 76;
    if (is_terminal)
        return MW_LINE_HEIGHT *
               (figure->has_colour_bar ? fmin(2 * fabs(figure->y.high - figure->y.low), 60) : 18);
    if (figure->is_square)
        return fmin(layout->width - 48, 300);
    return layout->width > COLUMN_WIDTH && layout->across == 1 ? 160 : 118;
}

/* Stretches the x axis so that notes after the bars stay inside the plot. */
static void make_room_for_notes(const mw_figure *figure, mw_layout *layout)
{
    mw_axis *x = &layout->x;
    for (size_t k = 0; k < figure->note_count; k++) {
        const mw_note *note = &figure->notes[k];
        const double gap = layout->medium == MW_MEDIUM_TERMINAL ? 2 * MW_CELL_WIDTH : 3;
        const double width = mw_text_width(note->label.text, layout->medium) + gap;
        const double stretch =
            mw_axis_share(x, note->x) / fmax(1 - width / (layout->right - layout->left), 0.3);
        if (note->kind == MW_NOTE_AFTER && stretch > 1)
            x->high =
                x->log ? x->low * pow(x->high / x->low, stretch) : x->low + (x->high - x->low) * stretch;
    }
}

static void place_sides(const mw_figure *figure, mw_layout *layout, double height)
{
    const mw_medium medium = layout->medium;
    shorten_ticks(&layout->y, 0.5 * layout->width, medium);
    mw_axis_fit_ticks(&layout->y, height, false, medium);
    layout->left = EDGE + mw_axis_widest_label(&layout->y, medium) + TICK_GAP;
    if (*layout->y.title.text && medium != MW_MEDIUM_TERMINAL)
        layout->left += MW_LINE_HEIGHT + 1;
    layout->right = layout->width - 2 * EDGE;
    if (figure->has_colour_bar && medium != MW_MEDIUM_TERMINAL) {
        mw_axis_fit_ticks(&layout->colour, height, false, medium);
        layout->right -= MW_COLOUR_BAR_GAP + MW_COLOUR_BAR_WIDTH + TICK_GAP + MW_LINE_HEIGHT +
                         mw_axis_widest_label(&layout->colour, medium);
    }
    if (figure->is_square && medium != MW_MEDIUM_TERMINAL) {
        const double spare = fmax(layout->right - layout->left - height, 0);
        layout->left += spare / 2;
        layout->right -= spare / 2;
    }
}

/* How far the label of the axis's first or last tick reaches past that end of a panel. */
static double overhang(const mw_layout *layout, bool is_last)
{
    const mw_axis *x = &layout->x;
    if (x->tick_count == 0 || x->is_categories)
        return 0;
    const mw_tick *tick = &x->ticks[is_last ? x->tick_count - 1 : 0];
    const double share = mw_axis_share(x, tick->at);
    return mw_text_width(tick->label.text, layout->medium) / 2 -
           (is_last ? 1 - share : share) * panel_width(layout);
}

static void place_bottom(const mw_figure *figure, mw_layout *layout)
{
    const mw_medium medium = layout->medium;
    mw_axis *x = &layout->x;
    make_room_for_notes(figure, layout);
    shorten_ticks(x, 70, medium);
    if (!x->is_categories)
        mw_axis_fit_ticks(x, panel_width(layout), true, medium);
    layout->right -= fmax(layout->right + overhang(layout, true) - (layout->width - 1), 0);
    if (layout->across > 1)
        layout->panel_gap = fmax(layout->panel_gap, overhang(layout, false) + overhang(layout, true) + 5);
    const double length = panel_width(layout);
    layout->x_labels_upright =
        x->is_categories && medium != MW_MEDIUM_TERMINAL && !mw_axis_ticks_fit(x, length, true, medium);
    mw_axis_fit_ticks(x, length, !layout->x_labels_upright, medium);
    layout->bottom =
        EDGE + 3 + (layout->x_labels_upright ? mw_axis_widest_label(x, medium) + 3 : MW_LINE_HEIGHT);
    if (*x->title.text)
        layout->bottom += MW_LINE_HEIGHT + 1;
    layout->footnote = mw_label_shorten(figure->footnote.text, layout->width - 2 * EDGE, medium);
    if (*layout->footnote.text)
        layout->bottom += MW_LINE_HEIGHT;
}

static void wrap_title(const mw_figure *figure, mw_layout *layout)
{
    const double width = layout->width - 2 * EDGE;
    const char *rest = figure->title.text, *colon = strstr(rest, ": ");
    /* "subject: hardware" breaks best at its colon. */
    if (colon && mw_text_width(rest, layout->medium) > width &&
        mw_text_width(colon, layout->medium) <= width) {
        layout->title[layout->title_lines++] =
            mw_label_shorten(mw_label_of("%.*s", (int)(colon - rest) + 1, rest).text, width, layout->medium);
        rest = colon + strlen(": ");
    }
    while (*rest && layout->title_lines < MW_MAX_TITLE_LINES) {
        const bool is_last = layout->title_lines + 1 == MW_MAX_TITLE_LINES;
        layout->title[layout->title_lines++] = is_last ? mw_label_shorten(rest, width, layout->medium)
                                                       : mw_label_take_line(&rest, width, layout->medium);
    }
}

/* Sets the entries in centred rows, like words in a paragraph, each with its row's number for y. Returns the
 * number of rows. */
static unsigned flow_key(const mw_figure *figure, mw_layout *layout)
{
    const double room = layout->width - 2 * EDGE;
    const double sample = layout->medium == MW_MEDIUM_TERMINAL ? 7 * MW_CELL_WIDTH : KEY_SAMPLE;
    double row_widths[MW_MAX_SERIES + 1] = {0};
    unsigned row = 0;
    for (size_t k = 0; k < figure->series_count; k++) {
        mw_key_entry *entry = &layout->key[k];
        entry->label = mw_label_shorten(figure->series[k].name.text, room - sample, layout->medium);
        if (!*entry->label.text || !mw_mark_shows_in(figure->series[k].mark, layout->medium))
            continue;
        const double width = sample + mw_text_width(entry->label.text, layout->medium);
        if (row_widths[row] > 0 && row_widths[row] + width > room)
            row++;
        entry->x = row_widths[row] + sample;
        entry->y = row;
        row_widths[row] += width + KEY_GAP;
    }
    double widest = 0;
    for (unsigned k = 0; k <= row; k++)
        widest = fmax(widest, row_widths[k] - KEY_GAP);
    const double centred = (layout->left + layout->right - widest) / 2;
    for (size_t k = 0; k < figure->series_count; k++)
        layout->key[k].x += fmax(fmin(centred, layout->width - EDGE - widest), EDGE);
    return widest > 0 ? row + 1 : 0;
}

static void place_top(const mw_figure *figure, mw_layout *layout)
{
    const bool is_terminal = layout->medium == MW_MEDIUM_TERMINAL;
    bool needs_row = is_terminal && *figure->y.title.text; /* a terminal cannot turn text on its side */
    for (size_t k = 0; k < figure->note_count; k++)
        needs_row |= figure->notes[k].kind == MW_NOTE_RULE;
    const unsigned rows_between = (unsigned)needs_row + (figure->panel_count > 0);
    wrap_title(figure, layout);
    const unsigned key_rows = flow_key(figure, layout);
    const double key_top =
        layout->top + (is_terminal ? 2 * MW_LINE_HEIGHT : EDGE) + MW_LINE_HEIGHT * (key_rows + rows_between);
    for (size_t k = 0; k < figure->series_count; k++)
        layout->key[k].y = key_top - MW_LINE_HEIGHT * (layout->key[k].y + 0.5);
    layout->height = key_top + MW_LINE_HEIGHT * (double)layout->title_lines + (is_terminal ? 0 : EDGE);
}

static double cell_font_size(const mw_figure *figure, const mw_layout *layout)
{
    const double cell_width = (layout->right - layout->left) / fabs(layout->x.high - layout->x.low);
    const double cell_height = (layout->top - layout->bottom) / fabs(layout->y.high - layout->y.low);
    double scale = fmin(cell_height / MW_LINE_HEIGHT, 1);
    for (size_t k = 0; k < figure->note_count; k++)
        scale = fmin(scale, (cell_width - 2) / mw_text_width(figure->notes[k].label.text, layout->medium));
    const double size = floor(scale * MW_FONT_SIZE),
                 smallest = layout->medium == MW_MEDIUM_IMAGE ? 6 : MW_FONT_SIZE;
    return size >= smallest ? size : 0;
}

mw_layout *mw_layout_new(const mw_figure *figure, unsigned columns, mw_medium medium, mw_error *error)
{
    mw_layout *layout = mw_alloc(1, sizeof *layout, error);
    if (!layout)
        return NULL;
    layout->medium = medium;
    layout->width = columns > 1 ? PAGE_WIDTH : COLUMN_WIDTH;
    if (medium == MW_MEDIUM_TERMINAL)
        layout->width = MW_CELL_WIDTH * (columns > 1 ? 120 : 80);
    layout->x = figure->x;
    layout->y = figure->y;
    layout->colour = figure->colour;

    arrange_panels(figure->panel_count, layout);
    const double height = plot_height(figure, layout);
    place_sides(figure, layout, height);
    place_bottom(figure, layout);
    if (medium == MW_MEDIUM_TERMINAL)
        layout->bottom = MW_LINE_HEIGHT * floor(layout->bottom / MW_LINE_HEIGHT);
    layout->top = layout->bottom + (height + row_gap(layout)) * (double)layout->down - row_gap(layout);
    place_top(figure, layout);
    layout->x.title = mw_label_shorten(figure->x.title.text,
                                       2 * (layout->width - 1) - layout->right - layout->left, medium);
    layout->y.title =
        mw_label_shorten(figure->y.title.text, layout->top - layout->bottom + 2 * MW_LINE_HEIGHT, medium);
    layout->cell_font_size = cell_font_size(figure, layout);
    return layout;
}

double mw_layout_rule_name_x(const mw_layout *layout, const mw_figure *figure, size_t index)
{
    /* Rules come from left to right. Going backwards, each name gives way to the one after it. */
    double limit = layout->width - EDGE, centre = 0;
    for (size_t k = figure->note_count; k-- > index;) {
        const mw_note *note = &figure->notes[k];
        if (note->kind != MW_NOTE_RULE)
            continue;
        const double half = mw_text_width(note->label.text, layout->medium) / 2;
        centre = layout->left + mw_axis_share(&layout->x, note->x) * (layout->right - layout->left);
        centre = fmin(fmax(centre, layout->left + half), limit - half); /* clear of the top tick's label */
        limit = centre - half - KEY_GAP;
    }
    return centre;
}
