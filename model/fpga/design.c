#include "model/fpga/design.h"

#include "base/alloc.h"
#include "base/ini_file.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const kind_names[] = {"kernel", "port", "channel"};
static const char *const access_words[] = {"read", "write", NULL};
static const char *const bank_words[] = {"interleaved", "spread", NULL};
static const char *const switch_words[] = {"on", "off", NULL};

static const mw_key design_keys[] = {
    {"version", offsetof(mw_fpga_design, version), MW_KEY_WHOLE, 1, 1, MW_REQUIRED, NULL, NULL},
    {"clock_mhz", offsetof(mw_fpga_design, clock_mhz), MW_KEY_REAL, 10, 2000, MW_REQUIRED, NULL, NULL},
    {0}};

static const mw_key kernel_keys[] = {
    {"interval", offsetof(mw_fpga_part, interval), MW_KEY_WHOLE, 1, 1024, 1, NULL, NULL}, {0}};

#define PORT_KEY(name) #name, offsetof(mw_fpga_part, port.name)

static const mw_key port_keys[] = {
    {PORT_KEY(access), MW_KEY_WORDS_ONLY, 0, 0, MW_REQUIRED, NULL, access_words},
    {PORT_KEY(width_bytes), MW_KEY_WHOLE, 1, 1024, MW_REQUIRED, NULL, NULL},
    {PORT_KEY(count), MW_KEY_WHOLE, 0, MW_FPGA_MAX_UNITS, 1, NULL, NULL},
    {PORT_KEY(bank), MW_KEY_WHOLE, 0, MW_FPGA_MAX_BANKS - 1, MW_FPGA_INTERLEAVED, NULL, bank_words},
    {PORT_KEY(offset_bytes), MW_KEY_WHOLE, 0, 1 << 30, 0, NULL, NULL},
    {PORT_KEY(stride_bytes), MW_KEY_WHOLE, 0, 1 << 24, 0, NULL, NULL},
    {PORT_KEY(run), MW_KEY_WHOLE, 0, 1 << 30, 0, NULL, NULL},
    {PORT_KEY(every), MW_KEY_WHOLE, 1, 1024, 1, NULL, NULL},
    {PORT_KEY(coalescing), MW_KEY_WORDS_ONLY, 0, 0, MW_FPGA_ON, NULL, switch_words},
    {0}};

static const mw_key channel_keys[] = {
    {"depth", offsetof(mw_fpga_part, depth), MW_KEY_WHOLE, 1, 16384, 1, NULL, NULL}, {0}};

static const mw_key *const part_keys[] = {kernel_keys, port_keys, channel_keys};

static int find_part(const mw_fpga_design *design, const char *name)
{
    for (int k = 0; k < design->part_count; k++)
        if (strcasecmp(design->parts[k].name, name) == 0)
            return k;
    return -1;
}

static bool is_board_section(const char *name)
{
    const size_t length = strlen(name);
    for (const mw_key *key = mw_fpga_board_keys; key->name; key++)
        if (strncasecmp(key->name, name, length) == 0 && key->name[length] == '.')
            return true;
    return false;
}

mw_fpga_part *mw_fpga_design_add(mw_fpga_design *design, mw_fpga_part_kind kind, const char *name)
{
    mw_fpga_part *part = &design->parts[design->part_count++];
    *part = (mw_fpga_part){.kind = kind, .kernel = -1, .reader = -1};
    snprintf(part->name, sizeof part->name, "%s", name);
    mw_keys_reset(part_keys[kind], part);
    return part;
}

/* Where a key that names a kernel is kept, or NULL for any other key. */
static int *kernel_reference(mw_fpga_part *part, const char *key)
{
    if (part->kind == MW_FPGA_PORT && strcasecmp(key, "kernel") == 0)
        return &part->kernel;
    if (part->kind == MW_FPGA_CHANNEL && strcasecmp(key, "from") == 0)
        return &part->kernel;
    if (part->kind == MW_FPGA_CHANNEL && strcasecmp(key, "to") == 0)
        return &part->reader;
    return NULL;
}

static bool set_key(mw_fpga_design *design, const char *name, const char *key, const char *value,
                    mw_error *error)
{
    if (strcasecmp(name, "design") == 0)
        return mw_keys_set(design_keys, design, key, value, error);
    const int index = find_part(design, name);
    if (index < 0)
        return mw_fail(error, "there is no kernel, port or channel '%s'", name);
    mw_fpga_part *part = &design->parts[index];
    int *reference = kernel_reference(part, key);
    if (!reference)
        return mw_keys_set(part_keys[part->kind], part, key, value, error);
    const int kernel = find_part(design, value);
    if (kernel < 0 || design->parts[kernel].kind != MW_FPGA_KERNEL)
        return mw_fail(error, "there is no kernel '%s': it needs a section [kernel %s] with an interval",
                       value, value);
    *reference = kernel;
    return true;
}

bool mw_fpga_set(mw_fpga_design *design, mw_fpga_board *board, const char *key, const char *value,
                 mw_error *error)
{
    const char *dot = strchr(key, '.');
    if (!dot)
        return mw_fail(error, "'%s' is not of the form NAME.KEY", key);
    char name[2 * MW_FPGA_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)(dot - key), key);
    if (is_board_section(name))
        return mw_keys_set(mw_fpga_board_keys, board, key, value, error);
    return set_key(design, name, dot + 1, value, error);
}

