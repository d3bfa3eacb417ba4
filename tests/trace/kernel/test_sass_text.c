/* The reader of nvdisasm's text, on recorded listings and on lines written here. */
#include "base/alloc.h"
#include "base/files.h"
#include "tests/support/suite.h"
#include "trace/kernel/vendor/ptxas_input.h"
#include "trace/kernel/vendor/sass_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each line is its own tag. */
static mw_listing *read_text(char *text, const char *entry)
{
    uint32_t tags[64];
    for (uint32_t line = 0; line < MW_COUNT(tags); line++)
        tags[line] = line;
    return mw_sass_read(text, entry, tags, MW_COUNT(tags), &test_error);
}

/* 1 + the index of the first instruction of this kind from a line. */
static uint32_t find(const mw_listing *listing, listed_kind kind, uint32_t line)
{
    uint32_t k = 0;
    while (k < listing->count && (listing->code[k].kind != kind || listing->code[k].tag != line))
        k++;
    REQUIRE(k < listing->count);
    return k + 1;
}

static const listed_instruction *access_on(const mw_listing *listing, uint32_t line, mw_access access,
                                           mw_space space, unsigned width_bytes)
{
    const listed_instruction *found = &listing->code[find(listing, LISTED_ACCESS, line) - 1];
    CU_ASSERT(found->access == access && found->space == space && found->width_bytes == width_bytes);
    return found;
}

static void check_chain(const mw_listing *listing)
{
    access_on(listing, 19, MW_LOAD, MW_GLOBAL, 16);
    const listed_instruction *to_frame = access_on(listing, 20, MW_STORE, MW_PRIVATE, 16);
    CU_ASSERT(to_frame->has_frame_offset && to_frame->frame_offset == 16);
    CU_ASSERT_FALSE(access_on(listing, 31, MW_LOAD, MW_PRIVATE, 1)->has_frame_offset);
    access_on(listing, 24, MW_LOAD, MW_CONSTANT, 4);
    CU_ASSERT_EQUAL(access_on(listing, 25, MW_STORE, MW_LOCAL, 4)->awaited_near,
                    find(listing, LISTED_ACCESS, 24));
    access_on(listing, 27, MW_LOAD, MW_LOCAL, 8);
    access_on(listing, 33, MW_ATOMIC, MW_GLOBAL, 4);
    find(listing, LISTED_BARRIER, 26);

    const listed_instruction *product = &listing->code[find(listing, LISTED_PLAIN, 28) - 1];
    CU_ASSERT_EQUAL(product->work[MW_PIPE_MATRIX], 16 * 8 * 8 / 512);
    CU_ASSERT_EQUAL(product->awaited_near, find(listing, LISTED_ACCESS, 27));
    const listed_instruction *test = &listing->code[find(listing, LISTED_PLAIN, 34) - 1];
    CU_ASSERT(test->awaited_far == find(listing, LISTED_ACCESS, 33) && test->work[MW_PIPE_INTEGER] == 1);
    const listed_instruction *loop = &listing->code[find(listing, LISTED_BRANCH, 35) - 1];
    CU_ASSERT(loop->is_conditional && listing->code[loop->target].tag == 19);

    /* The padding is gone. For sm_75 the loop has a conditional exit, and then gathers its lanes. */
    const listed_instruction *last = &listing->code[listing->count - 1];
    const bool gathers = last->kind == LISTED_BRANCH;
    const uint32_t exit = find(listing, LISTED_EXIT, gathers ? 35 : 36);
    CU_ASSERT_EQUAL(exit, gathers ? last->target : listing->count);
    CU_ASSERT_EQUAL(listing->code[exit - 1].is_conditional, gathers);

    unsigned accesses = 0;
    for (size_t k = 0; k < listing->count; k++)
        accesses += listing->code[k].kind == LISTED_ACCESS;
    CU_ASSERT_EQUAL(accesses, 7); /* and none for the argument */
}

static void three_generations_give_the_same_accesses_and_waits(void)
{
    static const char *const paths[] = {"tests/data/listings/chain-sm_75.sass",
                                        "tests/data/listings/chain-sm_90.sass",
                                        "tests/data/listings/chain-sm_120.sass"};
    for (size_t k = 0; k < MW_COUNT(paths); k++) {
        char *text = mw_read_text(paths[k], &test_error);
        REQUIRE(text);
        mw_listing *listing = read_text(text, "chain");
        REQUIRE(listing);
        check_chain(listing);
        mw_listing_free(listing);
        free(text);
    }
}

