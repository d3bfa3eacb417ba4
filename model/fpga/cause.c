/* Follows a stall through the channels to where it starts. */
#include "model/fpga/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double noticeable_stall = 0.02;
static const double saturated = 0.9;

mw_fpga_name mw_fpga_site_name(const mw_fpga_design *design, const mw_fpga_site *site)
{
    const mw_fpga_part *part = &design->parts[site->part];
    mw_fpga_name name;
    if (part->kind == MW_FPGA_PORT && part->port.count > 1)
        snprintf(name.text, sizeof name.text, "%s[%u]", part->name, site->copy);
    else
        snprintf(name.text, sizeof name.text, "%s", part->name);
    return name;
}

static MW_PRINTF(2, 3) void say(mw_fpga_cause *cause, const char *format, ...)
{
    const size_t used = strlen(cause->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause->text + used, sizeof cause->text - used, format, arguments);
    va_end(arguments);
}

/* What holds a kernel up most, leaving out the channel by which the search came. */
static const mw_fpga_site *worst_stall(const mw_fpga_result *result, int kernel, int channel)
{
    const mw_fpga_site *worst = NULL;
    for (const mw_fpga_site *site = result->sites; site < result->sites + result->site_count; site++)
        if (site->kernel == kernel && site->part != channel && site->stall >= noticeable_stall &&
            (!worst || site->stall > worst->stall))
            worst = site;
    return worst;
}

static int busiest_bank(const mw_fpga_board *board, const mw_fpga_result *result)
{
    int busiest = 0;
    for (int bank = 1; bank < board->banks; bank++)
        if (mw_fpga_bank_load(result, bank) > mw_fpga_bank_load(result, busiest))
            busiest = bank;
    return busiest;
}

static void explain_bank(const mw_fpga_result *result, int bank, mw_fpga_cause *cause)
{
    const double *shares = result->bank_shares[bank];
    int worst = MW_FPGA_DATA + 1;
    for (int activity = worst; activity < MW_FPGA_ACTIVITY_COUNT; activity++)
        if (shares[activity] > shares[worst])
            worst = activity;
    say(cause, "bank %d is saturated (%.0f%% data, %.0f%% %s)", bank, 100 * shares[MW_FPGA_DATA],
        100 * shares[worst], mw_fpga_activity_names[worst]);
}

static void explain_port(const mw_fpga_board *board, const mw_fpga_result *result, const mw_fpga_site *port,
                         mw_fpga_cause *cause)
{
    const int bank = port->bank == MW_FPGA_INTERLEAVED ? busiest_bank(board, result) : port->bank;
    if (port->busy >= saturated && port->straddling > 0)
        say(cause, "%.0f%% of its accesses are misaligned and take two cycles", 100 * port->straddling);
    else if (mw_fpga_bank_load(result, bank) >= saturated)
        explain_bank(result, bank, cause);
    else if (port->busy >= saturated)
        say(cause, "a port moves at most one %g-byte word a cycle", board->word_bytes);
    else
        say(cause, "it cannot keep enough in flight to cover its wait for bank %d", bank);
    if (port->efficiency > 0 && port->efficiency < saturated)
        say(cause, "; only %.0f%% of the bytes it moves are used", 100 * port->efficiency);
    cause->port = port;
}

mw_fpga_cause mw_fpga_find_cause(const mw_fpga_design *design, const mw_fpga_board *board,
                                 const mw_fpga_result *result, const mw_fpga_site *site)
{
    mw_fpga_cause cause = {0};
    if (site->stall < noticeable_stall)
        return cause;
    /* Channels that part and meet again can lead the search in a circle, so its length is bounded. */
    for (int hop = 0; !mw_fpga_is_port(site) && hop < design->part_count; hop++) {
        const mw_fpga_part *channel = &design->parts[site->part];
        const bool is_starved = site->kind == MW_FPGA_CHANNEL_READ;
        const int other_end = is_starved ? channel->kernel : channel->reader;
        const mw_fpga_part *kernel = &design->parts[other_end];
        say(&cause, "%s is %s: kernel %s ", channel->name, is_starved ? "empty" : "full", kernel->name);
        site = worst_stall(result, other_end, site->part);
        if (!site) {
            say(&cause, "runs at its own pace, with an interval of %g", kernel->interval);
            return cause;
        }
        if (mw_fpga_is_port(site))
            say(&cause, "waits for %s %s: ", site->kind == MW_FPGA_LOAD ? "load" : "store",
                mw_fpga_site_name(design, site).text);
        else
            say(&cause, "waits because ");
    }
    if (mw_fpga_is_port(site))
        explain_port(board, result, site, &cause);
    else
        say(&cause, "the channels are too shallow");
    return cause;
}
