/* The instruction names are those of NVIDIA's "CUDA Binary Utilities", Volta to Hopper. */
#include "trace/file/import/sass.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { WINDOW_BYTES = 1 << 24, MOST_OPCODES = 1 << 16, MOST_BLOCK_THREADS = 1024 };

static const uint64_t largest_grid[3] = {INT32_MAX, UINT16_MAX, UINT16_MAX};

/* Lists of names, each with a space before and after it. */
static const struct {
    const char *names;
    mw_sass_opcode meaning;
} families[] = {
    {" LDG TEX TLD TLD4 TXD SULD ", {.role = MW_SASS_MEMORY, .access = MW_LOAD, .returns_value = true}},
    {" LD ", {.role = MW_SASS_MEMORY, .access = MW_LOAD, .returns_value = true, .is_generic = true}},
    {" LDGSTS ", {.role = MW_SASS_MEMORY, .access = MW_LOAD, .returns_value = true, .is_copy = true}},
    {" LDS LDSM ", {.role = MW_SASS_MEMORY, .access = MW_LOAD, .returns_value = true, .space = MW_LOCAL}},
    {" LDL ", {.role = MW_SASS_MEMORY, .access = MW_LOAD, .returns_value = true, .space = MW_PRIVATE}},
    {" LDC ", {.role = MW_SASS_MEMORY, .access = MW_LOAD, .returns_value = true, .space = MW_CONSTANT}},
    {" STG SUST ", {.role = MW_SASS_MEMORY, .access = MW_STORE}},
    {" ST ", {.role = MW_SASS_MEMORY, .access = MW_STORE, .is_generic = true}},
    {" STS STSM STAS ", {.role = MW_SASS_MEMORY, .access = MW_STORE, .space = MW_LOCAL}},
    {" STL ", {.role = MW_SASS_MEMORY, .access = MW_STORE, .space = MW_PRIVATE}},
    {" ATOMG SUATOM ", {.role = MW_SASS_MEMORY, .access = MW_ATOMIC, .returns_value = true}},
    {" ATOM ", {.role = MW_SASS_MEMORY, .access = MW_ATOMIC, .returns_value = true, .is_generic = true}},
    {" ATOMS ", {.role = MW_SASS_MEMORY, .access = MW_ATOMIC, .returns_value = true, .space = MW_LOCAL}},
    {" RED REDG SURED ", {.role = MW_SASS_MEMORY, .access = MW_ATOMIC}},
    {" CCTL CCTLL CCTLT QSPC SYNCS ARRIVES ULDC LDCU ", {.role = MW_SASS_NO_DATA}},
    {" BAR ", {.role = MW_SASS_BARRIER}},
    {" DEPBAR ", {.role = MW_SASS_WAIT_FOR_COPIES}},
    {" EXIT ", {.role = MW_SASS_EXIT}},
    {" IADD IADD3 IABS IMNMX ISETP ISCADD LEA LOP LOP3 PRMT SEL SHF SHL SHR ", {.pipe = MW_PIPE_INTEGER}},
    {" DADD DFMA DMUL DSETP ", {.pipe = MW_PIPE_DOUBLE}},
    {" MUFU F2F F2I I2F FLO POPC BREV ", {.pipe = MW_PIPE_SPECIAL}},
};

/* A size is one of the dotted parts: ".64", ".U8", ".F64". */
static unsigned width_in(const char *name)
{
    for (const char *part = strchr(name, '.'); part; part = strchr(part, '.')) {
        part++;
        part += *part == 'U' || *part == 'S' || *part == 'F';
        uint64_t bits;
        const bool is_size = mw_scan_decimal(&part, &bits) && (*part == '.' || *part == '\0');
        if (is_size && bits >= 8 && bits <= 256 && (bits & (bits - 1)) == 0)
            return (unsigned)bits / 8;
    }
    return 0;
}

static mw_sass_opcode classify(mw_word word)
{
    char name[64], stem[sizeof name + 2];
    snprintf(name, sizeof name, "%.*s", (int)(word.length < sizeof name ? word.length : sizeof name),
             word.text);
    snprintf(stem, sizeof stem, " %.*s ", (int)strcspn(name, "."), name);
    mw_sass_opcode opcode = {0};
    for (size_t k = 0; k < MW_COUNT(families); k++)
        if (strstr(families[k].names, stem))
            opcode = families[k].meaning;
    opcode.width_bytes = width_in(name);
    opcode.lanes = UINT32_MAX;
    /* Before Ampere a plain load is ".SYS" too, so only "STRONG" tells. */
    opcode.bypasses_l1 =
        strstr(name, ".STRONG.GPU") || strstr(name, ".STRONG.SYS") || strstr(name, ".BYPASS");
    if (strstr(" LDSM STSM ", stem)) { /* eight lanes give the 16-byte rows of each of 1, 2 or 4 matrices */
        const char *count = name + strlen(name) - 2;
        opcode.width_bytes = 16;
        if (strcmp(count, ".4") != 0)
            opcode.lanes = strcmp(count, ".2") == 0 ? 0xFFFF : 0xFF;
    }
    if (opcode.role == MW_SASS_BARRIER && strstr(name, ".ARV"))
        opcode.role = MW_SASS_OTHER; /* it arrives without waiting */
    return opcode;
}

