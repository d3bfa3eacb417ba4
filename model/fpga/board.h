/* An FPGA board's profile: its memory banks and the load and store units that its compiler builds. The keys
 * are described in docs/fpga.md. */
#ifndef MEMWALL_MODEL_FPGA_BOARD_H
#define MEMWALL_MODEL_FPGA_BOARD_H

#include "base/ini_file.h"
#include "base/keys.h"

#define MW_FPGA_MAX_BANKS 32
#define MW_FPGA_MAX_OPEN_ROWS 64

typedef struct {
    double version;
    double banks, word_bytes, clock_mhz, interleave_bytes, burst_words;

    double latency_ns, turnaround_ns, port_switch_ns, batch_words;
    double row_bytes, open_rows, row_miss_ns;
    double refresh_interval_ns, refresh_ns;

    double loads_in_flight, load_buffer_words, store_buffer_words, burst_accesses, timeout_cycles;
    double bubble_share;
} mw_fpga_board;

/* Keys are "section.key". */
extern const mw_key mw_fpga_board_keys[];
const mw_key *mw_fpga_board_key(const mw_ini_entry *entry, mw_error *error);

/* The text of a built-in profile or of a file. Free it with free(). */
char *mw_fpga_board_text(const char *input, mw_error *error);

bool mw_fpga_board_parse(const char *text, const char *path, mw_fpga_board *board, mw_error *error);
bool mw_fpga_board_open(const char *input, mw_fpga_board *board, mw_error *error);

/* Whether the values agree with each other. */
bool mw_fpga_board_check(const mw_fpga_board *board, mw_error *error);

double mw_fpga_board_peak_gbps(const mw_fpga_board *board);

#endif
