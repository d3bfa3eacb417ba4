/* The tensor cores' instructions: mma and wmma, and the loads and stores that serve them.
 *
 * A fragment is a set of tiles of eight lines, and a lane holds the `lane % 4`th part of line `lane / 4` of
 * each. For A and B a line runs along k and a part is one register; for an accumulator a line is a row and a
 * part is two numbers. Tiles are numbered down the lines first. That is mma's layout, and it serves for wmma,
 * whose own is not stated. The products are worked out with shuffles, which the slice drops unless their
 * values matter. */
#include "trace/kernel/ptx/operations.h"

#include <stdio.h>
#include <string.h>

enum { TILE_LINES = 8, LINE_LANES = 4, MAX_SIDE = 64, MAX_SUMS = 8, UNIT_MULTIPLY_ADDS = 512 };

typedef struct {
    unsigned m, n, k;
} shape;

typedef struct {
    const ptx_operand *registers;
    ptx_type type;
    unsigned lines;
} fragment;

static ir_value own_line(ir_builder *b)
{
    return ir_with(b, OP_LSHR, lane_number(b), 2);
}

static ir_value own_part(ir_builder *b)
{
    return ir_with(b, OP_AND, lane_number(b), LINE_LANES - 1);
}

static ir_value scaled(ir_builder *b, ir_value x, uint64_t factor, uint64_t addend)
{
    return ir_with(b, OP_ADD, ir_with(b, OP_MUL, x, factor), addend);
}

/* Of a tile of 16-bit numbers. */
static ir_value transpose(ir_builder *b, ir_value tile)
{
    const ir_value line = own_line(b), first_bit = ir_with(b, OP_SHL, ir_with(b, OP_AND, line, 1), 4);
    ir_value halves[2];
    for (unsigned k = 0; k < 2; k++) {
        const ir_value first_lane = scaled(b, own_part(b), 2 * LINE_LANES, k * LINE_LANES);
        const ir_value pair =
            shuffle(b, tile, ir_binary(b, OP_ADD, first_lane, ir_with(b, OP_LSHR, line, 1)));
        halves[k] = ir_resize(b, ir_binary(b, OP_LSHR, pair, first_bit), 16, false);
    }
    return join_bits(b, halves[0], halves[1]);
}

/* Lanes 8t to 8t + 7 give the addresses of tile t's lines. Each tile is one pass through the banks. */
static location locate_tile(lowering *l, location where, unsigned tile)
{
    ir_builder *b = l->b;
    where.address = shuffle(b, where.address, ir_with(b, OP_ADD, own_line(b), TILE_LINES * tile));
    return mw_displace(l, where, ir_with(b, OP_SHL, own_part(b), 2));
}

static unsigned tile_count(const lowering *l)
{
    return mw_has(l, "x4") ? 4 : mw_has(l, "x2") ? 2 : 1;
}

void mw_ptx_ldmatrix(lowering *l)
{
    const location lines = mw_locate(l, mw_operand(l, 1), mw_state_space(l), 4);
    for (unsigned k = 0; k < tile_count(l); k++) {
        const location where = locate_tile(l, lines, k);
        const ir_value tile = mw_load(l, &where, 0, 32);
        mw_write(l, mw_item(l, mw_operand(l, 0), k), mw_has(l, "trans") ? transpose(l->b, tile) : tile,
                 false);
    }
}

void mw_ptx_stmatrix(lowering *l)
{
    const location lines = mw_locate(l, mw_operand(l, 0), mw_state_space(l), 4);
    for (unsigned k = 0; k < tile_count(l); k++) {
        const ir_value given = mw_read(l, mw_item(l, mw_operand(l, 1), k), bits_type(32));
        const ir_value tile = mw_has(l, "trans") ? transpose(l->b, given) : given;
        const location where = locate_tile(l, lines, k);
        mw_store(l, &where, 0, tile);
    }
}

void mw_ptx_movmatrix(lowering *l)
{
    output(l, transpose(l->b, input_bits(l, 1, 32)));
}

static unsigned register_bits(ptx_type type)
{
    return type.bits == 64 ? 64 : 32;
}

static unsigned numbers_in_register(ptx_type type)
{
    return type.bits == 8 ? 4 : type.bits == 16 ? 2 : 1;
}

static ir_value number_at(lowering *l, const fragment *f, unsigned index)
{
    const unsigned each = numbers_in_register(f->type);
    const ir_value packed =
        mw_read(l, mw_item(l, f->registers, index / each), bits_type(register_bits(f->type)));
    return bit_field(l->b, packed, index % each * f->type.bits, f->type.bits);
}

