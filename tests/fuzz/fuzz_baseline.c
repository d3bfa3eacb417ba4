/* Baselines. One that is accepted must read back as it is written, and compare with itself.
 * Seeds: tests/data/check/[a-z]*.baseline */
#include "engine/check/report.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_error error;
    mw_baseline baseline = {0}, back = {0};
    char *input = fuzz_text(data, size);
    if (input && mw_baseline_parse(input, "input", &baseline, &error)) {
        char *text = mw_baseline_text(&baseline, &error);
        fuzz_require(text && mw_baseline_parse(text, "output", &back, &error));
        mw_check check;
        fuzz_require(mw_check_make(&baseline, &back, 0, &check, &error));
        fuzz_require(check.verdicts[MW_SAME] + check.verdicts[MW_STILL_FAILING] == check.count);
        mw_check_release(&check);
        free(text);
    }
    mw_baseline_release(&baseline);
    mw_baseline_release(&back);
    free(input);
    return 0;
}
