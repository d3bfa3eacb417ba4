/* The reader of AMD's assembly, on recorded listings and on lines written here. */
#include "base/alloc.h"
#include "base/files.h"
#include "tests/support/suite.h"
#include "trace/kernel/vendor/amdgpu_text.h"

#include <stdlib.h>

/* 1 + the index of the first instruction of this kind from a line of chain.cl, and for accesses, this space.
 */
static uint32_t find(const mw_listing *listing, listed_kind kind, mw_space space, uint32_t line)
{
    const listed_instruction *in = listing->code, *end = in + listing->count;
    while (in < end && (in->kind != kind || in->space != space || in->tag >> 10 != line))
        in++;
    REQUIRE(in < end);
    return (uint32_t)(in - listing->code) + 1;
}

static const listed_instruction *access_on(const mw_listing *listing, uint32_t line, mw_access access,
                                           mw_space space, unsigned width_bytes)
{
    const listed_instruction *found = &listing->code[find(listing, LISTED_ACCESS, space, line) - 1];
    CU_ASSERT(found->access == access && found->width_bytes == width_bytes);
    return found;
}

static void check_chain(const mw_listing *listing)
{
    CU_ASSERT(access_on(listing, 7, MW_LOAD, MW_GLOBAL, 4)->is_scalar);
    CU_ASSERT_EQUAL(access_on(listing, 10, MW_LOAD, MW_GLOBAL, 16)->tag, mw_line_tag(10, 25));
    CU_ASSERT_FALSE(access_on(listing, 11, MW_LOAD, MW_GLOBAL, 2)->is_scalar);
    CU_ASSERT_FALSE(access_on(listing, 12, MW_STORE, MW_PRIVATE, 4)->has_frame_offset);
    access_on(listing, 13, MW_STORE, MW_LOCAL, 4);
    find(listing, LISTED_BARRIER, MW_GLOBAL, 14);
    access_on(listing, 15, MW_LOAD, MW_LOCAL, 4);
    const listed_instruction *to_frame = access_on(listing, 16, MW_STORE, MW_PRIVATE, 4);
    CU_ASSERT(to_frame->has_frame_offset && to_frame->frame_offset == 4 + 7 * 4);
    CU_ASSERT_FALSE(access_on(listing, 17, MW_LOAD, MW_PRIVATE, 4)->has_frame_offset);
    access_on(listing, 18, MW_ATOMIC, MW_GLOBAL, 4);

    /* Of the two loads in flight, the first wait is for the first alone. */
    const uint32_t wide = find(listing, LISTED_ACCESS, MW_GLOBAL, 10);
    CU_ASSERT_EQUAL(listing->code[find(listing, LISTED_PLAIN, MW_GLOBAL, 12) - 1].awaited_far, wide);
    const listed_instruction *loop = &listing->code[find(listing, LISTED_BRANCH, MW_GLOBAL, 20) - 1];
    CU_ASSERT(loop->is_conditional && loop->target == wide - 1);
    CU_ASSERT_EQUAL(find(listing, LISTED_EXIT, MW_GLOBAL, 21), listing->count);

    unsigned accesses = 0;
    for (size_t k = 0; k < listing->count; k++)
        accesses += listing->code[k].kind == LISTED_ACCESS;
    CU_ASSERT_EQUAL(accesses, 10); /* and none for the arguments */
    CU_ASSERT(listing->frame_bytes == 4 + 80 * 4 && listing->spill_bytes == 0);
    CU_ASSERT(listing->registers >= 10 && listing->registers <= 13);
}

static void three_generations_give_the_same_accesses_and_waits(void)
{
    static const struct {
        const char *path;
        unsigned gfx_arch;
    } recorded[] = {{"tests/data/listings/chain-gfx90a.s", 0x90a},
                    {"tests/data/listings/chain-gfx1010.s", 0x1010},
                    {"tests/data/listings/chain-gfx1100.s", 0x1100}};
    for (size_t k = 0; k < MW_COUNT(recorded); k++) {
        char *text = mw_read_text(recorded[k].path, &test_error);
        REQUIRE(text);
        mw_listing *listing = mw_amdgpu_read(text, "chain", recorded[k].gfx_arch, &test_error);
        REQUIRE(listing);
        check_chain(listing);
        mw_listing_free(listing);
        free(text);
    }
}

