/* One request on its way through the levels. Each level takes all the request's lines before the next takes
 * any, which gives the host time to fetch the next level's tags. */
#include "model/memory/frames.h"
#include "model/memory/hierarchy.h"

typedef struct {
    mw_hierarchy *memory;
    const mw_site_path *site;
    mw_cache *l1, *cluster; /* the first may be the scalar cache */
    mw_source hit;          /* which it is */
    mw_l2_client client;
    double *n;
} memory_access;

/* Groups are dealt out to private partitions in turn, whichever has room. */
static unsigned partition_of(const mw_hierarchy *memory, unsigned sm, uint64_t group)
{
    return memory->l2.is_private ? (uint32_t)group % memory->l2.partitions.count
                                 : memory->sm_paths[sm].partition;
}

static inline memory_access start_access(mw_hierarchy *memory, unsigned sm, uint32_t site_index,
                                         mw_counts *sites)
{
    const mw_site_path *site = &memory->site_paths[site_index];
    const mw_sm_path *path = &memory->sm_paths[sm];
    const unsigned partition = partition_of(memory, sm, memory->group);
    return (memory_access){.memory = memory,
                           .site = site,
                           .l1 = site->is_scalar ? path->scalar : path->l1,
                           .hit = site->is_scalar ? MW_FROM_SCALAR_CACHE : MW_FROM_L1,
                           .cluster = path->cluster,
                           .client = {site->access, sm, partition, site_index, site->buffer, site->is_read,
                                      memory->is_in_step, site->is_resident, sites},
                           .n = sites[site_index].n};
}

static void translate(const memory_access *access, uint64_t address)
{
    /* An empty slot is a page that the previous launch would have left there. */
    access->n[MW_N_PAGE_WALKS] +=
        mw_cache_touch(&access->memory->tlb, (uint32_t)(address >> access->memory->page_shift)).evicted;
}

static void cross_host_link(const memory_access *access, mw_packet *packet)
{
    const unsigned bytes = mw_sector_count(packet->sectors) << access->memory->sector_shift;
    access->n[MW_N_HOST_REQUESTS]++;
    access->n[MW_N_HOST_READ_BYTES] += access->client.access != MW_STORE ? bytes : 0;
    access->n[MW_N_HOST_WRITE_BYTES] += access->client.access != MW_LOAD ? bytes : 0;
    packet->reply = (mw_l2_reply){.wait = MW_FROM_HOST};
}

/* A store of whole sectors needs no header beside them, and an atomic on one word travels in its header. */
static void count_written_flits(const memory_access *access, const mw_packet *packet)
{
    const bool is_store = access->client.access == MW_STORE;
    bool is_partial = false;
    for (unsigned left = is_store ? packet->sectors : 0; left; left &= left - 1)
        is_partial |= packet->payload[__builtin_ctz(left)] != MW_WHOLE_SECTOR;
    const bool fits_in_header = !is_store && packet->payload[MW_PAYLOAD_PASSES] == 1 &&
                                packet->payload[MW_PAYLOAD_OPERAND_BYTES] <= access->site->header_bytes;
    access->n[MW_N_SENT_HEADERS] += !is_store || is_partial;
    access->n[MW_N_SENT_SECTORS] += fits_in_header ? 0 : mw_sector_count(packet->sectors);
}

/* Of the sectors that lanes asked for, those that the nearest part of the L2 did not serve. */
static void count_farther(const memory_access *access, const mw_packet *packets, unsigned count)
{
    unsigned from_far = 0, from_l3 = 0, from_dram = 0;
    for (const mw_packet *p = packets; p < packets + count; p++) {
        from_far += mw_sector_count(p->wanted & p->reply.from_far);
        from_l3 += mw_sector_count(p->wanted & p->reply.from_l3);
        from_dram += mw_sector_count(p->wanted & p->reply.from_dram);
    }
    access->n[MW_N_SERVED + MW_FROM_L2] -= from_far + from_l3 + from_dram;
    access->n[MW_N_SERVED + MW_FROM_FAR_L2] += from_far;
    access->n[MW_N_SERVED + MW_FROM_L3] += from_l3;
    access->n[MW_N_SERVED + MW_FROM_DRAM] += from_dram;
}

