/* The hardware that a set of results speaks of. Cards are numbered over the whole file, so that a chart of
 * some rows gives each the colour that it has in all the others. */
#ifndef MEMWALL_RESULTS_CARDS_H
#define MEMWALL_RESULTS_CARDS_H

#include "base/names.h"
#include "base/table.h"

#include <stdint.h>

#define MW_NO_CARD SIZE_MAX

typedef struct {
    mw_names profiles; /* the first cards, in the file's order */
    mw_names uncalibrated;
    mw_names devices;
    size_t *card_of_device;
    size_t count;
} mw_cards;

/* Free them even after a failure. */
bool mw_cards_find(const mw_table *table, mw_cards *cards, mw_error *error);
void mw_cards_free(mw_cards *cards);

size_t mw_card_of_profile(const mw_cards *cards, const char *profile);

/* A device and a profile that are paired with nothing else are one card. A file's only device is
 * MW_NO_CARD: every profile is held against it. */
size_t mw_card_of_device(const mw_cards *cards, const char *device);

/* Whether the profile is known to hold no value that was measured on its card. */
bool mw_is_uncalibrated(const mw_cards *cards, const char *profile);

#endif
