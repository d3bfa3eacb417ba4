#include "trace/kernel/opencl/clang.h"

#include "base/alloc.h"
#include "base/cache.h"
#include "base/document.h"
#include "base/embedded.h"
#include "base/process.h"
#include "base/text.h"
#include "case/build_options.h"
#include "case/headers.h"
#include "case/include_key.h"
#include "trace/kernel/opencl/device.h"

#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WORDS = 2048, PATIENCE_SECONDS = 20 };

typedef struct {
    const mw_kernel_source *source;
    const mw_codegen *codegen;
    const char *const *product, *const *flags;
    mw_build_options options;
    mw_device_macros device;
    unsigned language; /* the version that the kernel sees */
    mw_names device_flags, folders;
    const char *words[MAX_WORDS + 2]; /* with room for one more, and NULL */
    size_t count;                     /* which may pass MAX_WORDS */
} command;

static void add_word(command *c, const char *word)
{
    if (c->count++ < MAX_WORDS)
        c->words[c->count - 1] = word;
}

static void add_words(command *c, const char *const *words)
{
    for (; words && *words; words++)
        add_word(c, *words);
}

/* Only OpenCL's own options reach clang: a case file must not be able to load plug-ins or write files. */
static bool add_options(command *c, mw_error *error)
{
    for (const mw_build_option *o = c->options.items; o < c->options.items + c->options.count; o++) {
        if (o->kind == MW_OPTION_UNKNOWN)
            return mw_fail(error,
                           "\"%s\" is not an OpenCL build option. memwall takes -D, -U, -I, -cl-... and the "
                           "vendors' options in docs/tracer.md",
                           o->text);
        if (o->kind == MW_OPTION_STANDARD)
            add_word(c, o->text);
    }
    for (size_t k = 0; k < c->folders.count; k++)
        add_words(c, (const char *const[]){"-I", c->folders.names[k], NULL});
    return c->count <= MAX_WORDS || mw_fail(error, "too many build options");
}

static const char *find_clang(void)
{
    const char *chosen = getenv("MEMWALL_CLANG");
    if (chosen && *chosen)
        return chosen;
    return access(MEMWALL_CLANG_PATH, X_OK) == 0 ? MEMWALL_CLANG_PATH : MEMWALL_CLANG_NAME;
}

static bool build_command(command *c, mw_error *error)
{
    /* With "-" as its input, clang would look for headers in the working directory first. */
    static const char *const fixed[] = {"-x",
                                        "cl",
                                        "-cl-std=CL1.2",
                                        "-gline-tables-only",
                                        "-fdebug-compilation-dir=.",
                                        "-fno-color-diagnostics",
                                        "-fno-crash-diagnostics",
                                        "-ferror-limit=5",
                                        "-Wno-everything",
                                        "-Werror=implicit-function-declaration",
                                        "-o",
                                        "-",
                                        "/dev/stdin",
                                        NULL};
    const mw_kernel_source *source = c->source;
    if (!mw_device_macros_read(c->codegen, &c->device, error) ||
        !mw_build_options_read(source->options, &c->options, error))
        return false;
    c->language = c->options.language ? c->options.language : c->device.language;
    if (!mw_add_device_flags(&c->device, c->language, &c->device_flags, error) ||
        !mw_include_folders(source->options, source->include_directory, &c->folders, error))
        return false;
    add_word(c, find_clang());
    add_words(c, fixed);
    add_words(c, c->product);
    add_words(c, c->flags);
    for (size_t k = 0; k < c->device_flags.count; k++)
        add_word(c, c->device_flags.names[k]);
    return add_options(c, error);
}

/* The source comes on standard input, so a #line gives it its name. */
static char *whole_source(const command *c, mw_error *error)
{
    const mw_kernel_source *source = c->source;
    mw_document text;
    if (!mw_document_open(&text, error))
        return NULL;
    fputs("#line 1 \"<profile>\"\n", text.out);
    mw_write_device_macros(&c->device, c->language, text.out);
    fprintf(text.out, "#line 1 \"<options>\"\n%s#line 1 \"<built-in>\"\n%s", c->options.macros,
            mw_embedded_text("trace/kernel/opencl/prelude.cl"));
    fputs("#line 1 \"", text.out);
    for (const char *at = source->path; *at; at++)
        fprintf(text.out, "\\%03o", (unsigned char)*at);
    fprintf(text.out, "\"\n%s\n", source->text);
    return mw_document_finish(&text, true, error);
}

