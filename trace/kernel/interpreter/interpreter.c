/* The tracer as a workload: its life, and that of its groups. */
#include "trace/kernel/interpreter/interpreter.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    PREFETCHED_REGISTERS = 16,
    CACHED_BYTES = 256 << 10,
    MAX_GROUP_ITEMS = 65536,
    PATIENCE_INSTRUCTIONS = 2000000
};

/* Beyond these, a loop counts as endless. The second bounds the wait when barriers keep a group's warps in
 * step. */
enum { MAX_WARP_INSTRUCTIONS = 100000000, MAX_GROUP_INSTRUCTIONS = 400000000 };

/* A work-item that writes to a struct argument has a copy of its own. */
static void reset_private_memory(const interpreter *m, warp *w)
{
    uint8_t *memory = memset((uint8_t *)w + m->private_at, 0, w->lanes * m->item_bytes);
    for (size_t k = 0; k < m->kernel->region_count; k++) {
        const region *r = &m->regions[k];
        const uint32_t parameter = m->kernel->regions[k].parameter;
        if (r->space == MW_PRIVATE && r->is_kept && !r->data && parameter != IR_NONE)
            for (unsigned lane = 0; lane < w->lanes; lane++)
                memcpy(memory + lane * m->item_bytes + r->storage_offset, m->arguments[parameter], r->bytes);
    }
}

static mw_group *open_group(mw_workload *workload, uint64_t index, mw_error *error)
{
    interpreter *m = (interpreter *)workload;
    mw_group *group = m->free_groups ? m->free_groups : mw_alloc_lines(m->group_bytes, error);
    if (!group)
        return NULL;
    m->free_groups = group->next_free;
    m->open_bytes += m->group_bytes;
    const uint64_t row = index / m->group_counts[0];
    *group =
        (mw_group){.interpreter = m,
                   .successor = group->successor,
                   .id = {index % m->group_counts[0], row % m->group_counts[1], row / m->group_counts[1]}};
    for (unsigned k = 0; k < workload->group_warps; k++) {
        warp *w = memset(warp_of(group, k), 0, m->registers_at);
        w->index = (uint16_t)k;
        w->lanes = (uint8_t)lanes_of_warp(m, k);
        w->mask = ir_mask(w->lanes);
        if (m->item_bytes > 0)
            reset_private_memory(m, w);
    }
    memset((uint8_t *)group + m->local_at, 0, m->local_bytes);
    return group;
}

/* Which registers have lanes is known only now. Fetched together, they take the time of one miss. */
static void fetch_lanes(const interpreter *m, const warp *w)
{
    const size_t step_bytes = m->program->value_bytes;
    for (size_t at = 0; at < m->program->own_bytes && at < PREFETCHED_REGISTERS * step_bytes;
         at += step_bytes) {
        const warp_value *value = (const warp_value *)((const uint8_t *)w + m->registers_at + at);
        for (unsigned k = 0; !value->is_affine && k < w->lanes; k += 8)
            __builtin_prefetch(&value->lane[k + 4]);
    }
    __builtin_prefetch((const uint8_t *)w + m->waiting_at);
}

/* Thousands of warps take turns, so each has left the host's caches when its turn comes again. They come in
 * the same order every time, which lets one warp fetch the next one's state. */
__attribute__((noinline)) static void expect_next_warp(interpreter *m, mw_group *group, unsigned index)
{
    if (m->latest_group && m->latest_group != group)
        m->latest_group->successor = group;
    m->latest_group = group;
    m->latest_warp = index;
    fetch_lanes(m, warp_of(group, index));
    const bool is_last = index + 1 == m->workload.group_warps;
    if (is_last && !group->successor)
        return;
    const mw_group *next_group = is_last ? group->successor : group;
    const uint8_t *state =
        (const uint8_t *)next_group + m->warps_at + (is_last ? 0 : (index + 1) * m->warp_bytes);
    __builtin_prefetch(next_group);
    __builtin_prefetch(state);
    __builtin_prefetch(state + m->registers_at - 1);
    const size_t step_bytes = m->program->value_bytes;
    for (size_t at = 0; at < m->program->own_bytes && at < PREFETCHED_REGISTERS * step_bytes;
         at += step_bytes)
        __builtin_prefetch(state + m->registers_at + at);
}

