/* Joins scalar loads and stores into the accesses that the device's compiler would issue. Only the requests
 * merge: the interpreter still moves each value where the kernel does. */
#include "trace/kernel/schedule/plan.h"

#include <stdlib.h>

enum { MAX_CANDIDATES = 256, MAX_DISTANCE = 4096 /* instructions */ };

bool mw_may_alias(const plan *p, ir_value x, ir_value y)
{
    const ir_instruction *a = &p->code[x], *b = &p->code[y];
    if (a->in[0] == b->in[0])
        return a->constant - b->constant < ir_access_bytes(b) ||
               b->constant - a->constant < ir_access_bytes(a);
    return a->target.regions & b->target.regions ||
           (a->target.regions & p->aliased_regions && b->target.regions & p->aliased_regions);
}

typedef struct {
    int64_t offset;
    ir_value access;
} candidate;

static int by_offset(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->access > b->access) - (a->access < b->access);
}

/* NVIDIA's back end merges only accesses to local memory, and its listing says which. */
static bool stands_alone(const plan *p, const ir_instruction *access)
{
    return access->is_volatile || access->how.op == OP_ATOMIC ||
           (p->kernel->is_optimised && (p->listing || access->target.spaces != 1U << MW_LOCAL));
}

static bool can_join(const plan *p, const ir_instruction *first, const ir_instruction *other)
{
    return other->how.op == first->how.op && other->in[0] == first->in[0] &&
           ir_guard(other) == ir_guard(first) && (other->origin == first->origin || !stands_alone(p, other));
}

static bool conflicts(const plan *p, ir_value access, const candidate *others, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (mw_may_alias(p, access, others[k].access))
            return true;
    return false;
}

/* The accesses from `first` on that could all issue together: loads at the first, and stores at the last. */
static size_t find_candidates(const plan *p, ir_value first, candidate *found)
{
    const ir_instruction *code = p->code;
    const ir_value end = p->kernel->blocks[code[first].block].end;
    const bool are_loads = code[first].how.op == OP_LOAD;
    candidate passed[MAX_CANDIDATES]; /* stores that a load would have to overtake */
    size_t count = 0, passed_count = 0;
    for (ir_value v = first;
         v < end && v - first < MAX_DISTANCE && count < MAX_CANDIDATES && passed_count < MAX_CANDIDATES;
         v++) {
        if (!makes_request(p, v))
            continue;
        if (stands_alone(p, &code[first]) && code[v].origin != code[first].origin)
            break;
        const candidate here = {(int64_t)code[v].constant, v};
        if (!are_loads && conflicts(p, v, found, count))
            break;
        if (!p->notes[v].leader && can_join(p, &code[first], &code[v]) &&
            !conflicts(p, v, passed, passed_count))
            found[count++] = here;
        else if (are_loads && code[v].how.op != OP_LOAD)
            passed[passed_count++] = here;
    }
    return count;
}

/* How many of the sorted candidates make the widest access that starts with the first. */
static size_t widest_run(const plan *p, const candidate *run, size_t count)
{
    const ir_instruction *first = &p->code[run[0].access];
    size_t best = 1;
    uint64_t bytes = 0;
    for (size_t k = 0; k < count && p->code[run[k].access].constant == first->constant + bytes; k++) {
        bytes += ir_access_bytes(&p->code[run[k].access]);
        if (bytes > p->codegen->max_access_bytes ||
            (p->codegen->merge_needs_alignment && bytes > first->alignment_bytes))
            break;
        const bool is_three_words = bytes == 12 && !p->codegen->merge_needs_alignment;
        if ((bytes & (bytes - 1)) == 0 || is_three_words)
            best = k + 1;
    }
    return best;
}

static void join(plan *p, const candidate *run, size_t count)
{
    const bool are_loads = p->code[run[0].access].how.op == OP_LOAD;
    ir_value leader = run[0].access;
    uint32_t bytes = 0;
    for (size_t k = 0; k < count; k++) {
        if (are_loads == (run[k].access < leader))
            leader = run[k].access;
        bytes += ir_access_bytes(&p->code[run[k].access]);
    }
    for (size_t k = 0; k < count; k++) {
        p->notes[run[k].access].leader = leader;
        p->notes[run[k].access].next_member = run[(k + 1) % count].access;
    }
    p->notes[leader].merged_offset = (uint64_t)run[0].offset;
    p->notes[leader].merged_bytes = bytes;
}

bool mw_plan_merges(plan *p, mw_error *error)
{
    (void)error;
    for (size_t k = 0; k < p->kernel->region_count; k++)
        if (p->kernel->regions[k].may_be_aliased)
            p->aliased_regions |= ir_region_bit(k);
    for (ir_value v = 0; v < p->kernel->code_count; v++) {
        if (!makes_request(p, v) || p->notes[v].leader)
            continue;
        candidate found[MAX_CANDIDATES] = {{(int64_t)p->code[v].constant, v}};
        const size_t count = find_candidates(p, v, found);
        qsort(found, count, sizeof *found, by_offset);
        for (size_t at = 0, length; at < count; at += length) {
            length = widest_run(p, found + at, count - at);
            join(p, found + at, length);
        }
    }
    return true;
}