/* Moves the packets between the SM and the L2 or the host, and fills in their replies. */
static inline void leave_sm(const memory_access *access, mw_packet *packets, unsigned count)
{
    const bool is_load = access->client.access == MW_LOAD;
    unsigned moved = 0, wanted = 0;
    for (const mw_packet *p = packets; p < packets + count; p++) {
        moved += mw_sector_count(p->sectors);
        wanted += mw_sector_count(p->wanted);
    }
    for (unsigned k = 0; !is_load && k < count; k++)
        count_written_flits(access, &packets[k]);
    for (unsigned k = 0; access->memory->tlb.sets && k < count; k++)
        translate(access, mw_route_address(packets[k].line));
    for (unsigned k = 0; access->site->in_host && k < count; k++)
        cross_host_link(access, &packets[k]);
    access->n[MW_N_PORT_REQUESTS] += count;
    access->n[MW_N_SENT_HEADERS] += is_load ? count : 0;
    access->n[is_load ? MW_N_PORT_READ_SECTORS : MW_N_PORT_WRITE_SECTORS] += moved;
    access->n[MW_N_SERVED + (access->site->in_host ? MW_FROM_HOST : MW_FROM_L2)] += wanted;
    if (!access->site->in_host && mw_l2_serve(&access->memory->l2, &access->client, packets, count))
        count_farther(access, packets, count);
}

/* Returns how many packets went on. */
static __attribute__((noinline)) unsigned load_through_cluster(const memory_access *access,
                                                               mw_packet *packets, unsigned count)
{
    const mw_clock *clock = &access->memory->l2.clock;
    unsigned sent = 0;
    for (mw_packet *p = packets; p < packets + count; p++) {
        const mw_line line = mw_cache_touch(
            access->cluster, (uint32_t)(mw_route_address(p->line) >> access->memory->line_shift));
        const uint8_t held = line.set->valid[line.way];
        line.set->valid[line.way] |= p->sectors;
        access->n[MW_N_CLUSTER_SECTORS] += mw_sector_count(p->sectors);
        access->n[MW_N_SERVED + MW_FROM_CLUSTER] += mw_sector_count(p->wanted & held);
        p->sectors &= (uint8_t)~held;
        p->wanted &= (uint8_t)~held;
        p->reply.wait =
            (uint8_t)(mw_is_on_its_way(clock, line.set->fill_tick[line.way]) && held ? mw_fill_source(line)
                                                                                     : MW_FROM_CLUSTER);
        if (p->sectors) {
            leave_sm(access, p, 1);
            mw_note_fill(line, p->reply.wait, mw_fill_tick(clock, (mw_source)p->reply.wait));
            sent++;
        }
    }
    return sent;
}

static inline unsigned send_packets(const memory_access *access, mw_packet *packets, unsigned count)
{
    if (access->cluster->sets && access->client.access == MW_LOAD)
        return load_through_cluster(access, packets, count);
    if (count > 0)
        leave_sm(access, packets, count);
    return count;
}

static inline void wait_for(mw_outcome *outcome, mw_source wait, unsigned lines)
{
    outcome->slow_lines =
        wait > outcome->wait ? lines : outcome->slow_lines + (wait == outcome->wait ? lines : 0);
    outcome->wait = wait > outcome->wait ? wait : outcome->wait;
}

/* Returns how many packets go for what is missing, and notes the way in which each will land. A line that
 * hits may still have to wait for an earlier request's data. */
static inline unsigned search_l1(const memory_access *access, const mw_routed *request, mw_packet *misses,
                                 mw_outcome *outcome)
{
    const mw_hierarchy *memory = access->memory;
    const mw_route *lines = mw_routes_of(request), *end = lines + request->line_count;
    const unsigned shift = memory->line_shift, partition = access->client.partition;
    const uint8_t oldest_age = mw_oldest_age(access->l1);
    mw_cache_set *sets = access->l1->sets;
    const bool was_expected = request->line_count <= MW_MOST_EXPECTED_LINES;
    for (const mw_route *route = lines; !was_expected && route < end; route++)
        mw_set_prefetch(&sets[route->l1_set], false);
    unsigned served = 0;
    mw_packet *miss = misses;
    for (const mw_route *route = lines; route < end; route++) {
        const unsigned sectors = mw_route_sectors(route);
        const mw_line line =
            mw_set_claim(&sets[route->l1_set], oldest_age, (uint32_t)(mw_route_address(route) >> shift));
        const unsigned held = line.missed ? 0 : line.set->valid[line.way], missing = sectors & ~held;
        if (held)
            served += mw_sector_count(sectors & held);
        if (missing) {
            const unsigned fetched = memory->fetches[missing] & ~held;
            line.set->valid[line.way] = (uint8_t)(held | fetched);
            *miss++ = (mw_packet){.line = route,
                                  .sectors = (uint8_t)fetched,
                                  .wanted = (uint8_t)missing,
                                  .way = (uint8_t)line.way};
            if (!was_expected)
                mw_l2_prefetch(&memory->l2, MW_LOAD, partition, route);
        } else if (mw_is_on_its_way(&memory->l2.clock, line.set->fill_tick[line.way])) {
            wait_for(outcome, (mw_source)mw_fill_source(line), 0);
        }
    }
    access->n[MW_N_SERVED + access->hit] += served;
    return (unsigned)(miss - misses);
}

