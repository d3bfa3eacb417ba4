/* The forms in which a program hands code to CUDA's driver: PTX, a cubin, or a fatbin that holds several. */
#ifndef MEMWALL_MEASURE_CAPTURE_IMAGE_H
#define MEMWALL_MEASURE_CAPTURE_IMAGE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *data;
    size_t bytes;
} mw_image;

enum { MW_FATBIN_PTX = 1, MW_FATBIN_CUBIN = 2 };
enum {
    MW_FATBIN_LZ4 = 0x2000,
    MW_FATBIN_ZSTD = 0x8000,
    MW_FATBIN_ONE_ARCHITECTURE = 0x100000, /* such as compute_90a */
    MW_FATBIN_ONE_FAMILY = 0x200000        /* such as compute_100f */
};

/* The start of each entry in a fatbin. NVIDIA does not publish it: this is what nvcc writes. */
typedef struct {
    uint16_t kind, version;
    uint32_t header_bytes;
    uint64_t bytes; /* after the header, with padding */
    uint32_t packed_bytes, options_at, code_version;
    uint32_t architecture; /* 90 for sm_90 */
    uint32_t name_at, name_bytes;
    uint64_t flags, unused, unpacked_bytes;
} mw_fatbin_entry;

/* The driver is given no size, so this takes it from an image that the driver has accepted. */
mw_image mw_image_at(const void *start);

bool mw_image_is_cubin(mw_image image);

/* Of a fatbin, the one entry that is likeliest to give PTX for the device, which is empty if there is none.
 * Any other image is returned whole. */
mw_image mw_image_narrow(mw_image image, unsigned architecture);

/* The rest are for memwall's side only. They return NULL if there is no PTX, or the image is damaged. */

/* From an image that has been narrowed. */
char *mw_image_ptx(mw_image image);

/* A cubin's own copy of its PTX has no source lines, so this looks for the original: beside the file that the
 * cubin was loaded from, and in Triton's cache. Either path may be "". */
char *mw_ptx_beside_cubin(mw_image cubin, const char *entry, const char *file, const char *triton_cache);

#endif