typedef struct {
    const char *text; /* an instruction, or a label with its colon */
    unsigned raises;  /* 1 + its scoreboard, or 0 */
    unsigned awaits;  /* a mask of scoreboards */
} written;

static mw_listing *read_written(const written *lines, size_t count)
{
    char text[4096] = "\t.section\t.text.k,\"ax\",@progbits\nk:\n";
    for (size_t k = 0; k < count; k++) {
        const uint64_t control =
            (lines[k].raises ? lines[k].raises - 1 : 7) << 5 | 7 << 8 | lines[k].awaits << 11;
        const size_t used = strlen(text);
        if (strchr(lines[k].text, ':'))
            snprintf(text + used, sizeof text - used, "%s\n", lines[k].text);
        else
            snprintf(text + used, sizeof text - used, "/*0*/ %s ; /* 0x0 */\n/* 0x%016" PRIx64 " */\n",
                     lines[k].text, control << 41);
    }
    return read_text(text, "k");
}

#define READ(...) read_written((written[]){__VA_ARGS__}, MW_COUNT(((written[]){__VA_ARGS__})))

static void a_wait_is_for_the_latest_load_on_its_scoreboard(void)
{
    mw_listing *listing =
        READ({"LDG.E R0, [R2]", 1, 0}, {"LDG.E R1, [R2]", 1, 0}, {"LDG.E R4, [R2]", 2, 0},
             {"LDGSTS.E.128 [R5], [R2]", 1, 0}, {"FADD R0, R0, R1", 0, 1}, {"DEPBAR.LE SB0, 0x2", 0, 0},
             {"DEPBAR.LE SB0, 0x3, {1}", 0, 0}, {"FADD R0, R0, R0", 0, 4});
    REQUIRE(listing);
    const listed_instruction *code = listing->code;
    CU_ASSERT(code[3].is_async && code[3].width_bytes == 16);
    CU_ASSERT(code[4].awaited_far == 2 && code[4].awaited_near == 0);
    CU_ASSERT(code[5].awaited_far == 1 && code[6].awaited_far == 3 && code[7].awaited_far == 0);
    mw_listing_free(listing);
}

static void opcodes_have_their_widths_and_pipes(void)
{
    mw_listing *listing =
        READ({"REDG.E.ADD.F32x4.FTZ.RN [R2], R4", 0, 0}, {"ATOMG.E.ADD.BF16x2.RN PT, R0, [R2], R4", 0, 0},
             {"LD.E.64 R0, [R2]", 0, 0}, {"ULDC UR4, c[0x3][UR4]", 0, 0}, {"LDC R0, c[0x3][RZ]", 0, 0},
             {"@!PT LDS RZ, [RZ]", 0, 0}, {"LDL R0, [R10]", 0, 0}, {"HMMA.1688.F32.TF32 R0", 0, 0},
             {"IMMA.16832.S8.S8 R0", 0, 0}, {"DMMA.16x8x4 R0", 0, 0}, {"IMAD R0", 0, 0},
             {"ULOP3.LUT UR4", 0, 0}, {"F2I.NTZ R0", 0, 0}, {"IMAD.WIDE.U32 R0", 0, 0});
    REQUIRE(listing);
    const listed_instruction *code = listing->code;
    CU_ASSERT(code[0].width_bytes == 16 && code[1].width_bytes == 4 && code[2].width_bytes == 8 &&
              code[2].is_generic);
    CU_ASSERT(code[3].space == MW_CONSTANT && code[3].is_scalar && code[4].kind == LISTED_PLAIN);
    CU_ASSERT(code[5].kind == LISTED_PLAIN && code[5].work[MW_PIPE_MASKED] == 1 && !code[6].has_frame_offset);
    CU_ASSERT(code[7].work[MW_PIPE_MATRIX] == 4 && code[8].work[MW_PIPE_MATRIX] == 4 &&
              code[9].work[MW_PIPE_MATRIX] == 16);
    CU_ASSERT(!code[10].work[MW_PIPE_INTEGER] && !code[11].work[MW_PIPE_INTEGER] &&
              code[12].work[MW_PIPE_SPECIAL] == 1);
    CU_ASSERT(code[10].work[MW_PIPE_MULTIPLY] == 1 && code[13].work[MW_PIPE_MULTIPLY] == 2);
    mw_listing_free(listing);
}