/* Clang's own messages give the file, the line and the cause. */
static bool explain_failure(const mw_process *clang, const mw_kernel_source *source, mw_error *error)
{
    const char *text = clang->messages.message;
    if (clang->end == MW_NOT_STARTED)
        return mw_fail(error,
                       "%s. Tracing a kernel needs clang %d (on Debian or Ubuntu: apt-get install clang-%d), "
                       "or its path in MEMWALL_CLANG",
                       error->message, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
    if (clang->end == MW_TOO_SLOW)
        return mw_fail_at(error, source->path, 0, "clang did not finish within %d s", PATIENCE_SECONDS);
    if (clang->end == MW_KILLED || clang->exit_status > 1 || !*text)
        return mw_fail_at(error, source->path, 0, "clang crashed on this kernel; is it nested very deeply?");
    if (mw_starts_with(text, source->path))
        return mw_fail(error, "%s", text);
    return mw_fail_at(error, source->path, 0, "the kernel does not compile:\n%s", text);
}

/* NVIDIA's compiler takes all of OpenCL C 2.0 unasked, and announces little of it in macros. Clang ties the
 * two together, so it gets that language only for a kernel that needs it. */
static bool may_need_version_2(const command *c, const mw_process *clang)
{
    return clang->end == MW_EXITED && clang->exit_status == 1 && c->device.language >= 200 &&
           c->language >= 200 && c->options.language != 200;
}

static char *run_command(command *c, const char *input, size_t *bytes, mw_error *error)
{
    const mw_process planned = {.argv = c->words, .input = input, .patience_seconds = PATIENCE_SECONDS};
    mw_process clang = planned;
    char *output = mw_process_run(&clang, error);
    if (!output && may_need_version_2(c, &clang)) {
        c->words[c->count] = "-cl-std=CL2.0";
        clang = planned;
        output = mw_process_run(&clang, error);
    }
    *bytes = clang.output_bytes;
    if (*bytes > 0)
        return output;
    explain_failure(&clang, c->source, error);
    mw_blame_missing_extension(&c->device, error);
    free(output);
    return NULL;
}

static bool run_clang(void *job, mw_product *product, mw_error *error)
{
    command *c = job;
    const bool ok = build_command(c, error) || mw_blame(error, c->source->path, 0);
    char *input = ok ? whole_source(c, error) : NULL;
    product->data = input ? run_command(c, input, &product->bytes, error) : NULL;
    free(input);
    mw_build_options_free(&c->options);
    mw_device_macros_free(&c->device);
    mw_names_free(&c->device_flags);
    mw_names_free(&c->folders);
    return product->data;
}

/* Clang looks for its own header in the same folders. A macro may ask whether a header is there. */
static void key_sources(mw_cache_key *key, const mw_kernel_source *source, const char *macros)
{
    mw_error ignored;
    mw_names folders = {0};
    mw_build_options options;
    key->is_unsure |= !mw_build_options_read(source->options, &options, &ignored) ||
                      !mw_include_folders(source->options, source->include_directory, &folders, &ignored) ||
                      !mw_add_search_path(&folders, "CPATH", &ignored) ||
                      !mw_add_search_path(&folders, "C_INCLUDE_PATH", &ignored) ||
                      !mw_names_add(&folders, "/usr/local/include", NULL, &ignored) ||
                      !mw_names_add(&folders, "/usr/include", NULL, &ignored);
    for (size_t k = 0; k < folders.count; k++)
        mw_key_text(key, folders.names[k]);
    const char *const texts[] = {"#include <opencl-c-base.h>", macros, options.macros, source->text};
    for (size_t k = 0; k < MW_COUNT(texts); k++)
        mw_key_source(key, texts[k] ? texts[k] : "", &folders);
    mw_build_options_free(&options);
    mw_names_free(&folders);
}

void mw_key_clang(mw_cache_key *key, const mw_kernel_source *source, const mw_codegen *codegen)
{
    mw_key_program(key, find_clang());
    mw_key_file(key, MEMWALL_LLVM_PATH);
    mw_key_file(key, MEMWALL_LLVM_FOLDER); /* which holds clang's libraries and headers */
    mw_key_environment(key, (const char *const[]){"CCC_OVERRIDE_OPTIONS", "LD_LIBRARY_PATH", NULL});
    mw_key_number(key, codegen != NULL);
    mw_key_text(key, codegen ? codegen->opencl_extensions : NULL);
    mw_key_text(key, source->path);
    mw_key_text(key, source->options);
    key_sources(key, source, codegen ? codegen->opencl_macros : NULL);
    if (codegen) {
        mw_key_number(key, codegen->sm_arch);
        mw_key_number(key, codegen->gfx_arch);
        mw_key_number(key, codegen->gfx_arch ? codegen->warp_lanes : 0);
    }
}

static void describe(const void *job, mw_cache_key *key)
{
    const command *c = job;
    mw_key_clang(key, c->source, c->codegen);
    for (const char *const *flag = c->flags; flag && *flag; flag++)
        mw_key_text(key, *flag);
}

char *mw_clang_compile(const mw_kernel_source *source, const mw_codegen *codegen, const char *const *flags,
                       size_t *bytes, mw_error *error)
{
    /* -O2 without its passes gives the aliasing and lifetime facts that our own pipeline needs. Without
     * built-ins, LLVM does not turn loops into memset and memcpy. */
    static const char *const bitcode[] = {"-target",
                                          "spir64",
                                          "-O2",
                                          "-Xclang",
                                          "-disable-llvm-passes",
                                          "-fno-builtin",
                                          "-cl-kernel-arg-info",
                                          "-fno-discard-value-names",
                                          "-emit-llvm",
                                          "-c",
                                          NULL};
    /* A file's kernels share its bitcode, and many files share that of their built-in functions. */
    static const mw_recipe recipe = {"bitcode", describe, run_clang};
    command c = {.source = source, .codegen = codegen, .product = bitcode, .flags = flags};
    return mw_cached(&recipe, &c, bytes, error);
}

char *mw_clang_assembly(const mw_kernel_source *source, const mw_codegen *codegen, const char *const *flags,
                        mw_error *error)
{
    static const char *const assembly[] = {"-O3", "-S", NULL};
    command c = {.source = source, .codegen = codegen, .product = assembly, .flags = flags};
    mw_product product = {0};
    run_clang(&c, &product, error);
    return product.data;
}