/* "a" for [port a], and "design" for [design]. */
static const char *section_name(const char *section)
{
    const char *gap = section + strcspn(section, " \t");
    return *gap ? gap + strspn(gap, " \t") : section;
}

static bool section_kind(const char *section, mw_fpga_part_kind *kind)
{
    const size_t length = strcspn(section, " \t");
    for (size_t k = 0; k < MW_COUNT(kind_names); k++) {
        if (section[length] && strlen(kind_names[k]) == length &&
            strncmp(section, kind_names[k], length) == 0) {
            *kind = (mw_fpga_part_kind)k;
            return true;
        }
    }
    return false;
}

static bool declare(mw_fpga_design *design, const mw_ini_entry *entry, mw_error *error)
{
    if (strcmp(entry->section, "design") == 0)
        return true;
    mw_fpga_part_kind kind;
    if (!section_kind(entry->section, &kind))
        return mw_fail(error, "[%s] is none of [design], [kernel NAME], [port NAME] and [channel NAME]",
                       entry->section);
    const char *name = section_name(entry->section);
    const int known = find_part(design, name);
    if (known >= 0 && design->parts[known].kind == kind)
        return true;
    if (known >= 0 || strcmp(name, "design") == 0 || is_board_section(name))
        return mw_fail(error, "the name '%s' is taken", name);
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    if (!length || name[length] || length >= MW_FPGA_NAME_BYTES)
        return mw_fail(error, "a name has 1 to %d letters, digits, '_' and '-', unlike '%s'",
                       MW_FPGA_NAME_BYTES - 1, name);
    if (design->part_count == MW_FPGA_MAX_PARTS)
        return mw_fail(error, "a design has at most %d kernels, ports and channels", MW_FPGA_MAX_PARTS);
    mw_fpga_design_add(design, kind, name)->line = entry->line;
    return true;
}

static bool assign(mw_fpga_design *design, const mw_ini_entry *entry, mw_error *error)
{
    return set_key(design, section_name(entry->section), entry->key, entry->value, error);
}

static bool for_each_entry(const mw_ini *ini, const char *path, mw_fpga_design *design,
                           bool (*visit)(mw_fpga_design *, const mw_ini_entry *, mw_error *), mw_error *error)
{
    for (size_t k = 0; k < ini->count; k++) {
        if (!visit(design, &ini->entries[k], error))
            return mw_blame(error, path, ini->entries[k].line);
    }
    return true;
}

static const char *missing_key(mw_fpga_part *part)
{
    if (part->kind != MW_FPGA_KERNEL && part->kernel < 0)
        return part->kind == MW_FPGA_PORT ? "kernel" : "from";
    if (part->kind == MW_FPGA_CHANNEL && part->reader < 0)
        return "to";
    const mw_key *key = mw_keys_missing(part_keys[part->kind], part);
    return key ? key->name : NULL;
}

static bool check_keys(mw_fpga_design *design, const char *path, mw_error *error)
{
    const mw_key *key = mw_keys_missing(design_keys, design);
    if (key)
        return mw_fail_at(error, path, 0, "[design] needs '%s'", key->name);
    for (mw_fpga_part *part = design->parts; part < design->parts + design->part_count; part++) {
        const char *missing = missing_key(part);
        if (missing)
            return mw_fail_at(error, path, part->line, "[%s %s] needs '%s'", kind_names[part->kind],
                              part->name, missing);
    }
    return true;
}

bool mw_fpga_design_parse(const char *text, const char *path, mw_fpga_design *design, mw_error *error)
{
    mw_ini ini = {0};
    if (!mw_ini_parse(text, path, &ini, error))
        return false;
    design->part_count = 0;
    mw_keys_reset(design_keys, design);
    /* Two passes, so that a port may come before its kernel. */
    const bool ok = for_each_entry(&ini, path, design, declare, error) &&
                    for_each_entry(&ini, path, design, assign, error) && check_keys(design, path, error);
    mw_ini_free(&ini);
    return ok;
}

/* Whether data that `channel` carries can come back to its writer. */
static bool closes_loop(const mw_fpga_design *design, const mw_fpga_part *channel)
{
    bool reached[MW_FPGA_MAX_PARTS] = {false};
    reached[channel->reader] = true;
    for (int hop = 0; hop < design->part_count; hop++)
        for (const mw_fpga_part *part = design->parts; part < design->parts + design->part_count; part++)
            if (part->kind == MW_FPGA_CHANNEL && reached[part->kernel])
                reached[part->reader] = true;
    return reached[channel->kernel];
}

bool mw_fpga_design_check(const mw_fpga_design *design, const mw_fpga_board *board, const char *path,
                          mw_error *error)
{
    double units = 0;
    for (const mw_fpga_part *part = design->parts; part < design->parts + design->part_count; part++) {
        if (part->kind == MW_FPGA_CHANNEL && closes_loop(design, part))
            return mw_fail_at(
                error, path, part->line,
                "channel %s is part of a loop, whose kernels would wait for each other for ever", part->name);
        if (part->kind != MW_FPGA_PORT)
            continue;
        if (part->port.bank >= board->banks)
            return mw_fail_at(error, path, part->line, "port %s is in bank %g, but the board's are 0 to %g",
                              part->name, part->port.bank, board->banks - 1);
        units += part->port.count;
    }
    if (units < 1 || units > MW_FPGA_MAX_UNITS)
        return mw_fail_at(error, path, 0, "a design needs 1 to %d ports, not %g", MW_FPGA_MAX_UNITS, units);
    return true;
}
