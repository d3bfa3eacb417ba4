/* How charts and tables show a card: always in one colour, and with a star if it was never run. */
#ifndef MEMWALL_PLOTS_CHARTS_HARDWARE_H
#define MEMWALL_PLOTS_CHARTS_HARDWARE_H

#include "plots/figure/figure.h"
#include "results/results.h"

/* With several cards, colour is theirs, and may mean nothing else. */
static inline bool mw_colour_is_for_cards(const mw_cards *cards)
{
    return cards->count > 1;
}

/* MW_NO_CARD is black. */
unsigned mw_card_look(size_t card);
unsigned mw_profile_look(const mw_cards *cards, const char *profile);

/* "h100", or "a100*". */
mw_label mw_profile_mark(const mw_cards *cards, const char *profile);

/* Explains the stars of the profiles that predicted these rows; "" if none has one. */
mw_label mw_stars_note(const mw_cards *cards, mw_result_list rows);

#endif
