/* Spatter's pattern generators. */
#include "engine/inputs/spatter.h"

#include "base/alloc.h"
#include "trace/file/import/lines.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_PATTERN = 1 << 22 };

bool mw_spatter_pattern_add(mw_spatter_pattern *pattern, uint64_t index, mw_error *error)
{
    if (pattern->count == LONGEST_PATTERN)
        return mw_fail(error, "a pattern has at most %d indices", LONGEST_PATTERN);
    if (index > MW_SPATTER_LARGEST)
        return mw_fail(error, "a pattern's indices are at most 2^40");
    if (!mw_grow(pattern->indices, pattern->capacity, pattern->count, error))
        return false;
    pattern->indices[pattern->count++] = index;
    return true;
}

static bool take(const char **cursor, const char *word)
{
    const bool found = strncasecmp(*cursor, word, strlen(word)) == 0;
    *cursor += found ? strlen(word) : 0;
    return found;
}

static bool take_positive(const char **cursor, uint64_t *value)
{
    return take(cursor, ":") && mw_scan_decimal(cursor, value) && *value >= 1 && *value <= MW_SPATTER_LARGEST;
}

static bool take_list(const char **cursor, mw_spatter_pattern *list, mw_error *error)
{
    do {
        uint64_t index;
        if (!mw_scan_decimal(cursor, &index))
            return mw_fail(error, "expected a whole number at '%.20s'", *cursor);
        if (!mw_spatter_pattern_add(list, index, error))
            return false;
    } while (take(cursor, ","));
    return true;
}

static bool generate_uniform(mw_spatter_pattern *pattern, const char *text, mw_error *error)
{
    uint64_t length, stride;
    bool ok = take_positive(&text, &length) && take_positive(&text, &stride);
    const bool no_reuse = ok && take(&text, ":NR");
    if (!ok || (!no_reuse && *text && !take_positive(&text, &pattern->delta)) || *text)
        return mw_fail(error, "expected UNIFORM:length:stride, then perhaps :delta or :NR");
    for (uint64_t k = 0; ok && k < length; k++)
        ok = mw_spatter_pattern_add(pattern, k * stride, error);
    if (no_reuse)
        pattern->delta = length * stride;
    return ok;
}

/* Mostly stride 1: at each position the index jumps by its gap, or by the only one. */
static bool generate_mostly_unit(mw_spatter_pattern *pattern, const char *text, mw_error *error)
{
    mw_spatter_pattern positions = {0}, gaps = {0};
    uint64_t length = 0, next = 0;
    bool ok = take_positive(&text, &length) && take(&text, ":") && take_list(&text, &positions, error) &&
              take(&text, ":") && take_list(&text, &gaps, error) && !*text &&
              (gaps.count == 1 || gaps.count == positions.count);
    if (!ok)
        mw_error_set(error, false,
                     "expected MS1:length:positions:gaps, with one gap or one for each position");
    for (size_t k = 0, passed = 0; ok && k < length; k++) {
        if (passed < positions.count && positions.indices[passed] == k) {
            next += gaps.indices[gaps.count == 1 ? 0 : passed] - 1;
            passed++;
        }
        ok = mw_spatter_pattern_add(pattern, next++, error);
    }
    free(positions.indices);
    free(gaps.indices);
    return ok;
}

/* A star-shaped stencil, shifted so that its lowest point is 0. */
static bool generate_laplacian(mw_spatter_pattern *pattern, const char *text, mw_error *error)
{
    uint64_t dimensions, order, size;
    if (!take_positive(&text, &dimensions) || !take_positive(&text, &order) || !take_positive(&text, &size) ||
        *text)
        return mw_fail(error, "expected LAPLACIAN:dimensions:order:size");
    mw_spatter_pattern arm = {0};
    bool ok = true;
    for (uint64_t d = 0, pitch = 1; ok && d < dimensions; d++) {
        for (uint64_t step = 1; ok && step <= order; step++)
            ok = mw_spatter_pattern_add(&arm, step * pitch, error);
        if (__builtin_mul_overflow(pitch, size, &pitch))
            pitch = UINT64_MAX;
    }
    const uint64_t centre = ok && arm.count ? arm.indices[arm.count - 1] : 0;
    for (size_t k = arm.count; ok && k-- > 0;)
        ok = mw_spatter_pattern_add(pattern, centre - arm.indices[k], error);
    ok = ok && mw_spatter_pattern_add(pattern, centre, error);
    for (size_t k = 0; ok && k < arm.count; k++)
        ok = mw_spatter_pattern_add(pattern, centre + arm.indices[k], error);
    pattern->delta = 1;
    free(arm.indices);
    return ok;
}

bool mw_spatter_pattern_parse(mw_spatter_pattern *pattern, const char *text, mw_error *error)
{
    text = mw_skip_blanks(text);
    if (take(&text, "UNIFORM"))
        return generate_uniform(pattern, text, error);
    if (take(&text, "MS1"))
        return generate_mostly_unit(pattern, text, error);
    if (take(&text, "LAPLACIAN"))
        return generate_laplacian(pattern, text, error);
    return (take_list(&text, pattern, error) && !*text) ||
           mw_fail(error, "a pattern is a list of indices, or starts with UNIFORM, MS1 or LAPLACIAN");
}

bool mw_is_spatter_generator(const char *input)
{
    if (!take(&input, "gather:"))
        take(&input, "scatter:");
    return take(&input, "UNIFORM:") || take(&input, "MS1:") || take(&input, "LAPLACIAN:");
}
