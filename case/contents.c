#include "base/alloc.h"
#include "base/hash.h"
#include "case/buffer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Default floats are k / 2^digits, for a random k that fills the significand. */
static void default_expression(mw_contents *contents, char *text, size_t bytes)
{
    const mw_scalar scalar = contents->scalar;
    const uint64_t digits = scalar == MW_HALF ? 11 : scalar == MW_FLOAT ? 24 : 53;
    const bool is_real = mw_scalar_is_real(scalar);
    contents->exponent_drop = is_real ? digits << (digits - 1) : 0;
    snprintf(text, bytes, "random(%" PRIu64 ") + 1", is_real ? ((uint64_t)1 << digits) - 1 : 100);
}

static uint64_t identify(const mw_contents *contents)
{
    const uint64_t shape[] = {contents->scalar, contents->exponent_drop, contents->program.root};
    uint64_t hash = 0;
    mw_hash_bytes(&hash, shape, sizeof shape);
    for (size_t k = 1; k < contents->program.count; k++) {
        const mw_node *node = &contents->program.nodes[k];
        const uint64_t parts[] = {node->opcode,
                                  node->is_real,
                                  node->operands[0],
                                  node->operands[1],
                                  node->operands[2],
                                  (uint64_t)contents->constants[k],
                                  node->buffer ? node->buffer->identity : 0,
                                  node->buffer ? node->buffer->count : 0};
        mw_hash_bytes(&hash, parts, sizeof parts);
    }
    return hash;
}

bool mw_contents_compile(mw_contents *contents, const char *expression, mw_scope *scope, uint64_t key,
                         mw_error *error)
{
    char text[48];
    if (!expression)
        default_expression(contents, text, sizeof text);
    mw_program *program = &contents->program;
    if (!mw_compile_contents(expression ? expression : text, scope, key, program, error))
        return false;
    if (program->nodes[program->root].is_real && !mw_scalar_is_real(contents->scalar))
        program->root = mw_program_add(program, MW_OP_truncate, program->root, 0, 0, error);
    contents->constants = program->root ? mw_alloc(program->count, sizeof(int64_t), error) : NULL;
    if (!contents->constants)
        return false;
    for (size_t k = 0; k < program->count; k++)
        contents->constants[k] = mw_constant_bits(&program->nodes[k]);
    contents->identity = identify(contents);
    if (!mw_vector_plan_make(program, contents->count, &contents->plan, error))
        return false;

    /* Most mistakes show at one end, and are better reported before the launch. */
    const uint64_t ends[] = {0, contents->count - 1};
    int64_t values[MW_BATCH_LANES];
    size_t failed;
    return mw_program_run(program, ends, MW_COUNT(ends), values, &failed, error) ||
           mw_fail(error, "at i = %" PRIu64 ": %s", ends[failed], error->message);
}

void mw_contents_free(mw_contents *contents)
{
    if (!contents)
        return;
    mw_blob_release(contents->data);
    mw_program_free(&contents->program);
    free(contents->plan);
    free(contents->constants);
    free(contents->origin);
    free(contents);
}

static uint64_t real_bits(int64_t value, bool is_real, mw_scalar scalar)
{
    double wide = (double)value;
    if (is_real)
        memcpy(&wide, &value, sizeof wide);
    const float narrow = is_real ? (float)wide : (float)value;
    if (scalar == MW_HALF)
        return mw_half_bits(narrow);
    uint64_t wide_bits;
    uint32_t narrow_bits;
    memcpy(&wide_bits, &wide, sizeof wide);
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    return scalar == MW_FLOAT ? narrow_bits : wide_bits;
}

static bool gather_data(const mw_contents *contents, const uint64_t *indices, size_t count, uint64_t *bits,
                        mw_error *error)
{
    const unsigned bytes = mw_scalar_bytes(contents->scalar);
    for (size_t k = 0; k < count; k++) {
        if (indices[k] >= contents->count)
            return mw_fail(error, "%s: element %" PRIu64 " is beyond the data", contents->origin, indices[k]);
        bits[k] = mw_load_bits(contents->data->bytes + indices[k] * bytes, bytes);
    }
    return true;
}

