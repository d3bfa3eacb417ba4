#include "model/sampling/strata.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

/* A cell holds one band of the launch, and one grade of lengths. Past MW_MOST_STRATA, a group joins the
 * nearest. */
enum { BANDS = 64, GRADES_AN_OCTAVE = 4, PIECES = 8, RECENT_CELLS = 256 };

typedef struct mw_cell_key {
    uint64_t band;
    int grade;
} cell_key;

static unsigned heat_of(const mw_work *work)
{
    return work->hot_lanes > work->atomic_lanes / 2 ? 2 : work->hot_lanes > work->atomic_lanes / 16;
}

static mw_surveyed_stratum *find_stratum(mw_strata *strata, mw_surveyed_stratum wanted, mw_error *error)
{
    mw_surveyed_stratum *nearest = NULL;
    double least = INFINITY;
    for (mw_surveyed_stratum *s = strata->strata; s < strata->strata + strata->count && least > 0; s++) {
        const double distance =
            abs(s->octave - wanted.octave) + (s->phase != wanted.phase) + (s->heat != wanted.heat);
        nearest = distance < least ? s : nearest;
        least = distance < least ? distance : least;
    }
    if (least == 0 || strata->count == MW_MOST_STRATA)
        return nearest;
    if (!mw_grow(strata->strata, strata->capacity, strata->count, error) ||
        !(wanted.work.sites = mw_alloc(strata->site_count, sizeof(mw_site_work), error)))
        return NULL;
    strata->strata[strata->count] = wanted;
    return &strata->strata[strata->count++];
}

static void add_all(double *to, const double *from, size_t count, double times)
{
    for (size_t k = 0; k < count; k++)
        to[k] += times * from[k];
}

static void add_work(mw_work *to, const mw_work *from, size_t site_count, double times)
{
    for (size_t site = 0; site < site_count; site++) {
        to->sites[site].requests += times * from->sites[site].requests;
        to->sites[site].lanes += times * from->sites[site].lanes;
        to->sites[site].excess += times * from->sites[site].excess;
    }
    add_all(to->work, from->work, MW_PIPE_COUNT, times);
    add_all(to->warp_steps, from->warp_steps, MW_STEP_COUNT, times);
    add_all(to->slowest_steps, from->slowest_steps, MW_STEP_COUNT, times);
    to->unluckiness += times * from->unluckiness;
    to->events += times * from->events;
    to->barriers += times * from->barriers;
    to->atomic_lanes += times * from->atomic_lanes;
    to->hot_lanes += times * from->hot_lanes;
}

/* Until the survey is finished, a cell's length is the sum of its groups' cycles. */
static bool add_to_cell(mw_strata *strata, cell_key key, mw_cell more, mw_error *error)
{
    for (size_t k = strata->cell_count; k-- > 0 && k + RECENT_CELLS > strata->cell_count;) {
        mw_cell *cell = &strata->cells[k];
        if (strata->cell_keys[k].band != key.band || strata->cell_keys[k].grade != key.grade ||
            cell->stratum != more.stratum)
            continue;
        *cell = (mw_cell){more.first < cell->first ? more.first : cell->first,
                          more.last > cell->last ? more.last : cell->last, cell->groups + more.groups,
                          cell->length + more.length, more.stratum};
        return true;
    }
    if (!mw_grow(strata->cells, strata->cell_capacity, strata->cell_count, error) ||
        !mw_grow(strata->cell_keys, strata->key_capacity, strata->cell_count, error))
        return false;
    strata->cell_keys[strata->cell_count] = key;
    strata->cells[strata->cell_count++] = more;
    return true;
}

static bool add_run(mw_strata *strata, mw_run run, bool follows, mw_error *error)
{
    if (follows && strata->run_count > 0 && strata->runs[strata->run_count - 1].stratum == run.stratum)
        return true;
    if (!mw_grow(strata->runs, strata->run_capacity, strata->run_count, error))
        return false;
    strata->runs[strata->run_count++] = run;
    return true;
}

/* A group's start counts as a round trip, so that an empty one has a length too. */
static double cycles_of(const mw_strata *strata, const mw_work *work, double groups)
{
    const double start[MW_STEP_COUNT] = {[MW_STEP_GLOBAL] = 1};
    return mw_path_cycles(strata->hardware, work->slowest_steps) +
           groups * (1 + mw_path_cycles(strata->hardware, start));
}

