#include "base/alloc.h"
#include "case/include_key.h"
#include "tests/support/suite.h"

#include <string.h>
#include <unistd.h>

static mw_cache_key key_of(const char *text)
{
    mw_cache_key key = {0};
    mw_names folders = {0};
    REQUIRE(mw_names_add(&folders, test_directory(), NULL, &test_error));
    mw_key_source(&key, text, &folders);
    mw_names_free(&folders);
    return key;
}

static bool differ(mw_cache_key a, mw_cache_key b)
{
    return memcmp(a.hash, b.hash, sizeof a.hash) != 0;
}

static void every_spelling_leads_to_the_header(void)
{
    static const char *const texts[] = {"#include \"h.h\"",         "  #  include<h.h>",
                                        "#/* a */include \"h.h\"",  "#inc\\\nlude \\\r\n\"h.h\"",
                                        "%:include \"h.h\"",        "?\?=include \"h.h\"",
                                        "#include_next <h.h>",      "#import \"h.h\"",
                                        "#if __has_include(<h.h>)", "#include \"circle.h\""};
    test_file("circle.h", "#include \"./circle.h\"\n#include \"h.h\"\n");
    for (size_t k = 0; k < MW_COUNT(texts); k++) {
        const mw_cache_key absent = key_of(texts[k]);
        test_file("h.h", "1");
        const mw_cache_key first = key_of(texts[k]);
        const char *path = test_file("h.h", "2");
        CU_ASSERT(!first.is_unsure && differ(absent, first) && differ(first, key_of(texts[k])));
        test_file("h.h", "1");
        CU_ASSERT(!differ(first, key_of(texts[k])));
        unlink(path);
    }
}

static void what_only_the_preprocessor_knows_is_unsure(void)
{
    static const char *const texts[] = {"#include NAME",           "#include /* a */ \"h.h\"",
                                        "#if __has_include(NAME)", "char t[] = __TIME__;",
                                        "#include \"/dev/null\"",  "#include \"dated.h\""};
    test_file("dated.h", "__DATE__");
    for (size_t k = 0; k < MW_COUNT(texts); k++)
        CU_ASSERT(key_of(texts[k]).is_unsure);
    CU_ASSERT(!key_of("#ifdef __has_include\n// we include it\nint include;").is_unsure);
}

const mw_test mw_tests[] = {
    TEST(every_spelling_leads_to_the_header), TEST(what_only_the_preprocessor_knows_is_unsure), {0}};
