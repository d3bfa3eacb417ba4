/* Expressions, as a value and as a buffer's contents.
 * Seeds: tests/data/cases/expression.txt */
#include "base/text.h"
#include "case/buffer.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

/* Lanes that run together must give what each gives alone. */
static void compare_lanes(const mw_program *program)
{
    static const uint64_t indices[] = {0, 1, 2, 63, 1000, (uint64_t)1 << 39};
    enum { COUNT = sizeof indices / sizeof *indices };
    mw_error error;
    int64_t together[MW_BATCH_LANES], alone[MW_BATCH_LANES];
    size_t failed;
    if (!mw_program_run(program, indices, COUNT, together, &failed, &error))
        return;
    for (size_t k = 0; k < COUNT; k++)
        fuzz_require(mw_program_run(program, indices + k, 1, alone, &failed, &error) &&
                     alone[0] == together[k]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mw_error error;
    char *text = fuzz_text(data, size);
    mw_variable n = {.name = "n", .text = "1000", .number = mw_integer(1000)};
    mw_scope scope = {.variables = &n, .count = 1, .store = mw_store_new("absent/input.ini", false, &error)};
    /* These functions read files. */
    if (text && scope.store && !strstr(text, "rows") && !strstr(text, "columns") && !strstr(text, "length") &&
        !strstr(text, "nonzeros") && !strstr(text, "bytes")) {
        double value;
        mw_number number;
        mw_program program = {0};
        mw_parse_number(text, &value, &error);
        mw_evaluate(text, &scope, &number, &error);
        if (mw_compile_contents(text, &scope, 1, &program, &error))
            compare_lanes(&program);
        mw_program_free(&program);
    }
    mw_store_free(scope.store);
    free(text);
    return 0;
}