static inline mw_outcome load_through_l1(const memory_access *access, const mw_routed *request)
{
    mw_packet misses[MW_MAX_TRANSACTIONS];
    mw_outcome outcome = {.wait = access->hit, .lines = request->line_count};
    const unsigned miss_count = search_l1(access, request, misses, &outcome);
    outcome.lines_sent = send_packets(access, misses, miss_count);
    mw_cache_set *sets = access->l1->sets;
    /* Neighbours mostly come from one source. */
    for (const mw_packet *p = misses, *end = p + miss_count; p < end;) {
        const mw_source source = (mw_source)p->reply.wait;
        const uint16_t tick = mw_fill_tick(&access->memory->l2.clock, source);
        const mw_packet *first = p;
        for (; p < end && p->reply.wait == source; p++) {
            outcome.sectors_moved += mw_sector_count(p->sectors);
            mw_note_fill((mw_line){.set = &sets[p->line->l1_set], .way = p->way}, source, tick);
        }
        wait_for(&outcome, source, (unsigned)(p - first));
    }
    return outcome;
}

/* For atomics, which are done in the L2, for loads that ask to, and for an SM with no L1. */
static __attribute__((noinline)) mw_outcome bypass_l1(const memory_access *access, const mw_routed *request)
{
    const mw_route *lines = mw_routes_of(request);
    const unsigned count = request->line_count;
    mw_packet packets[MW_MAX_TRANSACTIONS];
    for (size_t k = 0; k < count; k++) {
        mw_l2_prefetch(&access->memory->l2, access->client.access, access->client.partition, &lines[k]);
        packets[k] = (mw_packet){.line = &lines[k],
                                 .payload = mw_payload_of(request) + k * access->site->payload_words,
                                 .sectors = mw_route_sectors(&lines[k]),
                                 .wanted = mw_route_sectors(&lines[k])};
    }
    mw_outcome outcome = {.wait = MW_FROM_L1,
                          .lines = count,
                          .lines_sent = send_packets(access, packets, count),
                          .sectors_moved = request->sectors};
    for (unsigned k = 0; k < count; k++)
        wait_for(&outcome, (mw_source)packets[k].reply.wait, 1);
    return outcome;
}

/* Each line is charged to the site that first wrote it. */
static void send_stores(mw_hierarchy *memory, unsigned sm, const mw_pushed_lines *pushed, mw_counts *sites)
{
    mw_packet packets[MW_MAX_TRANSACTIONS];
    for (unsigned first = 0, end = 0; first < pushed->count; first = end) {
        for (; end < pushed->count && pushed->sites[end] == pushed->sites[first]; end++) {
            const mw_stored_line *store = &pushed->lines[end];
            const uint8_t sectors = mw_route_sectors(&store->line);
            packets[end] = (mw_packet){
                .line = &store->line, .payload = store->written, .sectors = sectors, .wanted = sectors};
        }
        const memory_access access = start_access(memory, sm, pushed->sites[first], sites);
        leave_sm(&access, packets + first, end - first);
    }
}

/* The L1 writes through. */
static __attribute__((noinline)) mw_outcome store_lines(const memory_access *access, const mw_routed *request)
{
    mw_hierarchy *memory = access->memory;
    mw_pushed_lines pushed;
    for (unsigned k = 0; k < request->line_count; k++)
        mw_l2_prefetch(&memory->l2, access->client.access, access->client.partition,
                       &mw_routes_of(request)[k]);
    mw_store_buffer_put(&memory->stores, request, access->site->payload_words, memory->turn, &pushed);
    send_stores(memory, access->client.sm, &pushed, access->client.sites);
    return (mw_outcome){.wait = MW_FROM_L1,
                        .lines = request->line_count,
                        .lines_sent = pushed.count,
                        .sectors_moved = request->sectors};
}

/* Private stores are written through too, but at once, and the L1 keeps them. A work-item reads only what it
 * wrote, so the rest of a sector is never missed. */
static mw_outcome store_private_lines(const memory_access *access, const mw_routed *request)
{
    const mw_route *lines = mw_routes_of(request);
    for (unsigned k = 0; access->l1->sets && k < request->line_count; k++) {
        const mw_line line =
            mw_cache_touch_set(access->l1, lines[k].l1_set,
                               (uint32_t)(mw_route_address(&lines[k]) >> access->memory->line_shift));
        line.set->valid[line.way] |= mw_route_sectors(&lines[k]);
    }
    return bypass_l1(access, request);
}

