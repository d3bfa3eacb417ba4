/* One line of [history] is an earlier launch or copy, as a list of what it touched:
 *     VERB [PERCENT% of] BUFFER[[FIRST..LAST]] [backwards|scattered|throughout]
 *     VERB BYTES */
#include "base/alloc.h"
#include "base/text.h"
#include "case/expression.h"
#include "case/parsed.h"
#include "case/syntax.h"

#include <inttypes.h>
#include <string.h>

static const int64_t max_other_bytes = (int64_t)1 << 40;

static char *read_verb(char *text, mw_footprint *footprint, mw_error *error)
{
    static const char *const verbs[] = {"uploads", "reads", "writes", "updates"};
    for (unsigned k = 0; k < MW_COUNT(verbs); k++) {
        footprint->is_read = k & 1;
        footprint->is_written = k & 2;
        if (mw_after_word(text, verbs[k]))
            return mw_after_word(text, verbs[k]);
    }
    return mw_fail_null(error, "expected 'reads', 'writes', 'updates' or 'uploads', not '%.60s'", text);
}

static mw_order cut_order(char *text)
{
    static const char *const words[] = {
        [MW_BACKWARDS] = " backwards", [MW_ANY_ORDER] = " scattered", [MW_THROUGHOUT] = " throughout"};
    for (mw_order order = MW_BACKWARDS; order <= MW_THROUGHOUT; order++) {
        if (mw_ends_with(text, words[order])) {
            text[strlen(text) - strlen(words[order])] = '\0';
            return order;
        }
    }
    return MW_FORWARDS;
}

static char *read_density(char *text, mw_scope *scope, double *density, mw_error *error)
{
    char *sign = strchr(text, '%'), *rest = sign ? mw_after_word(mw_trim(sign + 1), "of") : NULL;
    mw_number percent = mw_integer(100);
    if (rest)
        *sign = '\0';
    if (rest && !mw_evaluate(text, scope, &percent, error))
        return NULL;
    *density = percent.real / 100;
    if (*density <= 0 || *density > 1)
        return mw_fail_null(error, "a share is above 0%% and at most 100%%, not %g%%", percent.real);
    return mw_trim(rest ? rest : text);
}

/* `range` is "FIRST..LAST]", or NULL for all of the buffer. */
static bool read_part(const mw_arg *buffer, char *range, mw_scope *scope, mw_footprint *footprint,
                      mw_error *error)
{
    const int64_t size = mw_type_bytes(buffer->type),
                  count = (int64_t)(buffer->bytes - buffer->offset) / size;
    int64_t first = 0, last = count - 1;
    char *dots = range ? strstr(range, "..") : NULL;
    if (range && (!dots || !mw_ends_with(range, "]")))
        return mw_fail(error, "part of a buffer is written %s[FIRST..LAST]", buffer->name);
    if (range) {
        range[strlen(range) - 1] = '\0';
        *dots = '\0';
        if (!mw_evaluate_integer(range, scope, &first, error) ||
            !mw_evaluate_integer(dots + 2, scope, &last, error))
            return false;
    }
    if (first < 0 || first > last || last >= count)
        return mw_fail(error, "%s has the elements 0..%" PRId64 ", not %" PRId64 "..%" PRId64, buffer->name,
                       count - 1, first, last);
    footprint->low = mw_owner_of(buffer)->address + buffer->offset + (uint64_t)(first * size);
    footprint->high = footprint->low + (uint64_t)((last - first + 1) * size);
    return true;
}

static bool read_target(char *text, const mw_launch *launch, mw_scope *scope, uint64_t *spare,
                        mw_footprint *footprint, mw_error *error)
{
    char *open = mw_ends_with(text, "]") ? strrchr(text, '[') : NULL;
    const mw_arg *buffer = mw_launch_find_buffer(launch, text);
    if (buffer)
        return read_part(buffer, NULL, scope, footprint, error);
    if (open) {
        *open = '\0';
        buffer = mw_launch_find_buffer(launch, mw_trim(text));
        return buffer ? read_part(buffer, open + 1, scope, footprint, error)
                      : mw_fail(error, "there is no buffer '%.60s'", text);
    }
    int64_t bytes;
    if (!mw_evaluate_integer(text, scope, &bytes, error))
        return mw_fail(error, "expected a buffer, or the bytes of other memory: %s", error->message);
    if (bytes < 1 || bytes > max_other_bytes)
        return mw_fail(error, "other memory is from 1 byte to 1 TiB, not %" PRId64, bytes);
    footprint->low = *spare;
    footprint->high = *spare + (uint64_t)bytes;
    *spare += ((uint64_t)bytes / MW_BUFFER_ALIGNMENT + 1) * MW_BUFFER_ALIGNMENT;
    return true;
}

bool mw_read_history_line(char *text, const mw_launch *launch, mw_scope *scope, uint64_t *spare,
                          mw_error *error)
{
    mw_footprints *history = &launch->sequence->history;
    const unsigned step = history->count ? history->items[history->count - 1].step + 1 : 0;
    for (char *item; text;) {
        mw_footprint footprint = {.step = step};
        if (!mw_next_item(&text, &item, error) || !(item = read_verb(item, &footprint, error)))
            return false;
        footprint.order = cut_order(item);
        if (!(item = read_density(item, scope, &footprint.density, error)) ||
            !read_target(item, launch, scope, spare, &footprint, error) ||
            !mw_footprints_add(history, footprint, error))
            return false;
    }
    return true;
}
