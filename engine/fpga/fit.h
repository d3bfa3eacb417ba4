/* Fits a board's profile to published measurements. */
#ifndef MEMWALL_ENGINE_FPGA_FIT_H
#define MEMWALL_ENGINE_FPGA_FIT_H

#include "engine/fpga/published.h"

/* Varies the values whose comment in the profile starts with "fitted:", from where they stand, and returns
 * the profile with the best that it finds. It sees only the mixes marked is_fitted. The same input gives the
 * same output. `path` is for messages. Free the text with free(). */
char *mw_fpga_fit(const char *profile_text, const char *path, const mw_fpga_points *points, unsigned threads,
                  mw_error *error);

#endif
