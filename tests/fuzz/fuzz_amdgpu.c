/* What LLVM's AMDGPU back end prints.
 * Seeds: tests/data/listings/chain*.s */
#include "tests/fuzz/listing_checks.h"
#include "trace/kernel/vendor/amdgpu_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_error error;
    char *text = fuzz_text(data, size);
    mw_listing *listing = text ? mw_amdgpu_read(text, "chain", size % 2 ? 0x90a : 0x1010, &error) : NULL;
    fuzz_check_listing(listing);
    mw_listing_free(listing);
    free(text);
    return 0;
}
