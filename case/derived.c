#include "case/derived.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/text.h"
#include "case/radix_sort.h"
#include "case/syntax.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const mw_contents *from, *to;
} derivation;

/* The batch of scalars that starts at `first` and stops before `end`. Returns their number, or 0. */
static size_t read_batch(const mw_contents *from, uint64_t first, uint64_t end, uint64_t *bits,
                         mw_error *error)
{
    const size_t count = end - first < MW_BATCH_LANES ? end - first : MW_BATCH_LANES;
    uint64_t indices[MW_BATCH_LANES];
    for (size_t k = 0; k < MW_BATCH_LANES; k++)
        indices[k] = first + k;
    return mw_contents_gather(from, indices, count, bits, error) ? count : 0;
}

static bool put(const mw_contents *to, unsigned char *bytes, uint64_t k, mw_number number, mw_error *error)
{
    return mw_number_store(number, to->scalar, bytes + k * mw_scalar_bytes(to->scalar), error) ||
           mw_fail(error, "element %" PRIu64 ": %s", k, error->message);
}

/* False if an integer sum leaves the 64-bit signed numbers. */
static bool accumulate(mw_number *sum, mw_number term)
{
    if (!term.is_integer) {
        *sum = mw_real(sum->real + term.real);
        return true;
    }
    int64_t total;
    if ((term.integer < 0 && term.real > 0) || __builtin_add_overflow(sum->integer, term.integer, &total))
        return false;
    *sum = mw_integer(total);
    return true;
}

static bool fill_prefix_sums(const void *context, unsigned char *bytes, mw_error *error)
{
    const derivation *d = context;
    mw_number sum = mw_integer(0);
    const uint64_t terms = d->to->count - 1;
    for (uint64_t first = 0, bits[MW_BATCH_LANES]; first < terms; first += MW_BATCH_LANES) {
        const size_t count = read_batch(d->from, first, terms, bits, error);
        if (count == 0)
            return false;
        for (size_t k = 0; k < count; k++) {
            if (!accumulate(&sum, mw_scalar_value(bits[k], d->from->scalar)))
                return mw_fail(error, "element %" PRIu64 ": overflow: the sum does not fit in 64 bits",
                               first + k + 1);
            if (!put(d->to, bytes, first + k + 1, sum, error))
                return false;
        }
    }
    return true;
}

/* The bits to flip so that unsigned order is the numbers' order, for a number of each sign. */
typedef struct {
    uint64_t sign, if_positive, if_negative;
} key_flips;

static key_flips flips_of(mw_scalar scalar)
{
    const uint64_t sign = (uint64_t)1 << (8 * mw_scalar_bytes(scalar) - 1);
    if (mw_scalar_is_real(scalar))
        return (key_flips){sign, sign, sign | (sign - 1)};
    return mw_scalar_is_signed(scalar) ? (key_flips){sign, sign, sign} : (key_flips){sign, 0, 0};
}

/* Free the list even after a failure. */
static bool sort(const mw_contents *from, bool has_tags, mw_sort_keys *list, mw_error *error)
{
    const bool is_wide = mw_scalar_bytes(from->scalar) == 8;
    if (!mw_store_check_size(from->count * (is_wide ? 8 : 4), error))
        return mw_fail(error, "there are too many keys to sort: %s", error->message);
    if (!mw_sort_keys_new(list, from->count, is_wide, has_tags, error))
        return false;
    const key_flips flips = flips_of(from->scalar);
    for (uint64_t first = 0, bits[MW_BATCH_LANES]; first < from->count; first += MW_BATCH_LANES) {
        const size_t count = read_batch(from, first, from->count, bits, error);
        if (count == 0)
            return false;
        for (size_t k = 0; k < count; k++)
            mw_sort_set_key(list, first + k,
                            bits[k] ^ (bits[k] & flips.sign ? flips.if_negative : flips.if_positive));
    }
    for (size_t k = 0; has_tags && k < from->count; k++)
        list->tags[k] = (uint32_t)k;
    return mw_radix_sort(list, error);
}

static bool fill_sorted(const void *context, unsigned char *bytes, mw_error *error)
{
    const derivation *d = context;
    const key_flips flips = flips_of(d->from->scalar);
    const unsigned size = mw_scalar_bytes(d->to->scalar);
    mw_sort_keys list = {0};
    bool ok = sort(d->from, false, &list, error);
    for (uint64_t k = 0; ok && k < d->to->count; k++) {
        const uint64_t key = mw_sort_key(&list, k),
                       bits = key ^ (key & flips.sign ? flips.if_positive : flips.if_negative);
        if (d->to->scalar == d->from->scalar)
            mw_store_bits(bits, size, bytes + k * size);
        else
            ok = put(d->to, bytes, k, mw_scalar_value(bits, d->from->scalar), error);
    }
    mw_sort_keys_free(&list);
    return ok;
}

static bool fill_sorted_order(const void *context, unsigned char *bytes, mw_error *error)
{
    const derivation *d = context;
    mw_sort_keys list = {0};
    bool ok = sort(d->from, true, &list, error);
    for (uint64_t k = 0; ok && k < d->to->count; k++)
        ok = put(d->to, bytes, k, mw_integer(list.tags[k]), error);
    mw_sort_keys_free(&list);
    return ok;
}

typedef struct {
    const char *name;
    mw_blob_filler fill;
    unsigned added; /* the elements that it has beyond those of its argument */
} function;

static const function functions[] = {
    {"prefix_sums", fill_prefix_sums, 1}, {"sorted", fill_sorted, 0}, {"sorted_order", fill_sorted_order, 0}};

static const function *find_function(char *source)
{
    for (size_t k = 0; k < MW_COUNT(functions); k++) {
        const char *open = mw_after_word(source, functions[k].name);
        if (open && *open == '(' && mw_ends_with(open, ")"))
            return &functions[k];
    }
    return NULL;
}

bool mw_is_derivation(char *source)
{
    return find_function(source) != NULL;
}

bool mw_derive(mw_arg *arg, mw_contents *contents, char *source, mw_scope *scope, mw_error *error)
{
    const function *f = find_function(source);
    source[strlen(source) - 1] = '\0';
    const char *name = mw_trim(strchr(source, '(') + 1);
    const mw_contents *from = mw_scope_buffer(scope, name, error);
    if (!from)
        return false;
    if (arg->type.components > 1 || mw_launch_find_buffer(scope->launch, name)->type.components > 1)
        return mw_fail(error, "%s() takes and gives scalars, not vectors", f->name);
    const uint64_t available = from->count + f->added;
    if (contents->count > available)
        return mw_fail(error, "%s(%s) has %" PRIu64 " elements, but the buffer needs %" PRIu64, f->name, name,
                       available, contents->count);
    contents->count = contents->count ? contents->count : available;
    arg->bytes = contents->count * mw_scalar_bytes(contents->scalar);
    const uint64_t recipe[] = {from->identity, from->count, contents->scalar};
    mw_hash_text(&contents->identity, f->name);
    mw_hash_bytes(&contents->identity, recipe, sizeof recipe);
    contents->data = mw_store_computed(scope->store, contents->identity, arg->bytes, f->fill,
                                       &(derivation){from, contents}, error);
    return contents->data != NULL;
}