/* As an integer of 32 bits, a float or a double. */
static ir_value widen(lowering *l, ir_value number, ptx_type type)
{
    enum { TF32_DROPPED_BITS = 13 };
    ir_builder *b = l->b;
    if (type.kind <= PTX_SIGNED)
        return ir_resize(b, number, 32, type.kind == PTX_SIGNED);
    if (type.kind == PTX_OTHER && type.bits == 32)
        return ir_with(b, OP_AND, number, UINT64_MAX << TF32_DROPPED_BITS);
    number = mw_real_part(l, number, type, 0);
    return ir_bits(b, number) == 16 ? mw_ir_compute(b, OP_FTOF, 32, 0, number, 0, 0) : number;
}

/* Number k of a line of A or B, in the given tile down. */
static ir_value factor(lowering *l, const fragment *f, unsigned tile, ir_value line, unsigned k)
{
    ir_builder *b = l->b;
    const unsigned each = numbers_in_register(f->type),
                   index = k / (LINE_LANES * each) * (f->lines / TILE_LINES) + tile;
    const ir_value own = mw_read(l, mw_item(l, f->registers, index), bits_type(register_bits(f->type)));
    const ir_value packed = shuffle(b, own, scaled(b, line, LINE_LANES, k / each % LINE_LANES));
    return widen(l, bit_field(b, packed, k % each * f->type.bits, f->type.bits), f->type);
}

static void write_numbers(lowering *l, const fragment *f, const ir_value *numbers, unsigned count)
{
    const unsigned each = numbers_in_register(f->type);
    for (unsigned k = 0; count >= each && k < f->registers->count; k++) {
        const ir_value *own = numbers + k % (count / each) * each; /* some fragments hold everything twice */
        ir_value packed = own[0];
        for (unsigned j = 1; j < each; j++)
            packed = join_bits(l->b, packed, own[j]);
        mw_write(l, mw_item(l, f->registers, k), packed, false);
    }
}

static shape shape_of(lowering *l)
{
    shape s = {0};
    for (const char *at = l->statement->opcode; at && !s.k; at = strstr(at + 1, ".m"))
        sscanf(at, ".m%2un%2uk%2u", &s.m, &s.n, &s.k); /* NOLINT(cert-err34-c): two digits cannot overflow */
    if (!s.m || s.m % TILE_LINES || !s.n || s.n % TILE_LINES || s.m * s.n > MAX_SUMS * WARP_LANES || !s.k ||
        s.k > MAX_SIDE)
        mw_refuse(l, NULL);
    return s;
}

static bool fills_tiles(ptx_type type, unsigned k)
{
    return type.bits >= 8 && type.bits <= 64 && type.count == 1 &&
           k % (LINE_LANES * numbers_in_register(type)) == 0;
}

static bool holds_sums(ptx_type type)
{
    return type.bits >= 16 && type.bits <= 64;
}

/* `types` are those of D, A, B and C. */
static void multiply(lowering *l, shape s, const ptx_type *types)
{
    ir_builder *b = l->b;
    const fragment d = {mw_operand(l, 0), types[0], s.m}, left = {mw_operand(l, 1), types[1], s.m},
                   right = {mw_operand(l, 2), types[2], s.n}, c = {mw_operand(l, 3), types[3], s.m};
    if (!fills_tiles(left.type, s.k) || !fills_tiles(right.type, s.k) || !holds_sums(c.type) ||
        !holds_sums(d.type)) {
        mw_refuse(l, NULL);
        return;
    }
    ir_value sums[MAX_SUMS] = {0};
    for (unsigned j = 0; !b->failed && j < s.m * s.n / WARP_LANES; j++) {
        const unsigned down = j / 2 % (s.m / TILE_LINES), across = j / 2 / (s.m / TILE_LINES);
        ir_value sum = widen(l, number_at(l, &c, j), c.type);
        for (unsigned k = 0; k < s.k; k++) {
            const ir_value x = factor(l, &left, down, own_line(b), k),
                           y = factor(l, &right, across, scaled(b, own_part(b), 2, j % 2), k);
            sum = is_real(c.type) ? mw_ir_compute(b, OP_FMA, ir_bits(b, sum), 0, x, y, sum)
                                  : ir_binary(b, OP_ADD, sum, ir_binary(b, OP_MUL, x, y));
        }
        sums[j] = is_real(d.type) ? mw_narrow_real(l, sum, d.type, IR_TO_EVEN) : sum;
    }
    /* Doubles take 16 times as long as halves, and the others go by their size. */
    const unsigned weight = left.type.bits == 64 ? 16 * 16 : left.type.bits;
    b->is_free = false;
    sums[0] = mw_ir_compute(b, OP_MATRIX, ir_bits(b, sums[0]),
                            s.m * s.n * s.k * weight / 16 / UNIT_MULTIPLY_ADDS, sums[0], 0, 0);
    b->is_free = true;
    if (!b->failed)
        write_numbers(l, &d, sums, s.m * s.n / WARP_LANES);
}