void mw_hierarchy_flush_stores(mw_hierarchy *memory, unsigned sm, mw_counts *sites)
{
    mw_pushed_lines pushed;
    mw_store_buffer_drain(&memory->stores, &pushed);
    send_stores(memory, sm, &pushed, sites);
}

/* With no buffer, they go at once, and nothing waits for them. */
static mw_outcome store_directly(const memory_access *access, const mw_routed *request)
{
    mw_outcome outcome = bypass_l1(access, request);
    outcome.wait = MW_FROM_L1;
    outcome.slow_lines = 0;
    return outcome;
}

static mw_outcome access_lines(const memory_access *access, const mw_routed *request)
{
    const mw_site_path *site = access->site;
    const bool is_buffered = site->access == MW_STORE && access->memory->stores.capacity > 0;
    mw_outcome outcome = site->uses_l1               ? load_through_l1(access, request)
                         : site->access != MW_STORE  ? bypass_l1(access, request)
                         : site->space == MW_PRIVATE ? store_private_lines(access, request)
                         : is_buffered               ? store_lines(access, request)
                                                     : store_directly(access, request);
    outcome.wavefronts = request->wavefronts;
    access->n[MW_N_SECTORS] += request->sectors;
    access->n[MW_N_L1_WAVEFRONTS] += request->wavefronts;
    access->n[MW_N_L1_SINGLES] += request->wavefronts == 1 && !request->is_uniform;
    return outcome;
}

/* Each word of a wide access lies in another line. */
static __attribute__((noinline)) mw_outcome access_frame(const memory_access *access, const mw_event *request)
{
    mw_hierarchy *memory = access->memory;
    mw_outcome all = {.wait = MW_FROM_L1};
    for (unsigned skipped = 0; skipped < memory->workload->sites[request->site].width_bytes;
         skipped += MW_FRAME_WORD_BYTES) {
        mw_event word;
        mw_routed_room routed;
        mw_locate_in_frame(memory->workload, memory->frame, request, skipped, &word);
        mw_route_private_word(&memory->router, &word, &routed.request);
        const mw_outcome outcome = access_lines(access, &routed.request);
        wait_for(&all, outcome.wait, outcome.slow_lines);
        all.lines += outcome.lines;
        all.lines_sent += outcome.lines_sent;
        all.wavefronts += outcome.wavefronts;
        all.sectors_moved += outcome.sectors_moved;
    }
    return all;
}

static mw_outcome access_in_sm(const mw_site_path *site, const mw_routed *request, double *n)
{
    const mw_source source = site->space == MW_LOCAL ? MW_FROM_LOCAL : MW_FROM_L1;
    n[source == MW_FROM_L1        ? MW_N_L1_WAVEFRONTS
      : site->access == MW_ATOMIC ? MW_N_LOCAL_ATOMIC_WAVEFRONTS
                                  : MW_N_LOCAL_WAVEFRONTS] += request->wavefronts;
    n[MW_N_SERVED + source]++;
    return (mw_outcome){.wait = source, .wavefronts = request->wavefronts};
}

mw_outcome mw_hierarchy_serve(mw_hierarchy *memory, unsigned sm, const mw_routed *request, mw_counts *sites)
{
    const mw_site_path *site = &memory->site_paths[request->site];
    double *n = sites[request->site].n;
    n[MW_N_REQUESTS]++;
    n[MW_N_USEFUL_BYTES] += request->lanes * site->lane_bytes;
    if (site->space == MW_LOCAL || site->space == MW_CONSTANT)
        return access_in_sm(site, request, n);
    const memory_access access = start_access(memory, sm, request->site, sites);
    return site->space == MW_PRIVATE ? access_frame(&access, mw_private_event_of(request))
                                     : access_lines(&access, request);
}

void mw_hierarchy_expect(const mw_hierarchy *memory, unsigned sm, uint64_t group, const mw_routed *request)
{
    const mw_site_path *site = &memory->site_paths[request->site];
    const mw_cache *l1 = site->is_scalar ? memory->sm_paths[sm].scalar : memory->sm_paths[sm].l1;
    const unsigned partition = partition_of(memory, sm, group);
    const mw_route *lines = mw_routes_of(request);
    for (const mw_route *line = lines; line < lines + request->line_count; line++) {
        if (site->uses_l1)
            mw_set_prefetch(&l1->sets[line->l1_set], false);
        mw_l2_prefetch(&memory->l2, site->access, partition, line);
    }
}
