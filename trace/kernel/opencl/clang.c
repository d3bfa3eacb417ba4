#include "trace/kernel/opencl/clang.h"

#include "base/alloc.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <llvm/Config/llvm-config.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { MAX_WORDS = 1024, PATIENCE_SECONDS = 20, READ_BYTES = 65536 };

typedef struct {
    const char *words[MAX_WORDS + 1];
    size_t count;
    char *options; /* the words of the user's options point into this */
} command;

/* Cuts the next word out of *text, in place. Quotes group and are dropped. */
static char *next_word(char **text)
{
    char *from = *text + strspn(*text, " \t\r\n"), *word = from, *to = from, quote = 0;
    if (!*from)
        return NULL;
    for (; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == quote)
            quote = 0;
        else if (!quote && *from == '"')
            quote = *from;
        else
            *to++ = *from;
    }
    *text = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

/* Only OpenCL's own options reach clang: a case file must not be able to load plug-ins or write files. */
static bool add_options(command *c, const mw_kernel_source *source, mw_error *error)
{
    char *rest = c->options;
    for (const char *word; (word = next_word(&rest));) {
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
            const char *value = next_word(&rest);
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

static bool build_command(command *c, const mw_kernel_source *source, mw_error *error)
{
    /* -O2 without its passes gives the aliasing and lifetime facts that our own pipeline needs. Without
     * built-ins, LLVM does not turn loops into memset and memcpy. */
    static const char *const fixed[] = {"-x",
                                        "cl",
                                        "-cl-std=CL1.2",
                                        "-target",
                                        "spir64",
                                        "-O2",
                                        "-Xclang",
                                        "-disable-llvm-passes",
                                        "-fno-builtin",
                                        "-gline-tables-only",
                                        "-fdebug-compilation-dir=.",
                                        "-cl-kernel-arg-info",
                                        "-fno-discard-value-names",
                                        "-fno-color-diagnostics",
                                        "-fno-crash-diagnostics",
                                        "-ferror-limit=5",
                                        "-Wno-everything",
                                        "-emit-llvm",
                                        "-c",
                                        "-o",
                                        "-",
                                        "-"};
    c->words[c->count++] = find_clang();
    for (size_t k = 0; k < MW_COUNT(fixed); k++)
        c->words[c->count++] = fixed[k];
    if (source->include_directory) {
        c->words[c->count++] = "-I";
        c->words[c->count++] = *source->include_directory ? source->include_directory : ".";
    }
    c->options = mw_format(error, "%s", source->options);
    return c->options && add_options(c, source, error);
}

/* The source comes on standard input, so a #line gives it its name. */
static bool write_source(FILE *file, const mw_kernel_source *source)
{
    fputs("#line 1 \"", file);
    for (const char *at = source->path; *at; at++)
        fprintf(file, "\\%03o", (unsigned char)*at);
    fprintf(file, "\"\n%s\n", source->text);
    return fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0;
}

static bool start(const command *c, const int descriptors[3], pid_t *child, mw_error *error)
{
    posix_spawn_file_actions_t actions;
    int status = posix_spawn_file_actions_init(&actions);
    if (status == 0) {
        for (int k = 0; k < 3 && status == 0; k++)
            status = posix_spawn_file_actions_adddup2(&actions, descriptors[k], k);
        if (status == 0)
            status = posix_spawnp(child, c->words[0], &actions, NULL, (char *const *)c->words, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    return status == 0 ||
           mw_fail(error,
                   "cannot run %s: %s. Tracing a kernel needs clang %d (on Debian or Ubuntu: apt-get install "
                   "clang-%d), or its path in MEMWALL_CLANG",
                   c->words[0], strerror(status), LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
}

/* Zero if the system cannot tell. */
static double cpu_seconds_of(pid_t child)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(child, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

/* Time that clang spends waiting for a busy machine's processors does not count against it. */
static int wait_for_output(int descriptor, pid_t child)
{
    double used_seconds = 0;
    for (int idle_seconds = 0; used_seconds < PATIENCE_SECONDS && idle_seconds < PATIENCE_SECONDS;) {
        struct pollfd waiting = {.fd = descriptor, .events = POLLIN};
        const int ready = poll(&waiting, 1, 1000);
        if (ready != 0)
            return ready;
        const double before = used_seconds;
        used_seconds = cpu_seconds_of(child);
        idle_seconds = used_seconds > before ? 0 : idle_seconds + 1;
    }
    return 0;
}

static bool read_output(int descriptor, pid_t child, const mw_kernel_source *source, char **output,
                        size_t *bytes, mw_error *error)
{
    size_t capacity = 0;
    for (;;) {
        const int ready = wait_for_output(descriptor, child);
        if (ready == 0)
            return mw_fail_at(error, source->path, 0, "clang did not finish within %d s", PATIENCE_SECONDS);
        if (!mw_reserve(output, &capacity, *bytes + READ_BYTES, 1, error))
            return false;
        const ssize_t got = ready < 0 ? -1 : read(descriptor, *output + *bytes, READ_BYTES);
        if (got == 0)
            return true;
        if (got > 0)
            *bytes += (size_t)got;
        else if (errno != EINTR)
            return mw_fail(error, "cannot read from clang: %s", strerror(errno));
    }
}

/* Clang's own messages give the file, the line and the cause. */
static bool report_failure(FILE *messages, const mw_kernel_source *source, int status, mw_error *error)
{
    char text[3000];
    size_t length = fseek(messages, 0, SEEK_SET) == 0 ? fread(text, 1, sizeof text - 1, messages) : 0;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    if (!WIFEXITED(status) || WEXITSTATUS(status) != 1 || length == 0)
        return mw_fail_at(error, source->path, 0, "clang crashed on this kernel; is it nested very deeply?");
    if (mw_starts_with(text, source->path))
        return mw_fail(error, "%s", text);
    return mw_fail_at(error, source->path, 0, "the kernel does not compile:\n%s", text);
}

static char *run(const command *c, const mw_kernel_source *source, FILE *input, FILE *messages, size_t *bytes,
                 mw_error *error)
{
    int ends[2];
    if (!input || !messages || !write_source(input, source) || pipe(ends) != 0) {
        mw_error_set(error, false, "cannot make temporary files for clang: %s", strerror(errno));
        return NULL;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t child = 0;
    char *output = NULL;
    const bool started = start(c, (int[]){fileno(input), ends[1], fileno(messages)}, &child, error);
    close(ends[1]);
    bool ok = started && read_output(ends[0], child, source, &output, bytes, error);
    close(ends[0]);
    if (started) {
        int status = 0;
        if (!ok)
            kill(child, SIGKILL);
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
        ok = ok && ((status == 0 && *bytes > 0) || report_failure(messages, source, status, error));
    }
    if (ok)
        return output;
    free(output);
    return NULL;
}

char *mw_clang_compile(const mw_kernel_source *source, size_t *bytes, mw_error *error)
{
    command c = {0};
    char *bitcode = NULL;
    *bytes = 0;
    if (build_command(&c, source, error)) {
        FILE *input = tmpfile(), *messages = tmpfile();
        bitcode = run(&c, source, input, messages, bytes, error);
        if (input)
            fclose(input);
        if (messages)
            fclose(messages);
    }
    free(c.options);
    return bitcode;
}
