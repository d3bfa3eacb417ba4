/* Slicing, affine values and vector code change no event and no result. */
#include "base/alloc.h"
#include "tests/trace/kernel/samples.h"

#include <string.h>

#ifdef MEMWALL_HAS_LLVM
#include "trace/kernel/interpreter/interpreter.h"
#endif

/* Takes the launch. */
static void compare_modes(mw_launch *launch)
{
    static const mw_codegen devices[] = {{32, 16, true, 4, 0, 0, MW_USUAL_REGISTERS, NULL, NULL, 0},
                                         {64, 16, false, 1, 0, 0, MW_USUAL_REGISTERS, NULL, NULL, 0},
                                         {12, 4, true, 8, 0, 0, MW_USUAL_REGISTERS, NULL, NULL, 0}};
    for (size_t k = 0; k < MW_COUNT(devices); k++) {
        uint64_t digests[MW_TRACE_REFERENCE + 1];
        for (mw_trace_mode mode = MW_TRACE_SLICED; mode <= MW_TRACE_REFERENCE; mode++) {
            mw_workload *workload = mw_tracer_open_as(test_tracer(), launch, &devices[k], mode, &test_error);
            REQUIRE(workload);
            digests[mode] = digest_groups(workload, 0, workload->group_count);
            workload->ops->rewind(workload);
            CU_ASSERT_EQUAL(digest_groups(workload, 0, workload->group_count), digests[mode]);
            mw_workload_close(workload);
        }
        if (digests[MW_TRACE_SLICED] != digests[MW_TRACE_REFERENCE])
            printf("\n    %s, %u lanes", launch->entry, devices[k].warp_lanes);
        CU_ASSERT_EQUAL(digests[MW_TRACE_SLICED], digests[MW_TRACE_REFERENCE]);
        CU_ASSERT_EQUAL(digests[MW_TRACE_FULL], digests[MW_TRACE_REFERENCE]);
    }
    mw_launch_free(launch);
}

static void samples(void)
{
    compare_modes(sample_launch("divergence", ONE_DIMENSION));
    compare_modes(sample_launch("barriers", TWO_DIMENSIONS));
    compare_modes(sample_launch("atomics", ONE_DIMENSION));
    compare_modes(sample_launch("vectors", ONE_DIMENSION));
    compare_modes(sample_launch("structs", THREE_DIMENSIONS));
}

static void random_control_flow(void)
{
    for (unsigned seed = 0; seed < random_kernel_count(12); seed++)
        compare_modes(random_launch(100 + seed));
}

#ifdef MEMWALL_HAS_LLVM

static uint64_t random_bits(void)
{
    static uint64_t state;
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return state ^ state >> 29;
}

/* Close to zero or to a power of two, where shortcuts go wrong, or anywhere. */
static uint64_t awkward_number(void)
{
    const uint64_t near = random_bits() % 80 - 40;
    switch (random_bits() % 5) {
    case 0:
        return near;
    case 1:
        return random_bits() % 4;
    case 2:
        return (UINT64_C(1) << random_bits() % 64) + (random_bits() & 1 ? near : 0);
    case 3:
        return (UINT64_C(1) << ((8 << random_bits() % 4) - 1)) + near;
    default:
        return random_bits() >> random_bits() % 64;
    }
}

/* Uniform, affine or neither. */
static void fill_operand(warp_value *value, unsigned bits, unsigned lanes)
{
    const uint64_t form = random_bits() % 3, base = awkward_number() & ir_mask(bits);
    const uint64_t stride = form == 0 ? 0 : (uint64_t)ir_signed(awkward_number(), bits < 40 ? bits : 40);
    const uint64_t limit = random_bits() & 1 ? ir_mask(bits) : ir_mask(bits) & 0xffffff;
    set_affine(value, base, stride);
    value->is_affine = form < 2 && base + (lanes - 1) * stride <= ir_mask(bits);
    for (unsigned k = 0; k < MW_MAX_LANES; k++)
        value->lane[k] = awkward_number() & limit;
}

static ir_operation random_operation(void)
{
    static const ir_op reals[] = {OP_FADD, OP_FSUB, OP_FMUL, OP_FMA, OP_FDIV, OP_FCMP};
    const uint64_t pick = random_bits() % (OP_CTZ - OP_TRUNC + 1 + 8 + MW_COUNT(reals));
    const uint8_t bits = (uint8_t)(8 << random_bits() % 4);
    ir_operation how = {(uint8_t)(OP_TRUNC + pick), bits, bits, 0};
    if (how.op > OP_CTZ + 8)
        how = (ir_operation){(uint8_t)reals[how.op - OP_CTZ - 9], 32, 32, (uint32_t)(random_bits() % 16)};
    else if (how.op > OP_CTZ)
        how.op = (uint8_t)(OP_UDIV + how.op % 4);
    if (how.op == OP_TRUNC || how.op == OP_INDEX)
        how.from_bits = 64;
    if (how.op == OP_SEXT || how.op == OP_INDEX)
        how.bits = 64;
    if (ir_is_comparison(how.op))
        how.bits = 1;
    return how;
}