bool mw_strata_add(mw_strata *strata, uint64_t first, uint64_t count, uint64_t surveyed, const mw_work *work,
                   mw_error *error)
{
    const double cycles = cycles_of(strata, work, 1);
    strata->first_cycles = strata->first_cycles > 0 ? strata->first_cycles : cycles;
    const double octaves = cycles == strata->first_cycles ? 0 : log2(cycles / strata->first_cycles);
    const uint64_t band_groups = (strata->group_count - 1) / BANDS + 1, end = first + count;
    for (uint64_t next; first < end; first = next) {
        const uint64_t band = first / band_groups, change = mw_next_phase_change(&strata->phases, first);
        next = end - band * band_groups > band_groups ? (band + 1) * band_groups : end;
        next = change < next ? change : next;
        const double groups = (double)(next - first);
        mw_surveyed_stratum *s =
            find_stratum(strata,
                         (mw_surveyed_stratum){.phase = mw_phase_of(&strata->phases, first),
                                               .heat = heat_of(work),
                                               .octave = (int)lround(octaves)},
                         error);
        if (!s)
            return false;
        const unsigned index = (unsigned)(s - strata->strata);
        s->groups += groups;
        add_work(&s->work, work, strata->site_count, groups);
        const mw_run run = {first, surveyed >= first && surveyed < next ? surveyed : first, index};
        const bool follows = first == strata->end;
        strata->end = next;
        if (!add_run(strata, run, follows, error) ||
            !add_to_cell(strata, (cell_key){band, (int)lround(octaves * GRADES_AN_OCTAVE)},
                         (mw_cell){(double)first, (double)(next - 1), groups, groups * cycles, index}, error))
            return false;
    }
    return true;
}

static int by_first(const void *left, const void *right)
{
    const mw_run *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

static bool is_even(const mw_strata *strata)
{
    for (size_t k = 0; k < strata->cell_count; k++)
        if (strata->cell_keys[k].grade != 0)
            return false;
    return strata->count == 1;
}

static int by_middle(const void *left, const void *right)
{
    const mw_cell *a = left, *b = right;
    const double gap = a->first + a->last - (b->first + b->last);
    return gap != 0                   ? (gap > 0) - (gap < 0)
           : a->stratum != b->stratum ? (int)a->stratum - (int)b->stratum
                                      : (a->length > b->length) - (a->length < b->length);
}

/* The cells of a band are mixed, so each is cut into pieces that take their turns. */
static bool interleave_cells(mw_strata *strata, mw_error *error)
{
    mw_cell *pieces = mw_alloc(strata->cell_count * PIECES, sizeof *pieces, error);
    size_t count = 0;
    for (const mw_cell *cell = strata->cells; pieces && cell < strata->cells + strata->cell_count; cell++) {
        const unsigned parts = (unsigned)fmin(cell->groups, PIECES);
        const double spacing = (cell->last - cell->first) / fmax(cell->groups - 1, 1);
        for (unsigned k = 0; k < parts; k++) {
            const double from = floor(cell->groups * k / parts), to = floor(cell->groups * (k + 1) / parts);
            pieces[count++] = (mw_cell){cell->first + from * spacing, cell->first + (to - 1) * spacing,
                                        to - from, cell->length, cell->stratum};
        }
    }
    if (!pieces)
        return false;
    qsort(pieces, count, sizeof *pieces, by_middle);
    free(strata->cells);
    strata->cells = pieces;
    strata->cell_count = count;
    return true;
}

bool mw_strata_finish(mw_strata *strata, mw_error *error)
{
    qsort(strata->runs, strata->run_count, sizeof *strata->runs, by_first);
    for (mw_cell *cell = strata->cells; cell < strata->cells + strata->cell_count; cell++) {
        const mw_surveyed_stratum *s = &strata->strata[cell->stratum];
        cell->length *= s->groups / cell->groups / cycles_of(strata, &s->work, s->groups);
    }
    if (!is_even(strata))
        return interleave_cells(strata, error);
    const double groups = (double)strata->group_count;
    strata->cells[0] = (mw_cell){0, groups - 1, groups, 1, 0};
    strata->cell_count = 1;
    return true;
}

size_t mw_run_of(const mw_strata *strata, uint64_t group)
{
    size_t low = 0, end = strata->run_count;
    while (end - low > 1) {
        const size_t middle = low + (end - low) / 2;
        *(strata->runs[middle].first <= group ? &low : &end) = middle;
    }
    return low;
}

void mw_strata_release(mw_strata *strata)
{
    for (size_t k = 0; k < strata->count; k++)
        free(strata->strata[k].work.sites);
    free(strata->strata);
    free(strata->runs);
    free(strata->cells);
    free(strata->cell_keys);
}
