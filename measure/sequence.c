/* Times a launch in its place: the whole sequence runs, over and over, on shared buffers. */
#include "base/alloc.h"
#include "measure/timing.h"

#include <stdlib.h>

typedef struct {
    mw_prepared **launches;
    size_t count, timed;
} passes;

/* All is restored before the first launch, so that nothing comes between two of them. */
static bool run_pass(void *context, mw_launch_times *times, mw_error *error)
{
    const passes *p = context;
    for (size_t k = 0; k < p->count; k++)
        if (!mw_prepared_restore(p->launches[k], error))
            return false;
    for (size_t k = 0; k < p->count; k++)
        if (!mw_prepared_run(p->launches[k], k == p->timed ? times : NULL, error))
            return false;
    return true;
}

bool mw_measure(mw_device *device, const mw_launch *launch, mw_measurement *result, mw_error *error)
{
    const mw_sequence *sequence = launch->sequence;
    passes p = {.launches = (mw_prepared **)mw_alloc(sequence->count, sizeof(mw_prepared *), error),
                .timed = (size_t)(launch - sequence->launches)};
    bool ok = p.launches != NULL;
    for (; ok && p.count < sequence->count; p.count++) {
        const mw_launch *next = &sequence->launches[p.count];
        ok = (p.launches[p.count] = p.count ? mw_prepare_sharing(p.launches[p.count - 1], next, error)
                                            : mw_prepare(device, next, error));
    }
    ok = ok && mw_time_launches(run_pass, &p, mw_device_is_disturbed(device), result, error);
    while (p.count > 0)
        mw_prepared_free(p.launches[--p.count]);
    free((void *)p.launches);
    return ok;
}
