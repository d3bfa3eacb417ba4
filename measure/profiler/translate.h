/* An OpenCL kernel as CUDA, because Nsight Compute cannot profile OpenCL. */
#ifndef MEMWALL_MEASURE_PROFILER_TRANSLATE_H
#define MEMWALL_MEASURE_PROFILER_TRANSLATE_H

#include "case/launch.h"

/* Source for NVRTC's -default-device. Its kernel `mw_timed` takes launch->args in the case's order, eight
 * bytes each. Local memory is an offset into the dynamic shared memory. */
char *mw_translate_to_cuda(const mw_launch *launch, mw_error *error);

#endif
