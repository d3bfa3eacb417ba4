/* The DWARF entries in PTX that was compiled with -G: as much of each as describes a parameter or a type. */
#ifndef MEMWALL_CUDA_DWARF_H
#define MEMWALL_CUDA_DWARF_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
    DWARF_ARRAY = 0x01,
    DWARF_CLASS = 0x02,
    DWARF_ENUMERATION = 0x04,
    DWARF_PARAMETER = 0x05,
    DWARF_MEMBER = 0x0d,
    DWARF_POINTER = 0x0f,
    DWARF_REFERENCE = 0x10,
    DWARF_STRUCT = 0x13,
    DWARF_TYPEDEF = 0x16,
    DWARF_UNION = 0x17,
    DWARF_INHERITANCE = 0x1c,
    DWARF_SUBRANGE = 0x21,
    DWARF_BASE_TYPE = 0x24,
    DWARF_CONST = 0x26,
    DWARF_SUBPROGRAM = 0x2e,
    DWARF_VARIABLE = 0x34,
    DWARF_VOLATILE = 0x35,
    DWARF_RESTRICT = 0x37
} dwarf_tag;

typedef enum { DWARF_BOOLEAN = 2, DWARF_FLOAT = 4, DWARF_SIGNED = 5, DWARF_SIGNED_CHAR = 6 } dwarf_encoding;

typedef struct dwarf_entry {
    dwarf_tag tag;
    const char *name, *symbol; /* "" if it has none */
    int line;
    uint64_t bytes;
    uint64_t offset; /* of a member */
    uint64_t count;  /* of a subrange */
    dwarf_encoding encoding;
    bool is_bit_field, is_declaration;
    const struct dwarf_entry *type, *child, *sibling; /* each may be NULL; no type is void */

    uint64_t position, type_position; /* in the section */
    size_t depth;
} dwarf_entry;

typedef struct {
    dwarf_entry *entries;
    size_t count;
    uint8_t *section; /* holds the names */
} dwarf_info;

/* PTX without any gives no entries. */
dwarf_info *mw_dwarf_read(const char *ptx, mw_error *error);
void mw_dwarf_free(dwarf_info *info);

#endif