static void jumps_of_every_kind_find_their_targets(void)
{
    mw_listing *listing =
        READ({".L_x_0:", 0, 0}, {"BRA.DIV UR4, `(.L_x_1)", 0, 0}, {"BRA.CONV ~URZ, `(.L_x_1)", 0, 0},
             {"BRA.U !UP0, `(.L_x_0)", 0, 0}, {"@P0 CALL.REL.NOINC `(.L_x_1)", 0, 0},
             {"CALL.REL.NOINC `($k$f)", 0, 0}, {"CALL.ABS.NOINC R8", 0, 0},
             {"BRX R4 -0x80 (*\"BRANCH_TARGETS .L_x_0,.L_x_1\"*)", 0, 0}, {".L_x_1:", 0, 0}, {"EXIT", 0, 0},
             {"$k$f:", 0, 0}, {"RET.REL.NODEC R4 `(k)", 0, 0});
    REQUIRE(listing && listing->count == 10);
    const listed_instruction *code = listing->code;
    CU_ASSERT(code[0].is_rare && code[0].is_conditional && code[0].target == 8);
    CU_ASSERT(!code[1].is_conditional && code[2].is_conditional && code[2].target == 0);
    CU_ASSERT(code[3].kind == LISTED_BRANCH && code[4].kind == LISTED_CALL && code[4].target == 9 &&
              code[5].kind == LISTED_PLAIN);
    CU_ASSERT(code[6].is_conditional && code[6].target == 0 && !code[7].is_conditional &&
              code[7].target == 8);
    CU_ASSERT(code[7].work[MW_PIPE_ISSUE] == 0 && code[9].kind == LISTED_RETURN);
    mw_listing_free(listing);
}

static void damaged_text_is_refused(void)
{
    CHECK_FAILS(READ({"BRA `(.L_x_9)", 0, 0}), "goes to .L_x_9, which it does not hold");
    CHECK_FAILS(READ({"BRX R4", 0, 0}), "the targets of an indirect branch");
    CHECK_FAILS(READ({"NOP", 0, 0}), "no instructions");
    CHECK_FAILS(read_text((char[]){".section\t.text.k,\n/*0*/ EXIT ;"}, "k"),
                "an instruction and its encoding");
    CHECK_FAILS(read_text((char[]){".section\t.text.k2,\n"}, "k"), "no kernel k");
}

static void totals_include_callees_and_no_other_kernel(void)
{
    static const char messages[] =
        "ptxas info    : Compiling entry function 'k' for 'sm_90'\n"
        "    96 bytes stack frame, 40 bytes spill stores, 64 bytes spill loads\n"
        "ptxas info    : Used 255 registers, used 1 barriers, 112 bytes cumulative stack size\n"
        "ptxas info    : Function properties for f\n"
        "    16 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads\n"
        "ptxas info    : Compiling entry function 'other' for 'sm_90'\n"
        "    4 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\n";
    mw_listing totals = {0};
    REQUIRE(mw_sass_read_totals(messages, "k", &totals, &test_error));
    CU_ASSERT(totals.registers == 255 && totals.frame_bytes == 112 && totals.spill_bytes == 48);
    CHECK_FAILS(mw_sass_read_totals(messages, "other", &totals, &test_error), "how many registers");
}

static void ptxas_gets_a_line_for_each_statement(void)
{
    ptx_module *module = mw_ptx_parse("/* .target\n */.version 9.9\n.target sm_100a\n.address_size 64\n"
                                      ".entry k() { bar.sync 0; ret; } // k\n",
                                      "k.ptx", &test_error);
    REQUIRE(module);
    ptxas_input input;
    REQUIRE(mw_ptxas_input(module, module->functions, 90, 80, &input, &test_error));
    CU_ASSERT_STRING_EQUAL(input.text, " .version 8.0\n.target sm_90\n.address_size 64\n.entry " PTXAS_ENTRY
                                       "() { bar.sync 0; \nret; }  \n");
    CU_ASSERT(input.line_tags[3] == 0 && input.line_tags[4] == 1 && input.line_tags[5] == 2);
    mw_ptxas_input_free(&input);
    REQUIRE(mw_ptxas_input(module, module->functions, 100, 80, &input, &test_error));
    CU_ASSERT_STRING_EQUAL(input.architecture, "sm_100a");
    mw_ptxas_input_free(&input);
    mw_ptx_free(module);
}

const mw_test mw_tests[] = {
    TEST(three_generations_give_the_same_accesses_and_waits),
    TEST(a_wait_is_for_the_latest_load_on_its_scoreboard),
    TEST(opcodes_have_their_widths_and_pipes),
    TEST(jumps_of_every_kind_find_their_targets),
    TEST(damaged_text_is_refused),
    TEST(totals_include_callees_and_no_other_kernel),
    TEST(ptxas_gets_a_line_for_each_statement),
    {0},
};
