/* PTX holds DWARF as directives such as ".b8 17,1" with labels among them, which no DWARF library reads. */
#include "cuda/dwarf.h"

#include "base/alloc.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0b,
    AT_BIT_SIZE = 0x0d,
    AT_UPPER_BOUND = 0x2f,
    AT_COUNT = 0x37,
    AT_MEMBER_LOCATION = 0x38,
    AT_LINE = 0x3b,
    AT_DECLARATION = 0x3c,
    AT_ENCODING = 0x3e,
    AT_TYPE = 0x49,
    AT_LINKAGE_NAME = 0x6e,
    AT_MIPS_LINKAGE_NAME = 0x2007
};

enum {
    FORM_ADDR = 1,
    FORM_BLOCK2 = 3,
    FORM_BLOCK4,
    FORM_DATA2,
    FORM_DATA4,
    FORM_DATA8,
    FORM_STRING,
    FORM_BLOCK,
    FORM_BLOCK1,
    FORM_DATA1,
    FORM_FLAG,
    FORM_SDATA,
    FORM_UDATA = 15,
    FORM_REF_ADDR,
    FORM_REF4 = 19,
    FORM_SEC_OFFSET = 23,
    FORM_EXPRLOC,
    FORM_FLAG_PRESENT
};

enum { HEADER_BYTES = 11 }; /* of a unit, in versions 2 to 4 */

typedef struct {
    uint8_t *bytes;
    size_t count, at;
    bool failed;
} section;

/* A label stands for 0, and "label+8" for 8. */
static bool assemble(const char *ptx, const char *name, section *s, mw_error *error)
{
    size_t capacity = 0;
    const char *at = strstr(ptx, "\t.section");
    while (at && !mw_starts_with(at + strlen("\t.section") + strspn(at + strlen("\t.section"), " \t"), name))
        at = strstr(at + 1, "\t.section");
    for (; at && (at = strchr(at, '\n')) && *(at += strspn(at, " \t\n")) != '}';) {
        char *rest;
        const size_t width = mw_starts_with(at, ".b") ? strtoul(at + 2, &rest, 10) / 8 : 0;
        for (bool more = width > 0 && width <= 8; more; more = *rest++ == ',') {
            const size_t length = strcspn(rest, ",\n");
            const char *plus = memchr(rest, '+', length);
            const uint64_t value = strtoull(plus ? plus : rest, NULL, 0);
            if (!mw_reserve(&s->bytes, &capacity, s->count + width + 1, 1, error))
                return false;
            for (size_t k = 0; k < width; k++)
                s->bytes[s->count++] = (uint8_t)(value >> 8 * k);
            rest += length;
        }
    }
    return true;
}

static void skip(section *s, uint64_t bytes)
{
    s->failed |= bytes > s->count - s->at;
    s->at = s->failed ? s->count : s->at + bytes;
}

static uint64_t read_fixed(section *s, unsigned bytes)
{
    uint64_t value = 0;
    skip(s, bytes);
    for (unsigned k = 1; k <= bytes && !s->failed; k++)
        value = value << 8 | s->bytes[s->at - k];
    return value;
}

static uint64_t read_leb128(section *s)
{
    uint64_t value = 0;
    for (uint64_t byte = 0x80, shift = 0; byte & 0x80; shift += 7)
        value |= ((byte = read_fixed(s, 1)) & 0x7f) << shift % 64;
    return value;
}

/* The only block that matters is a member's location, whose one operation adds its operand. */
static uint64_t read_block(section *s, uint64_t bytes)
{
    section inside = *s;
    skip(s, bytes);
    skip(&inside, 1);
    return read_leb128(&inside);
}

/* A string's value is its position. */
static uint64_t read_value(section *s, uint64_t form)
{
    static const unsigned widths[] = {
        [FORM_ADDR] = 8,  [FORM_DATA1] = 1, [FORM_DATA2] = 2, [FORM_DATA4] = 4,
        [FORM_DATA8] = 8, [FORM_FLAG] = 1,  [FORM_REF4] = 4,  [FORM_SEC_OFFSET] = 4};
    const size_t start = s->at;
    switch (form) {
    case FORM_STRING:
        skip(s, strlen((const char *)s->bytes + start) + 1);
        return start;
    case FORM_BLOCK1:
    case FORM_BLOCK2:
    case FORM_BLOCK4:
        return read_block(s, read_fixed(s, form == FORM_BLOCK1 ? 1 : form == FORM_BLOCK2 ? 2 : 4));
    case FORM_BLOCK:
    case FORM_EXPRLOC:
        return read_block(s, read_leb128(s));
    case FORM_SDATA:
    case FORM_UDATA:
        return read_leb128(s);
    case FORM_REF_ADDR: /* as wide as an address in version 2 */
        return read_fixed(s, s->bytes[4] == 2 ? 8 : 4);
    case FORM_FLAG_PRESENT:
        return 1;
    default:
        s->failed |= form >= MW_COUNT(widths) || !widths[form];
        return s->failed ? 0 : read_fixed(s, widths[form]);
    }
}

