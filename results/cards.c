#include "results/cards.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Without the column, as in an older folder or the output of `predict`, the profile's caution tells. */
static bool says_uncalibrated(const mw_table *table, size_t row)
{
    const char *calibrated = mw_table_text(table, row, "calibrated");
    return *calibrated ? strcmp(calibrated, "no") == 0
                       : strstr(mw_table_text(table, row, "warning"), "we never ran this") != NULL;
}

/* The one profile that the device is paired with, if that profile has no other device. */
static size_t partner_of(const mw_table *table, const mw_cards *cards, const char *device)
{
    const char *profile = "";
    for (size_t row = 0; !*profile && row < mw_table_rows(table); row++)
        if (strcmp(mw_table_text(table, row, "device"), device) == 0)
            profile = mw_table_text(table, row, "profile");
    for (size_t row = 0; *profile && row < mw_table_rows(table); row++) {
        const char *its_profile = mw_table_text(table, row, "profile");
        if (*its_profile &&
            (strcmp(its_profile, profile) == 0) != (strcmp(mw_table_text(table, row, "device"), device) == 0))
            return MW_NO_CARD;
    }
    return mw_card_of_profile(cards, profile);
}

bool mw_cards_find(const mw_table *table, mw_cards *cards, mw_error *error)
{
    bool ok = true;
    for (size_t row = 0; ok && row < mw_table_rows(table); row++) {
        const char *profile = mw_table_text(table, row, "profile"),
                   *device = mw_table_text(table, row, "device");
        ok = (!*profile || mw_names_add(&cards->profiles, profile, NULL, error)) &&
             (!says_uncalibrated(table, row) || mw_names_add(&cards->uncalibrated, profile, NULL, error)) &&
             (!*device || mw_names_add(&cards->devices, device, NULL, error));
    }
    cards->count = cards->profiles.count;
    ok = ok && (cards->card_of_device = mw_alloc(cards->devices.count, sizeof(size_t), error));
    for (size_t k = 0; ok && cards->devices.count > 1 && k < cards->devices.count; k++) {
        const size_t partner = partner_of(table, cards, cards->devices.names[k]);
        cards->card_of_device[k] = partner == MW_NO_CARD ? cards->count++ : partner;
    }
    return ok;
}

void mw_cards_free(mw_cards *cards)
{
    mw_names_free(&cards->profiles);
    mw_names_free(&cards->uncalibrated);
    mw_names_free(&cards->devices);
    free(cards->card_of_device);
}

size_t mw_card_of_profile(const mw_cards *cards, const char *profile)
{
    size_t number;
    return mw_names_find(&cards->profiles, profile, &number) ? number : MW_NO_CARD;
}

size_t mw_card_of_device(const mw_cards *cards, const char *device)
{
    size_t number;
    return cards->devices.count > 1 && mw_names_find(&cards->devices, device, &number)
               ? cards->card_of_device[number]
               : MW_NO_CARD;
}

bool mw_is_uncalibrated(const mw_cards *cards, const char *profile)
{
    return mw_names_find(&cards->uncalibrated, profile, NULL);
}