static mw_listing *read_lines(const char *lines, unsigned gfx_arch)
{
    char *text = mw_format(&test_error,
                           "k2:\ns_nop 0\nk:\n%s\n.Lfunc_end0:\n; NumVgprs: 256\n; TotalNumVgprs: 300\n"
                           "; ScratchSize: 16\n; TotalNumVgprs: 7\n",
                           lines);
    REQUIRE(text);
    mw_listing *listing = mw_amdgpu_read(text, "k", gfx_arch, &test_error);
    free(text);
    return listing;
}

static void stores_are_counted_with_loads_only_before_gfx10(void)
{
    static const char lines[] = "global_load_dword v0, v[2:3], off\n"
                                "buffer_store_dwordx2 v[4:5], off, s[0:3], 0 offset:8 ; 8-byte Folded Spill\n"
                                "s_waitcnt vmcnt(1)";
    mw_listing *older = read_lines(lines, 0x90a), *newer = read_lines(lines, 0x1010);
    REQUIRE(older && newer);
    CU_ASSERT(older->code[2].awaited_far == 1 && newer->code[2].awaited_far == 0);
    CU_ASSERT(older->spill_bytes == 8 && older->registers == 300 && older->frame_bytes == 16);
    mw_listing_free(older);
    mw_listing_free(newer);
}

static void opcodes_have_their_widths_and_pipes(void)
{
    mw_listing *listing = read_lines("ds_read2st64_b64 v[0:3], v4 offset1:1\n"
                                     "ds_add_u32 v0, v1\n"
                                     "ds_bpermute_b32 v0, v1, v2\n"
                                     "s_waitcnt lgkmcnt(2)\n"
                                     "flat_load_ubyte_d16_hi v0, v[2:3]\n"
                                     "v_fma_f64 v[0:1], v[0:1], v[0:1], v[0:1]\n"
                                     "v_rcp_f32_e32 v0, v0\n"
                                     "v_add_u32_e32 v0, v0, v0",
                                     0x90a);
    REQUIRE(listing && listing->count == 9);
    const listed_instruction *code = listing->code;
    CU_ASSERT(code[0].width_bytes == 8 && code[1].width_bytes == 8 && code[1].work[MW_PIPE_ISSUE] == 0);
    CU_ASSERT(code[2].access == MW_ATOMIC && code[3].kind == LISTED_PLAIN && code[3].work[MW_PIPE_MASKED]);
    CU_ASSERT(code[4].awaited_near == 2 && code[4].work[MW_PIPE_ISSUE] == 0);
    CU_ASSERT(code[5].is_generic && code[5].width_bytes == 1);
    CU_ASSERT(code[6].work[MW_PIPE_DOUBLE] && code[7].work[MW_PIPE_SPECIAL] && code[8].work[MW_PIPE_INTEGER]);
    mw_listing_free(listing);
}

static void what_cannot_be_read_is_refused(void)
{
    CHECK_FAILS(read_lines("s_branch .LBB0_7", 0x90a), "goes to .LBB0_7");
    CHECK_FAILS(read_lines("s_add_u32 s4, s4, far@gotpcrel32@lo+4\ns_swappc_b64 s[30:31], s[4:5]", 0x90a),
                "calls far,");
    CHECK_FAILS(read_lines("s_setpc_b64 s[4:5]", 0x90a), "through a register");
    CHECK_FAILS(mw_amdgpu_read((char[]){"k:\ns_nop 0\n"}, "k", 0x90a, &test_error), "cut short");
    CHECK_FAILS(mw_amdgpu_read((char[]){"k2:\n"}, "k", 0x90a, &test_error), "no kernel k");
}

const mw_test mw_tests[] = {
    TEST(three_generations_give_the_same_accesses_and_waits),
    TEST(stores_are_counted_with_loads_only_before_gfx10),
    TEST(opcodes_have_their_widths_and_pipes),
    TEST(what_cannot_be_read_is_refused),
    {0},
};