static void set_attribute(dwarf_entry *entry, uint64_t attribute, uint64_t value, const char *text)
{
    switch (attribute) {
    case AT_NAME:
        entry->name = text;
        break;
    case AT_LINKAGE_NAME:
    case AT_MIPS_LINKAGE_NAME:
        entry->symbol = text;
        break;
    case AT_BYTE_SIZE:
        entry->bytes = value;
        break;
    case AT_BIT_SIZE:
        entry->is_bit_field = true;
        break;
    case AT_UPPER_BOUND:
    case AT_COUNT:
        entry->count = value + (attribute == AT_UPPER_BOUND);
        break;
    case AT_MEMBER_LOCATION:
        entry->offset = value;
        break;
    case AT_LINE:
        entry->line = (int)value;
        break;
    case AT_DECLARATION:
        entry->is_declaration = true;
        break;
    case AT_ENCODING:
        entry->encoding = (dwarf_encoding)value;
        break;
    case AT_TYPE:
        entry->type_position = value;
        break;
    default:
        break;
    }
}

/* Leaves the table after the abbreviation's code. */
static void find_abbreviation(section *table, uint64_t code)
{
    for (table->at = 0; read_leb128(table) != code && !table->failed;) {
        read_leb128(table);
        skip(table, 1);
        for (uint64_t attribute = 1; attribute; read_leb128(table))
            attribute = read_leb128(table);
    }
}

static bool read_unit(section *s, section *table, dwarf_info *info, size_t *capacity, mw_error *error)
{
    const size_t start = s->at;
    size_t depth = 0;
    skip(s, HEADER_BYTES);
    do {
        dwarf_entry entry = {.name = "", .symbol = "", .position = s->at, .depth = depth};
        const uint64_t code = read_leb128(s);
        if (code == 0) {
            depth -= depth > 0;
            continue;
        }
        find_abbreviation(table, code);
        entry.tag = (dwarf_tag)read_leb128(table);
        depth += read_fixed(table, 1);
        for (uint64_t attribute; (attribute = read_leb128(table));) {
            const uint64_t form = read_leb128(table), value = read_value(s, form);
            set_attribute(&entry, attribute, value + (form == FORM_REF4 ? start : 0),
                          form == FORM_STRING ? (const char *)s->bytes + value : "");
        }
        if (!mw_grow(info->entries, *capacity, info->count, error))
            return false;
        info->entries[info->count++] = entry;
    } while (depth > 0 && !s->failed && !table->failed);
    return (!s->failed && !table->failed) ||
           mw_fail(error,
                   "this compiler describes parameters in a form that memwall cannot read. Compile with "
                   "'nvcc -ptx -lineinfo', and give the .ptx file");
}

static int by_position(const void *key, const void *element)
{
    const uint64_t wanted = *(const uint64_t *)key, position = ((const dwarf_entry *)element)->position;
    return (wanted > position) - (wanted < position);
}

/* From the end, so that the next entry at an entry's depth is reached over its children's siblings. */
static void link_entries(dwarf_info *info)
{
    const dwarf_entry *end = info->entries + info->count;
    for (size_t k = info->count; k-- > 0;) {
        dwarf_entry *entry = &info->entries[k];
        const dwarf_entry *next = entry + 1;
        entry->type = bsearch(&entry->type_position, info->entries, info->count, sizeof *entry, by_position);
        entry->child = next < end && next->depth > entry->depth ? next : NULL;
        while (next < end && next->depth > entry->depth)
            next = next->sibling ? next->sibling : next + 1;
        entry->sibling = next < end && next->depth == entry->depth ? next : NULL;
    }
}

dwarf_info *mw_dwarf_read(const char *ptx, mw_error *error)
{
    section entries = {0}, table = {0};
    size_t capacity = 0;
    dwarf_info *info = mw_alloc(1, sizeof *info, error);
    if (!info)
        return NULL;
    bool ok = assemble(ptx, ".debug_info", &entries, error) && assemble(ptx, ".debug_abbrev", &table, error);
    info->section = entries.bytes;
    while (ok && entries.at + HEADER_BYTES < entries.count)
        ok = read_unit(&entries, &table, info, &capacity, error);
    free(table.bytes);
    if (!ok) {
        mw_dwarf_free(info);
        return NULL;
    }
    if (info->count)
        link_entries(info);
    return info;
}

void mw_dwarf_free(dwarf_info *info)
{
    if (!info)
        return;
    free(info->entries);
    free(info->section);
    free(info);
}
