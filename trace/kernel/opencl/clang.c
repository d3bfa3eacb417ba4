#include "trace/kernel/opencl/clang.h"

#include "base/alloc.h"
#include "base/document.h"
#include "base/process.h"
#include "base/shell.h"
#include "base/text.h"

#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WORDS = 1024, PATIENCE_SECONDS = 20 };

typedef struct {
    const char *words[MAX_WORDS + 1];
    size_t count;
    char *options; /* the words of the user's options point into this */
} command;

/* Only OpenCL's own options reach clang: a case file must not be able to load plug-ins or write files. */
static bool add_options(command *c, const mw_kernel_source *source, mw_error *error)
{
    char *rest = c->options;
    for (const char *word; (word = mw_next_word(&rest));) {
        if (c->count + 2 > MAX_WORDS)
            return mw_fail_at(error, source->path, 0, "too many build options");
        if (mw_starts_with(word, "-cl-nv-") || !strcmp(word, "-cl-opt-disable") || !strcmp(word, "-g"))
            continue;
        const bool takes_value =
            mw_starts_with(word, "-D") || mw_starts_with(word, "-U") || mw_starts_with(word, "-I");
        if (!takes_value && !mw_starts_with(word, "-cl-") && strcmp(word, "-w") != 0 &&
            strcmp(word, "-Werror") != 0)
            return mw_fail_at(error, source->path, 0,
                              "\"%s\" is not an OpenCL build option (-D, -U, -I, -cl-..., -w or -Werror)",
                              word);
        c->words[c->count++] = word;
        if (takes_value && !word[2]) {
            const char *value = mw_next_word(&rest);
            if (!value || *value == '@') /* clang would read more options from a file of that name */
                return mw_fail_at(error, source->path, 0, "the build option %s needs a value", word);
            c->words[c->count++] = value;
        }
    }
    return true;
}

static const char *find_clang(void)
{
    const char *chosen = getenv("MEMWALL_CLANG");
    if (chosen && *chosen)
        return chosen;
    return access(MEMWALL_CLANG_PATH, X_OK) == 0 ? MEMWALL_CLANG_PATH : MEMWALL_CLANG_NAME;
}

static bool build_command(command *c, const mw_kernel_source *source, const char *const *product,
                          const char *const *flags, mw_error *error)
{
    static const char *const fixed[] = {"-x",
                                        "cl",
                                        "-cl-std=CL1.2",
                                        "-gline-tables-only",
                                        "-fdebug-compilation-dir=.",
                                        "-fno-color-diagnostics",
                                        "-fno-crash-diagnostics",
                                        "-ferror-limit=5",
                                        "-Wno-everything",
                                        "-o",
                                        "-",
                                        "-"};
    c->words[c->count++] = find_clang();
    for (size_t k = 0; k < MW_COUNT(fixed); k++)
        c->words[c->count++] = fixed[k];
    while (*product)
        c->words[c->count++] = *product++;
    for (; flags && *flags; flags++)
        c->words[c->count++] = *flags;
    if (source->include_directory) {
        c->words[c->count++] = "-I";
        c->words[c->count++] = *source->include_directory ? source->include_directory : ".";
    }
    c->options = mw_format(error, "%s", source->options);
    return c->options && add_options(c, source, error);
}

/* The source comes on standard input, so a #line gives it its name. */
static char *named_source(const mw_kernel_source *source, mw_error *error)
{
    mw_document text;
    if (!mw_document_open(&text, error))
        return NULL;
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

static char *run_clang(const mw_kernel_source *source, const char *const *product, const char *const *flags,
                       size_t *bytes, mw_error *error)
{
    command c = {0};
    char *input = build_command(&c, source, product, flags, error) ? named_source(source, error) : NULL;
    mw_process clang = {.argv = c.words, .input = input, .patience_seconds = PATIENCE_SECONDS};
    char *output = input ? mw_process_run(&clang, error) : NULL;
    *bytes = clang.output_bytes;
    if (input && *bytes == 0) {
        explain_failure(&clang, source, error);
        free(output);
        output = NULL;
    }
    free(input);
    free(c.options);
    return output;
}

char *mw_clang_compile(const mw_kernel_source *source, const char *const *flags, size_t *bytes,
                       mw_error *error)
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
    return run_clang(source, bitcode, flags, bytes, error);
}

char *mw_clang_assembly(const mw_kernel_source *source, const char *const *flags, mw_error *error)
{
    size_t bytes;
    return run_clang(source, (const char *const[]){"-O3", "-S", NULL}, flags, &bytes, error);
}
