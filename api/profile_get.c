/* What a caller that compiles its own kernels must know of the hardware. */
#include "api/launch.h"
#include "engine/points.h"

double memwall_profile_get(const memwall_profile *profile, const char *key)
{
    return mw_profile_get(profile->inner, key);
}

int memwall_device_sm_arch(const char *device)
{
    mw_device *opened = mw_device_open(device, MW_RUNS_CUDA, mw_api_error());
    if (!opened)
        return -1;
    const int sm_arch = (int)mw_device_describe(opened)->sm_arch;
    mw_device_close(opened);
    return sm_arch;
}
