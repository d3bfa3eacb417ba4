/* The log of NVBit's mem_trace tool, mixed with the traced program's own output. */
#include "trace/file/import/sass.h"

#include <inttypes.h>
#include <string.h>

enum { REMEMBERED_LAUNCHES = 16, WARP_SLOTS = 64 };

/* What a LAUNCH line says. */
typedef struct {
    uint64_t id;
    bool is_waiting; /* no access has claimed it yet */
    bool has_grid;
    uint64_t grid[3];
    mw_workload shape;
    char name[128];
} launch;

typedef struct {
    uint64_t id;
    launch launch;
    mw_kernel_writer *writer;
    mw_id_map slots; /* by block: a bit for each hardware slot that its warps ran in */
    unsigned most_warps;
} kernel;

typedef struct {
    mw_trace_writer *writer;
    mw_sass_decoder decoder;
    launch launches[REMEMBERED_LAUNCHES]; /* a ring */
    size_t launch_count;
    bool ids_agree;                   /* some versions count LAUNCH lines from 1, and accesses from 0 */
    kernel open[REMEMBERED_LAUNCHES]; /* oldest first */
    size_t open_count;
    mw_id_map finished;
} reader;

/* The text after `field`, or NULL. */
static const char *after(const char *line, const char *field)
{
    const char *found = strstr(line, field);
    return found ? found + strlen(field) : NULL;
}

static uint64_t number_after(const char *line, const char *field, uint64_t most)
{
    const char *text = after(line, field);
    uint64_t number;
    return text && mw_scan_decimal(&text, &number) && number <= most ? number : 0;
}

static bool read_launch(reader *r, const char *line, mw_error *error)
{
    launch *l = &r->launches[r->launch_count++ % REMEMBERED_LAUNCHES];
    *l = (launch){.id = number_after(line, "grid launch id ", UINT64_MAX), .is_waiting = true};
    r->ids_agree |= l->id == 0;
    const char *name = after(line, "Kernel name "), *name_end = name ? strstr(name, " - ") : NULL;
    if (name_end)
        snprintf(l->name, sizeof l->name, "%.*s", (int)(name_end - name), name);
    l->shape.item_registers = (unsigned)number_after(line, "- nregs ", UINT16_MAX);
    l->shape.local_bytes = number_after(line, "- shmem ", UINT32_MAX);

    const char *grid = after(line, "- grid size "), *block_text = after(line, "- block size ");
    uint64_t block[3], groups;
    l->has_grid = grid != NULL;
    if (grid && (!block_text || !mw_scan_triple(grid, l->grid) || !mw_scan_triple(block_text, block)))
        return mw_fail(error,
                       "a LAUNCH line gives 'grid size x,y,z - block size x,y,z'; is the log truncated?");
    return !grid || mw_cuda_launch_size(l->grid, block, &groups, &l->shape.group_items, error);
}

/* The newest LAUNCH line that can be this launch's, or an empty one. */
static launch claim_launch(reader *r, uint64_t id)
{
    for (size_t age = 1; age <= REMEMBERED_LAUNCHES && age <= r->launch_count; age++) {
        launch *l = &r->launches[(r->launch_count - age) % REMEMBERED_LAUNCHES];
        if (l->is_waiting && (l->id == id || (l->id == id + 1 && !r->ids_agree))) {
            l->is_waiting = false;
            return *l;
        }
    }
    return (launch){0};
}

static void drop_oldest(reader *r)
{
    mw_kernel_writer_free(r->open[0].writer);
    mw_id_map_free(&r->open[0].slots);
    memmove(r->open, r->open + 1, --r->open_count * sizeof *r->open);
}

static bool finish_oldest(reader *r, mw_error *error)
{
    kernel *k = &r->open[0];
    mw_workload *shape = &k->launch.shape;
    shape->is_cuda = shape->is_from_device = true;
    shape->why_estimated = "a mem_trace log holds the accesses, but not the waits or other instructions";
    shape->warp_lanes = MW_SASS_LANES;
    if (shape->group_items <= (k->most_warps - 1) * MW_SASS_LANES)
        shape->group_items = k->most_warps * MW_SASS_LANES;
    const bool ok = mw_kernel_finish(k->writer, &(mw_trace_kernel){.name = k->launch.name}, shape,
                                     MW_TRACE_NO_DEPTHS | MW_TRACE_WARP_SLOTS, error) &&
                    mw_id_map_put(&r->finished, k->id, 1, error);
    drop_oldest(r);
    return ok;
}

static kernel *find_kernel(reader *r, uint64_t id, mw_error *error)
{
    for (size_t k = r->open_count; k-- > 0;)
        if (r->open[k].id == id)
            return &r->open[k];
    if (mw_id_map_get(&r->finished, id)) {
        mw_error_set(error, false, "launch %" PRIu64 " resumes after %d later ones; are two logs joined?", id,
                     REMEMBERED_LAUNCHES);
        return NULL;
    }
    if ((r->open_count && !mw_kernel_flush(r->open[r->open_count - 1].writer, error)) ||
        (r->open_count == REMEMBERED_LAUNCHES && !finish_oldest(r, error)))
        return NULL;
    kernel *k = &r->open[r->open_count++];
    *k = (kernel){.id = id, .launch = claim_launch(r, id), .writer = mw_kernel_writer_new(r->writer, error)};
    return k->writer ? k : NULL;
}

