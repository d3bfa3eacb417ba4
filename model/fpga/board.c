#include "model/fpga/board.h"

#include "base/alloc.h"
#include "base/embedded.h"
#include "base/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define KEY(section, name, kind, min, max) \
    {section "." #name, offsetof(mw_fpga_board, name), MW_KEY_##kind, min, max, MW_REQUIRED, NULL, NULL}
/* clang-format on */

const mw_key mw_fpga_board_keys[] = {KEY("board", version, WHOLE, 1, 1),
                                     KEY("board", banks, WHOLE, 1, MW_FPGA_MAX_BANKS),
                                     KEY("board", word_bytes, POWER_OF_TWO, 16, 256),
                                     KEY("board", clock_mhz, REAL, 10, 2000),
                                     KEY("board", interleave_bytes, POWER_OF_TWO, 16, 1 << 30),
                                     KEY("board", burst_words, POWER_OF_TWO, 1, 256),
                                     KEY("dram", latency_ns, REAL, 0, 10000),
                                     KEY("dram", turnaround_ns, REAL, 0, 1000),
                                     KEY("dram", port_switch_ns, REAL, 0, 1000),
                                     KEY("dram", batch_words, WHOLE, 1, 65536),
                                     KEY("dram", row_bytes, POWER_OF_TWO, 256, 1 << 20),
                                     KEY("dram", open_rows, WHOLE, 1, MW_FPGA_MAX_OPEN_ROWS),
                                     KEY("dram", row_miss_ns, REAL, 0, 1000),
                                     KEY("dram", refresh_interval_ns, REAL, 100, 100000),
                                     KEY("dram", refresh_ns, REAL, 0, 10000),
                                     KEY("lsu", loads_in_flight, WHOLE, 1, 4096),
                                     KEY("lsu", load_buffer_words, WHOLE, 1, 4096),
                                     KEY("lsu", store_buffer_words, WHOLE, 1, 4096),
                                     KEY("lsu", burst_accesses, WHOLE, 1, 4096),
                                     KEY("lsu", timeout_cycles, WHOLE, 1, 1024),
                                     KEY("lsu", bubble_share, REAL, 0, 0.5),
                                     {0}};

const mw_key *mw_fpga_board_key(const mw_ini_entry *entry, mw_error *error)
{
    char key[128];
    snprintf(key, sizeof key, "%s.%s", entry->section, entry->key);
    return mw_key_find(mw_fpga_board_keys, key, "unknown key", error);
}

char *mw_fpga_board_text(const char *input, mw_error *error)
{
    char path[128];
    snprintf(path, sizeof path, "model/profiles/fpga/%s.ini", input);
    const char *built_in = mw_embedded_text(path);
    if (built_in)
        return mw_format(error, "%s", built_in);
    if (!strpbrk(input, "/.") && !mw_path_exists(input))
        return mw_fail_null(error, "'%s' is neither a file nor a built-in FPGA board, such as arria10",
                            input);
    return mw_read_text(input, error);
}

bool mw_fpga_board_check(const mw_fpga_board *board, mw_error *error)
{
    const double burst_bytes = board->burst_words * board->word_bytes;
    if (board->interleave_bytes < board->word_bytes)
        return mw_fail(error, "board.interleave_bytes is less than a word");
    if (board->row_bytes < burst_bytes)
        return mw_fail(error, "dram.row_bytes is less than a burst of %g bytes", burst_bytes);
    if (2 * board->refresh_ns > board->refresh_interval_ns)
        return mw_fail(error, "dram.refresh_ns is more than half of dram.refresh_interval_ns");
    return true;
}

static bool read_entries(const mw_ini *ini, const char *path, mw_fpga_board *board, mw_error *error)
{
    mw_keys_reset(mw_fpga_board_keys, board);
    for (size_t k = 0; k < ini->count; k++) {
        const mw_ini_entry *entry = &ini->entries[k];
        const mw_key *key = mw_fpga_board_key(entry, error);
        if (!key || !mw_keys_set(mw_fpga_board_keys, board, key->name, entry->value, error))
            return mw_blame(error, path, entry->line);
    }
    const mw_key *missing = mw_keys_missing(mw_fpga_board_keys, board);
    if (missing)
        return mw_fail_at(error, path, 0, "%s is missing", missing->name);
    if (mw_fpga_board_check(board, error))
        return true;
    return mw_blame(error, path, 0);
}

bool mw_fpga_board_parse(const char *text, const char *path, mw_fpga_board *board, mw_error *error)
{
    mw_ini ini = {0};
    if (!mw_ini_parse(text, path, &ini, error))
        return false;
    const bool ok = read_entries(&ini, path, board, error);
    mw_ini_free(&ini);
    return ok;
}

bool mw_fpga_board_open(const char *input, mw_fpga_board *board, mw_error *error)
{
    char *text = mw_fpga_board_text(input, error);
    const bool ok = text && mw_fpga_board_parse(text, input, board, error);
    free(text);
    return ok;
}

double mw_fpga_board_peak_gbps(const mw_fpga_board *board)
{
    return board->banks * board->word_bytes * board->clock_mhz / 1e3;
}
