/* An L1 looks up tags in a few banks, and reads data from many. A request takes as many passes as its fullest
 * bank of either kind has entries. On NVIDIA's cards that is all.
 *
 * AMD's L1 was made for textures, and its address unit works on quads, which are four neighbouring lanes. It
 * takes only a few addresses in a pass: 4 on CDNA, and 16 on RDNA. A quad that reads up to 16 consecutive
 * bytes, or one word, is merged into one address, if all the others in that pass are too. So a warp of 64
 * reads consecutive floats in quarters, which is 4 passes, but every third float in 16.
 *
 * Where the quads do not merge, a pass takes one lane from each; a wide access goes by consecutive lanes.
 * RDNA then sorts out the conflicts of a whole warp together, and CDNA those of each pass alone. Floats that
 * are 16 bytes apart thus take 64 passes on CDNA, since lanes 0, 4, 8 and 12 all meet in one of its 16 banks.
 *
 * These rules are our reading of the strides that gpu-benches publishes for the MI210 and for RDNA 2. */
#include "model/memory/l1_passes.h"

enum { MAX_TAG_BANKS = 16, QUAD = 4, NARROW_BYTES = 4 };

#define FIRST_OF_EACH_QUAD UINT64_C(0x1111111111111111)

mw_l1_pipeline mw_l1_pipeline_for(const mw_hardware *hardware)
{
    mw_banks banks = mw_banks_for(hardware);
    banks.count = hardware->l1.banks > 0 ? (unsigned)hardware->l1.banks : banks.count;
    return (mw_l1_pipeline){.banks = banks,
                            .tag_banks = mw_interleave_of((uint32_t)hardware->l1.tag_banks),
                            .line_shift = mw_log2(hardware->l1.line_bytes),
                            .addresses = (unsigned)hardware->l1.addresses,
                            .hashes_tags = hardware->l1.hashes_tags != 0,
                            .pools_conflicts = hardware->l1.pools_conflicts != 0};
}

static unsigned larger(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

/* For the addresses of distinct lines. */
static unsigned tag_passes(const mw_l1_pipeline *l1, const uint64_t *addresses, unsigned count)
{
    if (count == 1)
        return 1;
    uint32_t banks[MW_MAX_TRANSACTIONS];
    if (l1->hashes_tags)
        mw_index_all(l1->tag_banks, addresses, l1->line_shift, count, banks);
    else
        for (unsigned k = 0; k < count; k++)
            banks[k] = (uint32_t)(addresses[k] >> l1->line_shift) & (l1->tag_banks.count - 1);
    unsigned depth[MAX_TAG_BANKS] = {0}, deepest = 0;
    for (unsigned k = 0; k < count; k++)
        deepest = larger(deepest, ++depth[banks[k]]);
    return deepest;
}

/* What these lanes take if they start through the L1 together. */
static unsigned conflicts_among(const mw_l1_pipeline *l1, const mw_event *request, uint64_t mask)
{
    uint64_t lines[MW_MAX_LANES];
    unsigned count = 0;
    for (uint64_t left = mask; left; left &= left - 1) {
        const uint64_t address = mw_lane_address(request, (unsigned)__builtin_ctzll(left));
        lines[count] = address >> l1->line_shift << l1->line_shift;
        unsigned first = 0;
        while (lines[first] != lines[count])
            first++;
        count += first == count;
    }
    return larger(tag_passes(l1, lines, count), mw_deepest_bank(&l1->banks, request, mask));
}

static bool quads_merge(const mw_event *request, uint64_t mask, unsigned width)
{
    for (unsigned first = 0; first < MW_MAX_LANES && mask >> first; first += QUAD) {
        const uint64_t quad = mask & UINT64_C(15) << first;
        const unsigned leader = quad ? (unsigned)__builtin_ctzll(quad) : first;
        bool is_same = true, is_consecutive = true;
        for (uint64_t left = quad & (quad - 1); left; left &= left - 1) {
            const unsigned lane = (unsigned)__builtin_ctzll(left);
            const uint64_t distance = mw_lane_address(request, lane) - mw_lane_address(request, leader);
            is_same &= distance == 0;
            is_consecutive &= distance == (uint64_t)(lane - leader) * width;
        }
        if (!is_same && !is_consecutive)
            return false;
    }
    return true;
}

static unsigned passes_of(const mw_l1_pipeline *l1, const mw_event *request, uint64_t mask)
{
    return !mask ? 0 : l1->pools_conflicts ? 1 : conflicts_among(l1, request, mask);
}

static unsigned address_passes(const mw_l1_pipeline *l1, const mw_site *site, const mw_event *request)
{
    const bool is_narrow = site->width_bytes <= NARROW_BYTES;
    const unsigned lanes = l1->addresses * (is_narrow ? QUAD : 1);
    unsigned passes = 0;
    for (unsigned first = 0; first < MW_MAX_LANES && request->mask >> first; first += lanes) {
        const uint64_t mask = request->mask & UINT64_MAX >> (MW_MAX_LANES - lanes) << first;
        if (!is_narrow || quads_merge(request, mask, site->width_bytes))
            passes += passes_of(l1, request, mask);
        else if (l1->pools_conflicts)
            passes += (mw_lane_count(mask) + l1->addresses - 1) / l1->addresses;
        else
            for (unsigned lane = 0; lane < QUAD; lane++)
                passes += passes_of(l1, request, mask & FIRST_OF_EACH_QUAD << lane);
    }
    return passes;
}

unsigned mw_l1_passes(const mw_l1_pipeline *l1, const mw_site *site, const mw_event *request,
                      const mw_transactions *lines, unsigned data_wavefronts)
{
    const unsigned addresses = l1->addresses ? address_passes(l1, site, request) : 0;
    if (addresses && !l1->pools_conflicts)
        return addresses;
    return larger(addresses, larger(tag_passes(l1, lines->addresses, lines->count), data_wavefronts));
}