void mw_ptx_mma(lowering *l)
{
    if (l->type_count != 4)
        mw_refuse(l, NULL);
    multiply(l, shape_of(l), l->types);
}

/* A wmma fragment in memory. */
typedef struct {
    fragment f;
    unsigned length, each; /* the numbers in a line, and in a lane's part of one */
    bool runs_along_lines;
    location where;
    ir_value stride;
} stored;

static location locate_number(lowering *l, const stored *s, ir_value major, ir_value minor, unsigned count)
{
    ir_builder *b = l->b;
    const ir_value index = ir_binary(b, OP_ADD, ir_binary(b, OP_MUL, major, s->stride), minor);
    location where = mw_displace(l, s->where, ir_with(b, OP_MUL, index, s->f.type.bits / 8));
    where.bytes = count * s->f.type.bits / 8;
    return where;
}

/* Stores the numbers, or loads them. */
static void move_part(lowering *l, const stored *s, unsigned tile, ir_value *numbers, bool is_store)
{
    ir_builder *b = l->b;
    const unsigned bits = s->f.type.bits, down = s->f.lines / TILE_LINES;
    const unsigned first_line = tile % down * TILE_LINES, first_number = tile / down * LINE_LANES * s->each;
    if (!s->runs_along_lines && bits == 16 && !is_store) {
        const ir_value major = ir_with(b, OP_ADD, own_line(b), first_number);
        const location where = locate_number(l, s, major, scaled(b, own_part(b), 2, first_line), 2);
        const ir_value pair = transpose(b, mw_load(l, &where, 0, 32));
        numbers[0] = bit_field(b, pair, 0, 16);
        numbers[1] = bit_field(b, pair, 16, 16);
        return;
    }
    const ir_value line = ir_with(b, OP_ADD, own_line(b), first_line),
                   start = scaled(b, own_part(b), s->each, first_number);
    location where = s->runs_along_lines ? locate_number(l, s, line, start, s->each) : s->where;
    for (unsigned k = 0; k < s->each; k++) {
        if (!s->runs_along_lines)
            where = locate_number(l, s, ir_with(b, OP_ADD, start, k), line, 1);
        if (is_store)
            mw_store(l, &where, s->runs_along_lines ? k * bits / 8 : 0, numbers[k]);
        else
            numbers[k] = mw_load(l, &where, s->runs_along_lines ? k * bits / 8 : 0, bits);
    }
}

static void move_fragment(lowering *l, shape whole, bool is_store)
{
    const bool is_b = mw_has(l, "b"), is_sum = !is_b && !mw_has(l, "a");
    stored s = {.f = {mw_operand(l, is_store), l->types[0], is_b ? whole.n : whole.m},
                .length = is_sum ? whole.n : whole.k,
                .runs_along_lines = mw_has(l, "row") != is_b};
    if (l->b->failed || !fills_tiles(s.f.type, is_sum ? MAX_SIDE : s.length) ||
        s.f.registers->kind != PTX_LIST) {
        mw_refuse(l, NULL);
        return;
    }
    s.each = is_sum ? 2 : numbers_in_register(s.f.type);
    s.where = mw_locate(l, mw_operand(l, !is_store), mw_state_space(l), 4);
    s.stride = l->statement->operand_count > 2
                   ? input_bits(l, 2, 32)
                   : ir_constant(l->b, 32, s.runs_along_lines ? s.length : s.f.lines);
    ir_value numbers[MAX_SIDE * MAX_SIDE / WARP_LANES] = {0};
    const unsigned count = s.f.lines * s.length / WARP_LANES;
    for (unsigned k = 0; is_store && k < count; k++)
        numbers[k] = number_at(l, &s.f, k);
    for (unsigned tile = 0; tile < count / s.each; tile++)
        move_part(l, &s, tile, numbers + tile * s.each, is_store);
    if (!is_store)
        write_numbers(l, &s.f, numbers, count);
}

/* With halves for A and B, only the types of D and C are written. */
void mw_ptx_wmma(lowering *l)
{
    const ptx_type half = {PTX_FLOAT, 16, 1}, with_halves[] = {l->types[0], half, half, l->types[1]};
    const shape s = shape_of(l);
    if (mw_has(l, "mma"))
        multiply(l, s, l->type_count == 2 ? with_halves : l->types);
    else
        move_fragment(l, s, mw_has(l, "store"));
}