bool mw_contents_compute(const mw_contents *contents, const uint64_t *indices, size_t count, uint64_t *bits,
                         mw_error *error)
{
    const mw_program *program = &contents->program;
    const mw_scalar scalar = contents->scalar;
    const uint64_t mask =
        mw_scalar_is_real(scalar) ? UINT64_MAX : UINT64_MAX >> (64 - 8 * mw_scalar_bytes(scalar));
    if (!contents->plan || !mw_vector_plan_run(contents->plan, indices, count, mask, bits)) {
        int64_t values[MW_BATCH_LANES];
        size_t failed;
        if (!mw_program_run(program, indices, count, values, &failed, error))
            return mw_fail(error, "at i = %" PRIu64 ": %s", indices[failed], error->message);
        for (size_t k = 0; k < count; k++)
            bits[k] = (uint64_t)values[k] & mask;
    }
    if (mw_scalar_is_real(scalar)) {
        const bool is_real = program->nodes[program->root].is_real;
        for (size_t k = 0; k < count; k++)
            bits[k] = real_bits((int64_t)bits[k], is_real, scalar) - contents->exponent_drop;
    }
    return true;
}

bool mw_contents_gather(const mw_contents *contents, const uint64_t *indices, size_t count, uint64_t *bits,
                        mw_error *error)
{
    if (contents->data)
        return gather_data(contents, indices, count, bits, error);
    if (count > MW_BATCH_LANES)
        return mw_fail(error, "cannot gather more than %d elements at once", MW_BATCH_LANES);
    return mw_contents_compute(contents, indices, count, bits, error) ||
           mw_fail(error, "%s: %s", contents->origin, error->message);
}

mw_number mw_scalar_value(uint64_t bits, mw_scalar scalar)
{
    if (scalar == MW_HALF)
        return mw_real(mw_half_value((uint16_t)bits));
    if (mw_scalar_is_real(scalar)) {
        const union {
            uint64_t bits;
            double value;
        } wide = {bits};
        const union {
            uint32_t bits;
            float value;
        } narrow = {(uint32_t)bits};
        return mw_real(scalar == MW_FLOAT ? narrow.value : wide.value);
    }
    if (!mw_scalar_is_signed(scalar))
        return (mw_number){.is_integer = true, .integer = (int64_t)bits, .real = (double)bits};
    const uint64_t sign = (uint64_t)1 << (8 * mw_scalar_bytes(scalar) - 1);
    return mw_integer((int64_t)((bits ^ sign) - sign));
}

bool mw_contents_read(const mw_contents *contents, uint64_t offset, size_t bytes, void *out, mw_error *error)
{
    const unsigned size = mw_scalar_bytes(contents->scalar);
    if (offset > contents->count * size || bytes > contents->count * size - offset)
        return mw_fail(error, "%s: %zu bytes at %" PRIu64 " are beyond the buffer", contents->origin, bytes,
                       offset);
    if (contents->data) {
        memcpy(out, contents->data->bytes + offset, bytes);
        return true;
    }
    for (size_t done = 0; done < bytes;) {
        const size_t skipped = (offset + done) % size, room = MW_BATCH_LANES * size - skipped;
        const size_t step = bytes - done < room ? bytes - done : room,
                     count = (skipped + step + size - 1) / size;
        uint64_t indices[MW_BATCH_LANES] = {0}, bits[MW_BATCH_LANES];
        unsigned char packed[sizeof bits];
        const uint64_t first = (offset + done) / size;
        for (size_t k = 0; k < count; k++)
            indices[k] = first + k;
        if (!mw_contents_gather(contents, indices, count, bits, error))
            return false;
        for (size_t k = 0; k < count; k++)
            mw_store_bits(bits[k], size, packed + k * size);
        memcpy((char *)out + done, packed + skipped, step);
        done += step;
    }
    return true;
}

const void *mw_contents_data(const mw_contents *contents)
{
    return contents->data ? contents->data->bytes : NULL;
}

const int64_t *mw_contents_constants(const mw_contents *contents, size_t *count)
{
    *count = contents->program.count;
    return contents->constants;
}
