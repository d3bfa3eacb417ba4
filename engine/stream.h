/* The STREAM benchmark on modelled hardware. */
#ifndef MEMWALL_ENGINE_STREAM_H
#define MEMWALL_ENGINE_STREAM_H

#include "measure/stream/stream.h"

/* `settings` override the profile's values, as "section.key=value". */
bool mw_stream_predict(const char *profile, const char *const *settings, size_t setting_count,
                       const mw_stream_request *request, mw_stream_result *result, mw_error *error);

#endif
