/* Ranks three work-group sizes for a gather whose indices are in this program's memory.
 * Build it with: cc tune_gather.c $(pkg-config --cflags --libs memwall) */
#include <memwall.h>

#include <stdio.h>
#include <string.h>

enum { ITEMS = 1 << 20 };

static const char source[] = "kernel void gather(global const uint *index, global const float *table,\n"
                             "                   global float *out)\n"
                             "{\n"
                             "    out[get_global_id(0)] = table[index[get_global_id(0)]];\n"
                             "}\n";

/* Returns 0 if all went well. */
static int describe(memwall_study *study)
{
    static uint32_t indices[ITEMS];
    for (uint32_t k = 0; k < ITEMS; k++)
        indices[k] = ITEMS - 1 - k;
    const int input = memwall_study_add_input(study, "gather.cl", NULL);
    return input < 0 || memwall_study_add_profile(study, "h100") ||
           memwall_study_add_file(study, "gather.cl", source, strlen(source)) ||
           memwall_study_edit(study, input, "params", "group", "32, 128, 512") ||
           memwall_study_edit(study, input, "case", "global", "1Mi") ||
           memwall_study_edit(study, input, "case", "local", "group") ||
           memwall_study_set_buffer(study, input, "index", "uint", indices, sizeof indices) ||
           memwall_study_edit(study, input, "args", "table", "float[1Mi]") ||
           memwall_study_edit(study, input, "args", "out", "float[1Mi]");
}

int main(void)
{
    memwall_study *study = memwall_study_new();
    memwall_result *result = study && describe(study) == 0 ? memwall_study_tune(study, 0, 0) : NULL;
    memwall_study_free(study);
    if (!result) {
        fprintf(stderr, "%s\n", memwall_error());
        return 1;
    }
    for (size_t row = 0; row < memwall_result_rows(result, MEMWALL_ROWS); row++)
        printf("%s. %s: %.0f GB/s\n", memwall_result_text(result, MEMWALL_ROWS, row, "rank"),
               memwall_result_text(result, MEMWALL_ROWS, row, "params"),
               memwall_result_number(result, MEMWALL_ROWS, row, "gbps"));
    for (size_t row = 0; row < memwall_result_rows(result, MEMWALL_FAILURES); row++)
        printf("skipped %s: %s\n", memwall_result_text(result, MEMWALL_FAILURES, row, "params"),
               memwall_result_text(result, MEMWALL_FAILURES, row, "reason"));
    memwall_result_free(result);
    return 0;
}