/* A warp is suspect once it has run far longer than any that ended. */
static bool next(mw_group *group, unsigned index, mw_event *event, mw_error *error)
{
    interpreter *m = group->interpreter;
    if (m->open_bytes > CACHED_BYTES && (group != m->latest_group || index != m->latest_warp))
        expect_next_warp(m, group, index);
    const uint64_t instructions = warp_of(group, index)->instructions;
    if (instructions > 2 * m->longest_warp && m->instructions > PATIENCE_INSTRUCTIONS &&
        !mw_check_warp_ends(group, index, error))
        return false;
    return mw_interpret_warp(group, index, event, error);
}

static void close_group(mw_group *group)
{
    if (!group)
        return;
    group->interpreter->open_bytes -= group->interpreter->group_bytes;
    group->next_free = group->interpreter->free_groups;
    group->interpreter->free_groups = group;
}

static void rewind_launch(mw_workload *workload)
{
    interpreter *m = (interpreter *)workload;
    mw_overlay_clear(&m->stores);
    for (size_t k = 0; k < m->kernel->region_count; k++)
        m->regions[k].is_overlaid = false;
}

static void close_interpreter(mw_workload *workload)
{
    interpreter *m = (interpreter *)workload;
    while (m->free_groups) {
        mw_group *group = m->free_groups;
        m->free_groups = group->next_free;
        free(group);
    }
    for (size_t k = 0; m->arguments && k < m->kernel->parameter_count; k++)
        free(m->arguments[k]);
    for (size_t k = 0; m->texts && k < m->program->site_count; k++)
        free(m->texts[k]);
    for (size_t k = 0; m->regions && k < m->kernel->region_count; k++)
        free(m->regions[k].relocated);
    mw_overlay_clear(&m->stores);
    mw_plan_free_program(m->program);
    free(m->arguments);
    free(m->texts);
    free(m->reaches);
    free(m->regions);
    free(m->buffers);
    free(m->shared);
    free(m->ids);
    free(m->fixed);
    free(m->ranges);
    free(m);
}

static void sample_loops(mw_workload *workload, double allowance)
{
    ((interpreter *)workload)->allowance = allowance;
}

static mw_workload *open_outline(mw_workload *workload, mw_error *error)
{
    const interpreter *m = (interpreter *)workload;
    program *p = mw_plan_program(m->kernel, m->program->listing, &m->program->codegen, MW_TRACE_OUTLINE,
                                 &m->program->ties, error);
    return p ? mw_interpreter_open(p, m->launch, error) : NULL;
}

static const mw_workload_ops operations = {open_group,        next,         close_group,  rewind_launch,
                                           close_interpreter, sample_loops, open_outline, mw_prove_alike};

static bool measure_launch(interpreter *m, mw_error *error)
{
    const mw_launch *launch = m->launch;
    const uint64_t *required = m->kernel->required_local;
    uint64_t items = 1, groups = 1;
    if (required[0] && memcmp(required, launch->local, sizeof launch->local) != 0)
        return mw_fail_at(error, m->kernel->files[0], m->kernel->line,
                          "%s requires local = %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", which %s does not give",
                          m->kernel->name, required[0], required[1], required[2], launch->case_path);
    for (int k = 0; k < 3; k++) {
        if (launch->local[k] == 0 || __builtin_mul_overflow(items, launch->local[k], &items) ||
            items > MAX_GROUP_ITEMS)
            return mw_fail_at(error, launch->case_path, 0, "a work-group must have 1 to %d work-items",
                              MAX_GROUP_ITEMS);
        m->group_counts[k] = launch->global[k] / launch->local[k];
        if (__builtin_mul_overflow(groups, m->group_counts[k], &groups))
            return mw_fail_at(error, launch->case_path, 0, "the launch has too many work-groups to count");
    }
    m->workload.group_count = groups;
    m->workload.group_items = (unsigned)items;
    m->workload.group_warps = ((unsigned)items + m->workload.warp_lanes - 1) / m->workload.warp_lanes;
    const unsigned share = MAX_GROUP_INSTRUCTIONS / m->workload.group_warps;
    m->instruction_limit =
        m->program->has_barriers && share < MAX_WARP_INSTRUCTIONS ? share : MAX_WARP_INSTRUCTIONS;
    return true;
}

