/* Line numbers say nothing across commits, so accesses are paired by what they are. Two can be a pair only if
 * they are of one kind and space, and use one buffer or one that was renamed. Among those, the surest pairs
 * are taken first: the same text with the same traffic, then the same text, and then texts that are less and
 * less alike. Equals pair off in their order. So when `a[i] + b[i]` becomes `a[2 * i] + b[i]` below a new
 * line that loads `a[0]`, the edited load takes the old one, which leaves `a[0]` as new.
 *
 * Two texts are as alike as their sets of bigrams, by Jaccard's index. */
#include "engine/check/match.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { SET_WORDS = 8, SET_BITS = 64 * SET_WORDS };

/* Scores above those of likeness, which go from 0 to 10. */
enum { SAME_TEXT = 11, SAME_TRAFFIC };

typedef struct {
    const mw_kept_access *access;
    uint64_t bigrams[SET_WORDS];
    bool has_lone_buffer; /* the other side has none of that name */
    bool is_taken;
} candidate;

static candidate *candidates_of(const mw_snapshot *own, const mw_snapshot *other, mw_error *error)
{
    candidate *list = mw_alloc(own->access_count, sizeof *list, error);
    for (size_t k = 0; list && k < own->access_count; k++) {
        candidate *c = &list[k];
        c->access = &own->accesses[k];
        unsigned previous = 0;
        for (const unsigned char *at = (const unsigned char *)c->access->code; *at; at++) {
            if (*at == ' ')
                continue;
            const unsigned bit = (previous * 131 + *at) % SET_BITS;
            c->bigrams[bit / 64] |= UINT64_C(1) << bit % 64;
            previous = *at;
        }
        c->has_lone_buffer = true;
        for (size_t o = 0; c->has_lone_buffer && o < other->access_count; o++)
            c->has_lone_buffer = strcmp(other->accesses[o].buffer, c->access->buffer) != 0;
    }
    return list;
}

static int likeness(const candidate *a, const candidate *b)
{
    int both = 0, either = 0;
    for (size_t k = 0; k < SET_WORDS; k++) {
        both += __builtin_popcountll(a->bigrams[k] & b->bigrams[k]);
        either += __builtin_popcountll(a->bigrams[k] | b->bigrams[k]);
    }
    return either ? 10 * both / either : 0;
}

/* Negative if they cannot be a pair. */
static int score(const candidate *before, const candidate *now)
{
    const mw_kept_access *a = before->access, *b = now->access;
    if (strcmp(a->kind, b->kind) != 0 || strcmp(a->space, b->space) != 0 ||
        (strcmp(a->buffer, b->buffer) != 0 && !(before->has_lone_buffer && now->has_lone_buffer)))
        return -1;
    if (strcmp(a->code, b->code) != 0)
        return likeness(before, now);
    return a->requests == b->requests && a->per_request == b->per_request ? SAME_TRAFFIC : SAME_TEXT;
}

const mw_kept_access **mw_match_accesses(const mw_snapshot *before, const mw_snapshot *now, mw_error *error)
{
    candidate *old = candidates_of(before, now, error), *new = candidates_of(now, before, error);
    const mw_kept_access **former = old && new ? mw_alloc(now->access_count, sizeof(void *), error) : NULL;
    for (int least = SAME_TRAFFIC; former && least >= 0; least--) {
        for (size_t n = 0; n < now->access_count; n++) {
            for (size_t o = 0; !former[n] && o < before->access_count; o++) {
                if (old[o].is_taken || score(&old[o], &new[n]) < least)
                    continue;
                old[o].is_taken = true;
                former[n] = old[o].access;
            }
        }
    }
    free(old);
    free(new);
    return former;
}
