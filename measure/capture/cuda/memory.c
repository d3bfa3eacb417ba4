/* The driver knows every allocation, however it was made, so the agent asks it and keeps no list. */
#include "measure/capture/cuda/injection.h"

#include "base/alloc.h"

enum {
    MEMORY_TYPE = 2,
    BUFFER_ID = 7,
    IS_MANAGED = 8,
    RANGE_START = 11,
    RANGE_BYTES = 12,
    MAPPING_BYTES = 18,
    MAPPING_START = 19
};
enum { HOST_MEMORY = 1, LOWEST_ADDRESS = 1 << 16 };

typedef struct {
    unsigned type, is_managed;
    uint64_t id, start, bytes, mapping_start, mapping_bytes;
} facts;

static bool ask(uint64_t address, facts *f)
{
    static const int names[] = {MEMORY_TYPE, IS_MANAGED,    BUFFER_ID,    RANGE_START,
                                RANGE_BYTES, MAPPING_START, MAPPING_BYTES};
    *f = (facts){0};
    void *values[] = {&f->type,  &f->is_managed,    &f->id,           &f->start,
                      &f->bytes, &f->mapping_start, &f->mapping_bytes};
    return address >= LOWEST_ADDRESS &&
           mw_driver.PointerGetAttributes(MW_COUNT(names), names, values, address) == CU_OK && f->type &&
           address - f->start < f->bytes;
}

static bool is_mapped(uint64_t address, facts *f)
{
    return ask(address, f) && address - f->mapping_start < f->mapping_bytes;
}

/* A range from cuMemAddressReserve has memory only where the program has mapped some. An array may lie across
 * mappings, so each unbroken run of them counts as one allocation. */
static void narrow_to_mapped(const facts *found, mw_place *place)
{
    facts first = *found, last = *found, next;
    while (first.mapping_start > found->start && is_mapped(first.mapping_start - 1, &next))
        first = next;
    const uint64_t limit = found->start + found->bytes;
    while (last.mapping_start + last.mapping_bytes < limit &&
           is_mapped(last.mapping_start + last.mapping_bytes, &next))
        last = next;
    const uint64_t end = last.mapping_start + last.mapping_bytes;
    place->handle = first.mapping_start > found->start ? first.mapping_start : found->start;
    place->bytes = (end < limit ? end : limit) - place->handle;
    place->serial = first.id;
}

bool mw_injected_find(uint64_t address, mw_place *place)
{
    facts found;
    if (!ask(address, &found))
        return false;
    *place = (mw_place){found.start, found.id, found.bytes, 0,
                        found.type == HOST_MEMORY && !found.is_managed ? MW_IN_HOST : MW_IN_DEVICE};
    if (!found.is_managed && address - found.mapping_start < found.mapping_bytes)
        narrow_to_mapped(&found, place);
    place->offset = address - place->handle;
    return true;
}

static bool succeeded(int status, const char *action, const char *what, mw_error *error)
{
    const char *words = NULL;
    if (status != CU_OK)
        mw_driver.GetErrorString(status, &words);
    return status == CU_OK ||
           mw_fail(error, "cannot %s %s: %s", action, what, words ? words : "unknown error");
}

bool mw_injected_find_variable(cu_handle module, const char *name, mw_place *place, mw_error *error)
{
    uint64_t address;
    size_t bytes;
    if (!succeeded(mw_driver.ModuleGetGlobal_v2(&address, &bytes, module, name), "find", name, error))
        return false;
    facts found;
    ask(address, &found);
    *place = (mw_place){address, found.id, bytes, 0, MW_IN_DEVICE};
    return true;
}

bool mw_injected_read(cu_handle stream, const mw_place *start, size_t bytes, void *out, mw_error *error)
{
    const int status = mw_driver.MemcpyAsync((uintptr_t)out, start->handle + start->offset, bytes, stream);
    return succeeded(status == CU_OK ? mw_driver.StreamSynchronize(stream) : status, "read",
                     "the device's memory", error);
}