static void lay_out_groups(interpreter *m)
{
    const size_t lanes = m->workload.warp_lanes, blocks = m->kernel->block_count;
    m->loops_at = round_up(sizeof(warp) + m->program->clock_count * sizeof(uint32_t), _Alignof(loop_state));
    m->registers_at =
        round_up(m->loops_at + m->program->counted_depth * sizeof(loop_state), _Alignof(warp_value));
    m->waiting_at = m->registers_at + m->program->own_bytes;
    m->private_at = m->waiting_at + (blocks < lanes ? blocks : lanes) * sizeof(waiting_lanes);
    m->warp_bytes = round_up(m->private_at + lanes * m->item_bytes, MW_HOST_LINE_BYTES);
    m->warps_at = round_up(sizeof(mw_group), MW_HOST_LINE_BYTES);
    m->local_at = m->warps_at + m->workload.group_warps * m->warp_bytes;
    m->group_bytes = m->local_at + m->local_bytes;
}

mw_workload *mw_interpreter_open(program *p, const mw_launch *launch, mw_error *error)
{
    interpreter *m = mw_alloc_lines(sizeof *m, error); /* others may run on other threads */
    if (!m) {
        mw_plan_free_program(p);
        return NULL;
    }
    *m = (interpreter){.workload = {.ops = &operations,
                                    .warp_lanes = p->codegen.warp_lanes,
                                    .item_registers = p->item_registers,
                                    .has_barriers = p->has_barriers,
                                    .is_regular = p->is_regular,
                                    .cold_cache = launch->cold_cache,
                                    .is_cuda = p->kernel->is_cuda,
                                    .has_vendor_code = p->is_listed,
                                    .why_estimated = p->why_estimated,
                                    .overread = launch->allows_overreads ? m->overread.message : NULL,
                                    .spill_bytes = p->spill_bytes,
                                    .has_vendor_totals = p->has_vendor_totals},
                       .launch = launch,
                       .kernel = p->kernel,
                       .program = p,
                       .is_reference = p->mode == MW_TRACE_REFERENCE};
    if (!measure_launch(m, error) || !mw_bind_arguments(m, error) || !mw_bind_constants(m, error) ||
        !mw_bind_sites(m, error) || !mw_prepare_alike(m, error)) {
        close_interpreter(&m->workload);
        return NULL;
    }
    lay_out_groups(m);
    return &m->workload;
}

bool mw_tracer_read_buffer(mw_workload *workload, size_t buffer, void *out, mw_error *error)
{
    const interpreter *m = (const interpreter *)workload;
    if (workload->ops != &operations || buffer >= workload->buffer_count)
        return mw_fail(error, "the tracer has no buffer %zu", buffer);
    const region *r = m->regions;
    while (r->buffer != (int)buffer)
        r++;
    uint8_t *bytes = out;
    if (r->data)
        memcpy(bytes, r->data, r->bytes);
    else if (!mw_contents_read(r->contents, 0, r->bytes, bytes, error))
        return false;
    for (uint64_t at = 0; r->is_overlaid && at < r->bytes; at++)
        bytes[at] = (uint8_t)mw_overlay_load(&m->stores, r->base + at, 1, bytes[at]);
    return true;
}

bool mw_tracer_locate(const mw_workload *workload, const char *name, uint64_t *base)
{
    const interpreter *m = (const interpreter *)workload;
    for (size_t k = 0; k < m->kernel->region_count; k++) {
        const ir_region *declared = &m->kernel->regions[k];
        *base = m->regions[k].base;
        if (name ? declared->parameter != IR_NONE &&
                       strcmp(m->kernel->parameters[declared->parameter].name, name) == 0
                 : declared->is_dynamic)
            return true;
    }
    return false;
}

void mw_tracer_limit_warps(mw_workload *workload, uint64_t instructions)
{
    ((interpreter *)workload)->instruction_limit = instructions;
}