/* The log has no mask: an inactive lane's address is 0. But so is that of the first word of shared memory,
 * so there the first lane counts, and so does every lane when all are 0. */
static bool read_addresses(const char *text, const mw_sass_opcode *opcode, mw_event *request, mw_error *error)
{
    request->mask = 0;
    for (unsigned lane = 0; lane < MW_SASS_LANES; lane++) {
        const char *start = mw_skip_blanks(text);
        if (!*start)
            return mw_fail(error, "the line has %u of its 32 addresses; is the log truncated?", lane);
        if (!mw_scan_hexadecimal(&text, &request->address[lane]) || (unsigned char)*text > ' ') {
            const mw_word word = mw_next_word(&start);
            return mw_fail(error, "expected an address, not '%.*s'", MW_SHOW_WORD(word));
        }
        request->mask |= (uint64_t)(request->address[lane] != 0) << lane;
    }
    if (opcode->space != MW_GLOBAL)
        request->mask |= request->mask ? request->mask >> 1 & 1 : UINT32_MAX;
    request->mask &= opcode->lanes;
    return true;
}

static bool note_slot(kernel *k, uint64_t group, uint64_t slot, mw_error *error)
{
    const uint64_t slots = mw_id_map_get(&k->slots, group) | UINT64_C(1) << slot;
    const unsigned warps = (unsigned)__builtin_popcountll(slots);
    k->most_warps = warps > k->most_warps ? warps : k->most_warps;
    return mw_id_map_put(&k->slots, group, slots, error);
}

static bool find_site(kernel *k, const mw_sass_opcode *opcode, mw_word name, mw_site site, uint32_t *index,
                      mw_error *error)
{
    const uint64_t key = opcode->id + site.space;
    if (mw_kernel_find_site(k->writer, key, index))
        return true;
    char text[48];
    snprintf(text, sizeof text, "%.*s", MW_SHOW_WORD(name));
    site.text = text;
    return mw_kernel_add_site(k->writer, key, &site, index, error);
}

/* `text` is what follows "grid_launch_id": "N - CTA x,y,z - warp W - OPCODE - ADDRESSES". */
static bool read_access(reader *r, const char *text, mw_error *error)
{
    uint64_t id, block[3], slot, group;
    const bool has_place = mw_scan_decimal(&text, &id) && (text = after(text, "- CTA ")) &&
                           mw_scan_triple(text, block) && (text = after(text, "- warp ")) &&
                           mw_scan_decimal(&text, &slot) && (text = after(text, "- "));
    const mw_word name = has_place ? mw_next_word(&text) : (mw_word){0};
    if (!has_place || !(text = after(text, "-")))
        return mw_fail(error,
                       "expected 'grid_launch_id N - CTA x,y,z - warp W - OPCODE -'; is the log truncated?");
    if (slot >= WARP_SLOTS)
        return mw_fail(error, "no SM has a warp %" PRIu64, slot);
    const mw_sass_opcode *opcode = mw_sass_decode(&r->decoder, name, error);
    mw_event request = {.kind = MW_REQUEST, .work[MW_PIPE_ISSUE] = 1};
    if (!opcode || !read_addresses(text, opcode, &request, error))
        return false;
    if (!request.mask || opcode->role == MW_SASS_NO_DATA)
        return true;
    mw_site site;
    kernel *k = find_kernel(r, id, error);
    return k && mw_cuda_block_number(block, k->launch.has_grid ? k->launch.grid : NULL, &group, error) &&
           mw_sass_place(&r->decoder, opcode, name, 4, &request, &site, error) &&
           find_site(k, opcode, name, site, &request.site, error) && note_slot(k, group, slot, error) &&
           mw_kernel_add_event(k->writer, group, (unsigned)slot, &request, error);
}

static bool read_line(reader *r, const char *line, mw_error *error)
{
    const char *text = after(line, "MEMTRACE: CTX ");
    if (!text)
        return true;
    const char *access = after(text, "- grid_launch_id ");
    if (access)
        return read_access(r, access, error);
    if (strstr(text, "- LAUNCH -"))
        return read_launch(r, text, error);
    /* With TOOL_VERBOSE it also reports on its own work, after a comma. */
    return (strchr(text, ',') && !strstr(text, "LAUNCH")) ||
           mw_fail(error, "this MEMTRACE line is no launch and no access; is the log truncated?");
}

static bool read_all(reader *r, mw_lines *lines, mw_error *error)
{
    for (char *line;;) {
        if (!mw_lines_next(lines, &line, error))
            return false;
        if (!line)
            break;
        if (!read_line(r, line, error))
            return mw_lines_blame(lines, error);
    }
    if (!r->open_count)
        return mw_fail_at(error, lines->path, 0, "%s",
                          r->launch_count
                              ? "the log has launches but no memory accesses"
                              : "this is no case file, and no trace in a format that memwall reads "
                                "(Accel-Sim, NVBit mem_trace, CSV with an address column, or its own)");
    while (r->open_count)
        if (!finish_oldest(r, error))
            return false;
    return true;
}

bool mw_import_nvbit(mw_lines *lines, mw_trace_writer *writer, mw_error *error)
{
    reader r = {.writer = writer};
    const bool ok = read_all(&r, lines, error);
    while (r.open_count)
        drop_oldest(&r);
    mw_sass_decoder_free(&r.decoder);
    mw_id_map_free(&r.finished);
    return ok;
}