const mw_sass_opcode *mw_sass_decode(mw_sass_decoder *decoder, mw_word name, mw_error *error)
{
    const uint64_t id = XXH3_64bits_withSeed(name.text, name.length, 0),
                   number = mw_id_map_get(&decoder->numbers, id);
    if (number)
        return &decoder->opcodes[number - 1];
    if (!name.length || *name.text < 'A' || *name.text > 'Z' || decoder->count == MOST_OPCODES)
        return mw_fail_null(error, "expected an opcode, not '%.*s'", MW_SHOW_WORD(name));
    if (!mw_grow(decoder->opcodes, decoder->capacity, decoder->count, error) ||
        !mw_id_map_put(&decoder->numbers, id, decoder->count + 1, error))
        return NULL;
    mw_sass_opcode *opcode = &decoder->opcodes[decoder->count++];
    *opcode = classify(name);
    opcode->id = id;
    return opcode;
}

void mw_sass_decoder_free(mw_sass_decoder *decoder)
{
    mw_id_map_free(&decoder->numbers);
    free(decoder->opcodes);
}

static bool is_in_window(uint64_t address, uint64_t window)
{
    return window && address - window < WINDOW_BYTES;
}

static mw_space space_of(const mw_sass_decoder *decoder, const mw_sass_opcode *opcode, uint64_t address)
{
    if ((opcode->is_generic || opcode->is_copy) && is_in_window(address, decoder->shared_window))
        return MW_LOCAL;
    if (opcode->is_generic && is_in_window(address, decoder->private_window))
        return MW_PRIVATE;
    /* The tools may record a copy twice: once with its shared address, and once with its global one. */
    return opcode->is_copy && address < WINDOW_BYTES ? MW_LOCAL : opcode->space;
}

bool mw_sass_place(const mw_sass_decoder *decoder, const mw_sass_opcode *opcode, mw_word name,
                   uint64_t width_bytes, mw_event *request, mw_site *site, mw_error *error)
{
    if (opcode->role != MW_SASS_MEMORY)
        return mw_fail(error, "the memory instruction %.*s is not supported", MW_SHOW_WORD(name));
    width_bytes = opcode->width_bytes ? opcode->width_bytes : width_bytes;
    if (width_bytes > 128)
        return mw_fail(error, "a lane accesses at most 128 bytes, not %" PRIu64, width_bytes);
    const mw_space space = space_of(decoder, opcode, request->address[__builtin_ctzll(request->mask)]);
    const bool fills_shared = opcode->is_copy && space == MW_LOCAL;
    *site = (mw_site){.access = fills_shared ? MW_STORE : opcode->access,
                      .space = space,
                      .width_bytes = (unsigned)width_bytes,
                      .result_used = opcode->returns_value && !fills_shared,
                      .bypasses_l1 = opcode->bypasses_l1 && opcode->access == MW_LOAD && space == MW_GLOBAL};
    if (space == MW_LOCAL || space == MW_PRIVATE) /* the windows are aligned to their size */
        for (uint64_t lanes = request->mask; lanes; lanes &= lanes - 1)
            request->address[__builtin_ctzll(lanes)] %= WINDOW_BYTES;
    mw_request_find_stride(request);
    return true;
}

bool mw_cuda_launch_size(const uint64_t grid[3], const uint64_t block[3], uint64_t *groups, unsigned *items,
                         mw_error *error)
{
    bool block_fits = true;
    for (unsigned k = 0; k < 3; k++) {
        if (!grid[k] || grid[k] > largest_grid[k])
            return mw_fail(error, "no CUDA grid has a side of %" PRIu64, grid[k]);
        block_fits &= block[k] && block[k] <= MOST_BLOCK_THREADS;
    }
    if (!block_fits || block[0] * block[1] * block[2] > MOST_BLOCK_THREADS)
        return mw_fail(error, "a thread block has 1 to %d threads", MOST_BLOCK_THREADS);
    *groups = grid[0] * grid[1] * grid[2];
    *items = (unsigned)(block[0] * block[1] * block[2]);
    return true;
}

bool mw_cuda_block_number(const uint64_t block[3], const uint64_t *grid, uint64_t *number, mw_error *error)
{
    grid = grid ? grid : largest_grid;
    if (block[0] >= grid[0] || block[1] >= grid[1] || block[2] >= grid[2])
        return mw_fail(error, "thread block %" PRIu64 ",%" PRIu64 ",%" PRIu64 " is outside the grid",
                       block[0], block[1], block[2]);
    *number = (block[2] * grid[1] + block[1]) * grid[0] + block[0];
    return true;
}
