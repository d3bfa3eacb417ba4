/* Which built-in profile describes a device. To claim another card is worse than to miss one. */
#include "model/catalogue.h"

#include "base/text.h"
#include "model/profile_record.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Drivers keep some memory back, and so does ECC. Two models of a card differ by a third or more. */
#define LEAST_MEMORY_SHARE 0.78
#define MOST_MEMORY_SHARE 1.1

enum { FIRST_RDNA = 0x1000 };

static void drop_trademarks(const char *name, char *out, size_t out_bytes)
{
    size_t used = 0;
    while (*name && used + 1 < out_bytes) {
        if (strncasecmp(name, "(R)", 3) == 0 || strncasecmp(name, "(TM)", 4) == 0)
            name = strchr(name, ')') + 1;
        else
            out[used++] = *name++;
    }
    out[used] = '\0';
}

/* Only a driver's remark may follow the model: ":xnack-", " (navi10, LLVM 15)", " [0x1912]", or our own "
 * #2". A further word, such as "Ti", "Laptop GPU" or "MIG 1g.5gb", makes it another device. */
static bool ends_in_model(const char *name, const char *model)
{
    const size_t length = strlen(model);
    for (const char *at = name; length && *at; at++) {
        if ((at > name && isalnum((unsigned char)at[-1])) || strncasecmp(at, model, length) != 0)
            continue;
        const char *rest = at + length;
        if (strchr(":([#", rest[strspn(rest, " ")]))
            return true;
    }
    return false;
}

/* On RDNA, OpenCL may count pairs of units. Intel's drivers count parts of them, which tells nothing here. */
static bool has_size(const mw_hardware *h, unsigned units, uint64_t memory_bytes)
{
    const bool counts_units = units && (h->compiler.sm_arch || h->compiler.gfx_arch);
    if (counts_units && units != h->compute.units &&
        !(h->compiler.gfx_arch >= FIRST_RDNA && 2 * units == h->compute.units))
        return false;
    const double share = memory_bytes && h->dram.bytes ? (double)memory_bytes / h->dram.bytes : 1;
    return share >= LEAST_MEMORY_SHARE && share <= MOST_MEMORY_SHARE;
}

static bool is_same_size(const char *built_in, unsigned units, uint64_t memory_bytes)
{
    mw_error ignored;
    mw_profile *profile = mw_profile_open(built_in, &ignored);
    const bool is_same = profile && has_size(&profile->hardware, units, memory_bytes);
    mw_profile_free(profile);
    return is_same;
}

/* `device` is a list of models. One that ends in "?" is shared by several cards, and so is any gfx name. */
static bool describes(const char *built_in, const char *name, unsigned units, uint64_t memory_bytes,
                      bool *is_shared)
{
    char models[MW_PROFILE_TEXT_BYTES], *rest = models;
    mw_profile_built_in_label(built_in, MW_LABEL_DEVICE, models);
    while (rest) {
        char *model = mw_trim(strsep(&rest, ","));
        *is_shared = mw_ends_with(model, "?") || mw_starts_with(model, "gfx");
        model[strcspn(model, "?")] = '\0';
        if (ends_in_model(name, model) && (!*is_shared || is_same_size(built_in, units, memory_bytes)))
            return true;
    }
    return false;
}

bool mw_profile_for_device(const char *name, unsigned units, uint64_t memory_bytes, mw_device_match *match)
{
    char plain[2 * MW_PROFILE_TEXT_BYTES];
    drop_trademarks(name, plain, sizeof plain);
    for (size_t k = 0; mw_profile_built_in(k, match->profile, sizeof match->profile); k++)
        if (describes(match->profile, plain, units, memory_bytes, &match->is_shared_name))
            return true;
    *match = (mw_device_match){0};
    return false;
}
