/* PTX out of the fatbins and cubins in samples/. */
#include "base/files.h"
#include "cuda/ptx/ptx.h"
#include "measure/capture/image.h"
#include "tests/support/cases.h"

static const char *const fatbins[] = {"none.fatbin", "speed.fatbin", "size.fatbin"};

/* It lasts until the next call. */
static mw_image sample(const char *name)
{
    static char *data;
    char path[256];
    size_t bytes;
    snprintf(path, sizeof path, "tests/measure/capture/samples/%s", name);
    free(data);
    data = mw_read_file(path, &bytes, &test_error);
    REQUIRE(data);
    CU_ASSERT_EQUAL(mw_image_at(data).bytes, bytes);
    return (mw_image){data, bytes};
}

static void check_target(mw_image image, unsigned architecture, const char *expected)
{
    char *text = mw_image_ptx(mw_image_narrow(image, architecture));
    ptx_module *module = text ? mw_ptx_parse(text, "sample", &test_error) : NULL;
    CHECK_TEXT(module ? module->target : text ? NULL : "none", expected);
    CU_ASSERT(!module || module->function_count == 1);
    mw_ptx_free(module);
    free(text);
}

static void the_newest_ptx_that_the_device_runs_is_chosen(void)
{
    for (size_t k = 0; k < MW_COUNT(fatbins); k++) {
        const mw_image fatbin = sample(fatbins[k]);
        check_target(fatbin, 75, "none");
        check_target(fatbin, 89, "sm_80");
        check_target(fatbin, 90, "sm_90a");
        check_target(fatbin, 103, "sm_100f");
        check_target(fatbin, 120, "sm_80");
    }
}

static void a_cubin_has_ptx_only_with_line_information(void)
{
    check_target(sample("sass.fatbin"), 90, "none");
    check_target(sample("lines.cubin"), 90, "sm_90");
}

static void the_original_beside_the_same_cubin_is_found(void)
{
    const mw_image cubin = sample("lines.cubin");
    const char *cache = test_directory();
    char path[512];
    for (int is_same = 0; is_same < 2; is_same++) {
        snprintf(path, sizeof path, "%s/%d", cache, is_same);
        REQUIRE(mw_make_directory(path, &test_error));
        test_file(is_same ? "1/twice.ptx" : "0/twice.ptx",
                  is_same ? ".version .target" : ".version .target other");
        snprintf(path, sizeof path, "%s/%d/twice.cubin", cache, is_same);
        REQUIRE(mw_write_file(path, cubin.data, cubin.bytes - !is_same, &test_error));
    }
    char *texts[] = {mw_ptx_beside_cubin(cubin, "twice", "", cache),
                     mw_ptx_beside_cubin(cubin, "twice", path, "")};
    for (size_t k = 0; k < MW_COUNT(texts); k++) {
        CHECK_TEXT(texts[k], ".version .target");
        free(texts[k]);
    }
    CU_ASSERT_PTR_NULL(mw_ptx_beside_cubin(cubin, "other", "", cache));
}

/* The sanitizers would tell. */
static void damage_leads_nowhere_outside_the_image(void)
{
    uint64_t state = 1;
    for (size_t k = 0; k <= MW_COUNT(fatbins); k++) {
        const mw_image whole = sample(k < MW_COUNT(fatbins) ? fatbins[k] : "lines.cubin");
        for (int trial = 0; trial < 1000; trial++) {
            const uint32_t bytes =
                (uint32_t)whole.bytes - (trial % 2 ? next_random(&state, (uint32_t)whole.bytes) : 0);
            char *copy = malloc(bytes);
            REQUIRE(copy);
            memcpy(copy, whole.data, bytes);
            for (int hit = 0; hit < 8; hit++)
                copy[next_random(&state, bytes)] = (char)next_random(&state, 256);
            free(mw_image_ptx(mw_image_narrow((mw_image){copy, bytes}, 90)));
            free(copy);
        }
    }
}

const mw_test mw_tests[] = {TEST(the_newest_ptx_that_the_device_runs_is_chosen),
                            TEST(a_cubin_has_ptx_only_with_line_information),
                            TEST(the_original_beside_the_same_cubin_is_found),
                            TEST(damage_leads_nowhere_outside_the_image),
                            {0}};
