#include "base/types.h"

#include "base/alloc.h"

#include <string.h>

static const struct {
    const char *name;
    unsigned bytes;
} scalars[] = {
    [MW_CHAR] = {"char", 1},     [MW_UCHAR] = {"uchar", 1},   [MW_SHORT] = {"short", 2},
    [MW_USHORT] = {"ushort", 2}, [MW_INT] = {"int", 4},       [MW_UINT] = {"uint", 4},
    [MW_LONG] = {"long", 8},     [MW_ULONG] = {"ulong", 8},   [MW_HALF] = {"half", 2},
    [MW_FLOAT] = {"float", 4},   [MW_DOUBLE] = {"double", 8}, [MW_BFLOAT] = {"bfloat16", 2},
};

bool mw_type_parse(const char *name, mw_type *type)
{
    static const struct {
        const char *suffix;
        unsigned components;
    } widths[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};

    for (size_t s = 0; s <= MW_DOUBLE; s++) {
        const size_t length = strlen(scalars[s].name);
        if (strncmp(name, scalars[s].name, length) != 0)
            continue;
        for (size_t w = 0; w < MW_COUNT(widths); w++) {
            if (strcmp(name + length, widths[w].suffix) == 0) {
                *type = (mw_type){(mw_scalar)s, widths[w].components};
                return true;
            }
        }
    }
    return false;
}

unsigned mw_type_bytes(mw_type type)
{
    return mw_scalar_bytes(type.scalar) * (type.components == 3 ? 4 : type.components);
}

unsigned mw_scalar_bytes(mw_scalar scalar)
{
    return scalars[scalar].bytes;
}

const char *mw_scalar_name(mw_scalar scalar)
{
    return scalars[scalar].name;
}

bool mw_scalar_is_real(mw_scalar scalar)
{
    return scalar == MW_HALF || scalar == MW_FLOAT || scalar == MW_DOUBLE || scalar == MW_BFLOAT;
}

bool mw_scalar_is_signed(mw_scalar scalar)
{
    return scalar != MW_UCHAR && scalar != MW_USHORT && scalar != MW_UINT && scalar != MW_ULONG;
}
