/* Chung and Lu's model ("Connected components in random graphs with given expected degree sequences", 2002):
 * the vertices i and j are joined with the probability min(1, scale * weight[i] * weight[j]). Vertices are
 * numbered by falling weight while the edges are drawn, and get their rows by a random permutation. */
#include "case/data/power_law.h"

#include "base/alloc.h"
#include "base/text.h"
#include "case/data/format.h"
#include "case/program.h"
#include "case/syntax.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 1 << 28, MAX_NONZEROS = 1 << 30, MAX_NEWTON_STEPS = 200, LOOKAHEAD = 24 };

typedef struct {
    uint32_t *offsets, *columns;
} sparse_rows;

typedef struct {
    uint32_t a, b;
} edge;

typedef struct {
    size_t rows;
    uint64_t key, draws;
    double *weights, scale;
    uint32_t *row_of;
    edge *edges;
    size_t edge_count, edge_capacity;
} generator;

bool mw_is_power_law(const char *text)
{
    if (!mw_starts_with(text, MW_POWER_LAW))
        return false;
    const char *open = text + strlen(MW_POWER_LAW);
    open += strspn(open, " \t");
    return *open == '(' && strcmp(mw_find_outside(open + 1, ")"), ")") == 0;
}

bool mw_power_law_name(const mw_power_law *law, mw_graph_name *name, mw_error *error)
{
    if (law->rows < 2 || law->rows > MAX_ROWS)
        return mw_fail(error, "a graph has from 2 to %d rows, not %" PRId64, MAX_ROWS, law->rows);
    if (!(law->degree > 0 && law->degree <= (double)(law->rows - 1)))
        return mw_fail(error,
                       "the mean degree must be above 0 and at most the rows less one, %" PRId64 ", not %g",
                       law->rows - 1, law->degree);
    if (law->degree * (double)law->rows > MAX_NONZEROS)
        return mw_fail(error, "the graph would have %.0f nonzeros, and the limit is %d",
                       law->degree * (double)law->rows, MAX_NONZEROS);
    if (!(law->exponent >= 2))
        return mw_fail(error, "the exponent of the degrees must be at least 2, not %g", law->exponent);
    char seed[24] = "";
    if (law->seed != 1)
        snprintf(seed, sizeof seed, ",%" PRId64, law->seed);
    snprintf(name->text, sizeof name->text, MW_POWER_LAW "(%" PRId64 ",%s,%s%s)", law->rows,
             mw_number_text(law->degree).text, mw_number_text(law->exponent).text, seed);
    return true;
}

static mw_power_law read_name(const char *name)
{
    mw_power_law law;
    char *end;
    law.rows = strtoll(strchr(name, '(') + 1, &end, 10);
    law.degree = mw_strtod(end + 1, &end);
    law.exponent = mw_strtod(end + 1, &end);
    law.seed = *end == ',' ? strtoll(end + 1, NULL, 10) : 1;
    return law;
}

static double draw(generator *g)
{
    return mw_random_fraction(g->draws++, g->key);
}

/* The edges to expect at the present scale, and their derivative by it. tails[j] sums the weights from j on.
 */
static double expected_edges(const generator *g, const double *tails, double *slope)
{
    double certain = 0;
    size_t uncertain = g->rows; /* the first vertex that is not sure to be joined to i */
    *slope = 0;
    for (size_t i = 0; i < g->rows; i++) {
        while (uncertain > 0 && g->scale * g->weights[i] * g->weights[uncertain - 1] < 1)
            uncertain--;
        const size_t first = uncertain > i ? uncertain : i + 1;
        certain += (double)(first - i - 1);
        *slope += g->weights[i] * tails[first];
    }
    return certain + g->scale * *slope;
}

/* Hubs lose edges to the cap on a probability, so the scale is solved for. The expectation is concave in it,
 * and Newton's method climbs to the answer from below. */
