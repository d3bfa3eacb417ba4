#include "plots/charts/hardware.h"

#include <string.h>

unsigned mw_card_look(size_t card)
{
    if (card == MW_NO_CARD)
        return MW_LOOK_BLACK;
    const unsigned look = (unsigned)(card % MW_CARD_LOOKS);
    return look + (look >= MW_LOOK_BLACK);
}

unsigned mw_profile_look(const mw_cards *cards, const char *profile)
{
    return *profile ? mw_card_look(mw_card_of_profile(cards, profile)) : 0;
}

mw_label mw_profile_mark(const mw_cards *cards, const char *profile)
{
    return mw_label_of("%s%s", profile, mw_is_uncalibrated(cards, profile) ? "*" : "");
}

mw_label mw_stars_note(const mw_cards *cards, mw_result_list rows)
{
    mw_label names = {""};
    size_t count = 0;
    bool is_measured =
        false; /* then the user may well have run the card, but the profile is none the wiser */
    for (size_t k = 0; k < cards->uncalibrated.count; k++) {
        const char *profile = cards->uncalibrated.names[k];
        bool is_shown = false;
        for (const mw_result *row = rows.rows; row < rows.rows + rows.count; row++) {
            const bool is_its = strcmp(row->profile, profile) == 0 && !isnan(row->predicted_seconds);
            is_shown |= is_its;
            is_measured |= is_its && strcmp(row->observed_kind, "measured") == 0;
        }
        if (is_shown)
            names = mw_label_of("%s%s%s", names.text, count++ ? ", " : "", profile);
    }
    if (count == 0)
        return names;
    const mw_label note =
        mw_label_of(is_measured ? "* uncalibrated profile%s" : "* card%s never run", count > 1 ? "s" : "");
    /* The names are for a chart whose title, and so its star, has been replaced. Many would not fit. */
    return count > 3 ? note : mw_label_of("%s: %s", note.text, names.text);
}