/* Which NaN comes out depends on the order of the operands in the host's instruction. */
static bool is_same(ir_operation how, uint64_t x, uint64_t y)
{
    const bool is_real = how.op >= OP_FADD && how.op <= OP_FDIV;
    return x == y || (is_real && (x & INT32_MAX) > 0x7f800000 && (y & INT32_MAX) > 0x7f800000);
}

static void each_operation(void)
{
    enum { A, B, C, FAST, PLAIN, VALUES, VALUE_BYTES = sizeof(warp_value) + MW_MAX_LANES * sizeof(uint64_t) };
    uint8_t *room = mw_alloc_lines((size_t)VALUES * VALUE_BYTES, &test_error);
    REQUIRE(room);
    warp_value *v[VALUES];
    for (size_t k = 0; k < VALUES; k++)
        v[k] = (warp_value *)(room + k * VALUE_BYTES);
    unsigned wrong = 0, affine = 0;
    for (int trial = 0; trial < 200000; trial++) {
        const ir_operation how = random_operation();
        const unsigned lanes = trial % 2 ? 32 : 1 + (unsigned)(random_bits() % MW_MAX_LANES);
        fill_operand(v[A], how.from_bits, lanes);
        fill_operand(v[B], how.from_bits, lanes);
        fill_operand(v[C], how.op == OP_SELECT ? 1 : how.from_bits, lanes);
        if (how.op != OP_SELECT && how.op != OP_INDEX && how.op != OP_FMA)
            set_affine(v[C], 0, 0);
        const step steps[] = {
            {how, FAST * VALUE_BYTES, {A * VALUE_BYTES, B * VALUE_BYTES, C * VALUE_BYTES}, 0, 0},
            {.how.op = OP_END}};
        uint32_t cost = 0;
        if (trial / 2 % 4)
            mw_compute_steps(steps, (uint8_t *[]){room, NULL}, lanes, &cost);
        else
            mw_compute_quickly(how, v[A], v[B], v[C], lanes, v[FAST]);
        mw_compute_plainly(how, v[A], v[B], v[C], lanes, v[PLAIN]);
        affine += v[FAST]->is_affine;
        for (unsigned k = 0; k < lanes; k++)
            if (!is_same(how, lane_of(v[FAST], k), v[PLAIN]->lane[k]) && wrong++ < 5)
                printf("\n    operation %u of %u bits on %#llx and %#llx", how.op, how.from_bits,
                       (unsigned long long)lane_of(v[A], k), (unsigned long long)lane_of(v[B], k));
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(affine > 20000);
    free(room);
}

/* Large enough that the table grows several times, with accesses that straddle words. */
static void overlay_agrees_with_an_array(void)
{
    enum { BYTES = 1 << 20, BASE = 4099, LANES = 16 };
    static uint8_t plain[BYTES + 8];
    overlay stores = {0};
    unsigned wrong = 0;
    for (int trial = 0; trial < 30000; trial++) {
        const unsigned bytes = 1U << random_bits() % 4;
        const uint64_t at = random_bits() % BYTES, value = random_bits() & ir_mask(8 * bytes),
                       mask = random_bits() & ir_mask(LANES);
        REQUIRE(mw_overlay_store(&stores, BASE + at, bytes, value, &test_error));
        memcpy(plain + at, &value, bytes);
        uint64_t offsets[LANES], values[LANES] = {0};
        for (unsigned k = 0; k < LANES; k++)
            offsets[k] = (k % 2 ? random_bits() : at + k - LANES / 2) % BYTES;
        mw_overlay_load_lanes(&stores, BASE, offsets, mask, bytes, values);
        for (unsigned k = 0; k < LANES; k++) {
            uint64_t wanted = 0;
            memcpy(&wanted, plain + offsets[k], mask >> k & 1 ? bytes : 0);
            wrong += values[k] != wanted;
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
    mw_overlay_clear(&stores);
}

#else

static void overlay_agrees_with_an_array(void)
{
    skip_suite("built without LLVM");
}

static void each_operation(void)
{
    skip_suite("built without LLVM");
}

#endif

const mw_test mw_tests[] = {
    TEST(each_operation), TEST(overlay_agrees_with_an_array), TEST(samples), TEST(random_control_flow), {0}};