static bool weigh(generator *g, const mw_power_law *law, mw_error *error)
{
    g->weights = mw_alloc_lines(g->rows * sizeof *g->weights, error);
    double *tails = g->weights ? mw_alloc(g->rows + 1, sizeof *tails, error) : NULL;
    if (!tails)
        return false;
    for (size_t i = g->rows; i-- > 0;) {
        g->weights[i] = pow((double)(i + 1), -1 / (law->exponent - 1));
        tails[i] = tails[i + 1] + g->weights[i];
    }
    const double wanted = law->degree * (double)g->rows / 2;
    for (unsigned step = 0; step < MAX_NEWTON_STEPS; step++) {
        double slope;
        const double missing = wanted - expected_edges(g, tails, &slope);
        if (missing <= 1e-6 * wanted)
            break;
        g->scale += missing / slope;
    }
    free(tails);
    return mw_reserve(&g->edges, &g->edge_capacity, (size_t)(wanted * 1.01) + 1, sizeof *g->edges, error);
}

static bool scatter_rows(generator *g, mw_error *error)
{
    g->row_of = mw_alloc_lines(g->rows * sizeof *g->row_of, error);
    for (size_t i = 0; g->row_of && i < g->rows; i++) {
        const size_t other = (size_t)(draw(g) * (double)(i + 1));
        g->row_of[i] = g->row_of[other];
        g->row_of[other] = (uint32_t)i;
    }
    return g->row_of != NULL;
}

/* The vertices from `first` to just before `end`, whose weights are within a sixteenth of each other. */
typedef struct {
    size_t first, end;
} band;

static band band_from(const generator *g, size_t first)
{
    const size_t end = first + first / 16 + 1;
    return (band){first, end < g->rows ? end : g->rows};
}

static bool join(generator *g, size_t i, size_t j, mw_error *error)
{
    if (g->edge_count == g->edge_capacity && !mw_grow(g->edges, g->edge_capacity, g->edge_count, error))
        return false;
    g->edges[g->edge_count++] = (edge){(uint32_t)i, (uint32_t)j};
    return true;
}

/* Takes time in proportion to the edges, not the pairs: it skips over pairs as if each had the two bands'
 * highest probability, and then rejects the excess. */
static bool join_bands(generator *g, band a, band b, mw_error *error)
{
    const double bound = fmin(1, g->scale * g->weights[a.first] * g->weights[b.first]);
    const double lowest = g->scale * g->weights[a.end - 1] * g->weights[b.end - 1]; /* spares most look-ups */
    const double mean_skip = bound < 1 ? -1 / log1p(-bound) : 0;
    const uint64_t width = b.end - b.first, pairs = (a.end - a.first) * width;
    for (uint64_t pair = 0;; pair++) {
        const double skipped = -log(1 - draw(g)) * mean_skip;
        if (!(skipped < (double)(pairs - pair)))
            return true;
        pair += (uint64_t)skipped;
        const size_t i = a.first + pair / width, j = b.first + pair % width;
        const double height = draw(g) * bound;
        if (i < j && (height < lowest || height < g->scale * g->weights[i] * g->weights[j]) &&
            !join(g, i, j, error))
            return false;
    }
}

static bool draw_edges(generator *g, mw_error *error)
{
    for (band a = band_from(g, 0); a.first < g->rows; a = band_from(g, a.end))
        for (band b = a; b.first < g->rows; b = band_from(g, b.end))
            if (!join_bands(g, a, b, error))
                return false;
    return true;
}

/* Lists each edge in both its rows, in no order. `next` is scratch space, a place for each row. */
static void list_neighbours(const generator *g, uint32_t *offsets, uint32_t *next, uint32_t *neighbours)
{
    for (edge *e = g->edges; e < g->edges + g->edge_count; e++) {
        *e = (edge){g->row_of[e->a], g->row_of[e->b]};
        offsets[e->a + 1]++;
        offsets[e->b + 1]++;
    }
    for (size_t row = 0; row < g->rows; row++)
        offsets[row + 1] += offsets[row];
    memcpy(next, offsets, g->rows * sizeof *next);
    for (const edge *e = g->edges, *end = e + g->edge_count; e < end; e++) {
        if (end - e > LOOKAHEAD) {
            __builtin_prefetch(&neighbours[next[e[LOOKAHEAD].a]]);
            __builtin_prefetch(&neighbours[next[e[LOOKAHEAD].b]]);
        }
        neighbours[next[e->a]++] = e->b;
        neighbours[next[e->b]++] = e->a;
    }
}

