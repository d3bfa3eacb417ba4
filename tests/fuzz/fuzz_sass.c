/* What nvdisasm and ptxas print, and the PTX that ptxas is given.
 * Seeds: tests/data/listings/chain*.sass tests/data/listings/chain*.ptx tests/data/listings/chain*.txt */
#include "tests/fuzz/listing_checks.h"
#include "trace/kernel/vendor/ptxas_input.h"
#include "trace/kernel/vendor/sass_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_error error;
    char *text = fuzz_text(data, size);
    if (!text)
        return 0;
    ptx_module *module = mw_ptx_parse(text, "input.ptx", &error);
    if (module && module->function_count) {
        ptxas_input input;
        fuzz_require(mw_ptxas_input(module, module->functions, 90, 80, &input, &error));
        mw_ptxas_input_free(&input);
    }
    mw_ptx_free(module);

    static const uint32_t tags[] = {0, 1, 2, 3};
    mw_sass_read_totals(text, "chain", &(mw_listing){0}, &error);
    mw_listing *listing = mw_sass_read(text, "chain", tags, 4, &error);
    fuzz_check_listing(listing);
    mw_listing_free(listing);
    free(text);
    return 0;
}
