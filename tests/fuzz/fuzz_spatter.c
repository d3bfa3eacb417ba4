/* Spatter's files and generators. Seeds: tests/data/traces/spatter.json */
#include "engine/inputs/spatter.h"
#include "tests/fuzz/trace_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_error error;
    mw_sources sources = {0};
    mw_spatter_add_file(&sources, fuzz_path_of(data, size), &error);
    for (size_t k = 0; k < sources.count; k++)
        mw_launch_free(mw_case_launch(sources.items[k].c, 0, &error));
    mw_sources_free(&sources);
    return 0;
}