/* The matrix is its own transpose, and transposing sorts each row. */
static bool compress(const generator *g, sparse_rows *matrix, mw_error *error)
{
    const size_t bytes = (2 * g->edge_count + LOOKAHEAD) * sizeof(uint32_t);
    uint32_t *offsets = matrix->offsets = mw_alloc_lines((g->rows + 1) * sizeof *offsets, error);
    uint32_t *next = mw_alloc_lines(g->rows * sizeof *next, error),
             *neighbours = mw_alloc_lines(bytes, error);
    uint32_t *columns = matrix->columns = mw_alloc_lines(bytes, error);
    const bool ok = offsets && next && neighbours && columns;
    if (ok) {
        list_neighbours(g, offsets, next, neighbours);
        memcpy(next, offsets, g->rows * sizeof *next);
        for (uint32_t row = 0; row < g->rows; row++) {
            for (size_t k = offsets[row], end = offsets[row + 1]; k < end; k++) {
                __builtin_prefetch(&columns[next[neighbours[k + LOOKAHEAD]]]);
                columns[next[neighbours[k]]++] = row;
            }
        }
    }
    free(next);
    free(neighbours);
    return ok;
}

static bool generate(mw_source *source, long *line, mw_error *error)
{
    (void)line;
    const mw_power_law law = read_name(source->path);
    generator g = {.rows = (size_t)law.rows, .key = (uint64_t)law.seed};
    source->state = mw_alloc(1, sizeof(sparse_rows), error);
    bool ok = source->state && weigh(&g, &law, error) && scatter_rows(&g, error) && draw_edges(&g, error);
    free(g.weights);
    ok = ok && compress(&g, source->state, error);
    free(g.row_of);
    free(g.edges);
    source->rows = source->columns = g.rows;
    source->length = 2 * g.edge_count;
    source->file_bytes = (source->rows + 1 + source->length) * sizeof(uint32_t);
    return ok;
}

static bool extract(const mw_source *source, const mw_data_request *request, mw_sink *sink, long *line,
                    mw_error *error)
{
    (void)line;
    const sparse_rows *matrix = source->state;
    const mw_data_part part = request->part;
    const uint64_t count = part == MW_PART_ROW_OFFSETS ? source->rows + 1 : source->length;
    bool ok = mw_sink_open(sink, count, error);
    if (ok && part == MW_PART_COLUMN_INDICES && !sink->pads &&
        (sink->scalar == MW_INT || sink->scalar == MW_UINT)) {
        memcpy(sink->blob->bytes, matrix->columns, sink->blob->size);
        return true;
    }
    for (size_t k = 0, row = 0; ok && k < count; k++) {
        while (part == MW_PART_ROW_INDICES && matrix->offsets[row + 1] <= k)
            row++;
        const size_t value = part == MW_PART_ROW_OFFSETS      ? matrix->offsets[k]
                             : part == MW_PART_COLUMN_INDICES ? matrix->columns[k]
                             : part == MW_PART_ROW_INDICES    ? row
                                                              : 1;
        ok = mw_sink_put(sink, mw_integer((int64_t)value), error);
    }
    return ok;
}

static void free_state(void *state)
{
    sparse_rows *matrix = state;
    free(matrix->offsets);
    free(matrix->columns);
}

static const mw_data_format format = {
    .parse = generate, .extract = extract, .free_state = free_state, .is_sparse = true};

mw_source *mw_power_law_generate(const char *name, mw_error *error)
{
    mw_source *source = mw_alloc(1, sizeof *source, error);
    if (!source)
        return NULL;
    *source = (mw_source){.format = &format, .path = mw_format(error, "%s", name)};
    if (source->path && generate(source, NULL, error))
        return source;
    mw_source_free(source);
    return NULL;
}
