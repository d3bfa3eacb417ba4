/* Prints all that mw_watch hears of a program, to check the agents by hand on a real card.
 * usage: list_launches FOLDER PROGRAM ARGS...   Each distinct text is saved in FOLDER; "-" only counts. */
#include "base/clock.h"
#include "base/files.h"
#include "base/hash.h"
#include "cuda/ptx/ptx.h"
#include "measure/capture/watch.h"

#include <stdlib.h>
#include <sys/wait.h>

static const char *folder;
static size_t launches;

static void print_pointer(mw_pointer pointer)
{
    printf(" #%" PRIu64 "+%" PRIu64 " of %" PRIu64 " (placement %d)", pointer.allocation, pointer.offset,
           pointer.allocation_bytes, pointer.placement);
}

static void print_contents(mw_launcher_process *process, mw_pointer pointer)
{
    mw_error error;
    const size_t most = (size_t)256 << 20, left = pointer.allocation_bytes - pointer.offset;
    const size_t bytes = left < most ? left : most;
    uint32_t *words = calloc(bytes + 2 * sizeof *words, 1);
    const double start = mw_clock_seconds();
    print_pointer(pointer);
    if (words && mw_watch_read(process, pointer.allocation, pointer.offset, bytes, words, &error))
        printf(" holds %08x %08x, read in %.1f ms", words[0], words[1], 1e3 * (mw_clock_seconds() - start));
    else
        printf(" %s", words ? error.message : "out of memory");
    free(words);
}

static void print_variables(const char *text, const char *path, mw_launcher_process *process)
{
    mw_error error;
    ptx_module *module = mw_ptx_parse(text, path, &error);
    if (!module)
        printf("  %s\n", error.message);
    for (size_t k = 0; module && k < module->variable_count && k < 8; k++) {
        mw_pointer variable;
        if (mw_watch_find_variable(process, module->variables[k].name, &variable, &error)) {
            printf("  variable %s", module->variables[k].name);
            print_contents(process, variable);
            putchar('\n');
        }
    }
    mw_ptx_free(module);
}

static void print_code(const mw_seen_code *code, mw_launcher_process *process)
{
    mw_error error;
    uint64_t hash = 0;
    mw_hash_text(&hash, code->text);
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.%s", folder, mw_hash_digits(hash).text, code->is_cuda ? "ptx" : "cl");
    if (!mw_path_exists(path) && !mw_write_file(path, code->text, strlen(code->text), &error))
        printf("  %s\n", error.message);
    printf("  %s, %zu bytes%s, options '%s'\n", path, strlen(code->text),
           strstr(code->text, ".loc\t") ? " with lines" : "", code->options);
    if (code->is_cuda)
        print_variables(code->text, path, process);
}

static size_t will_run(void *context, const mw_seen_launch *launch, mw_launcher_process *process)
{
    (void)context;
    if (!folder)
        return ++launches;
    printf("%.80s on %s: %" PRIu64 "x%" PRIu64 " by %" PRIu64 "x%" PRIu64 ", %" PRIu64 " shared; %s\n",
           launch->entry, launch->device, launch->global[0], launch->global[1], launch->local[0],
           launch->local[1], launch->shared_bytes, launch->obstacle ? launch->obstacle : "no obstacle");
    if (launch->code->text)
        print_code(launch->code, process);
    for (const mw_seen_arg *arg = launch->args; arg != launch->args + launch->arg_count; arg++) {
        uint64_t start = 0;
        if (arg->value)
            memcpy(&start, arg->value, arg->bytes < sizeof start ? arg->bytes : sizeof start);
        printf("  %s %s: kind %d, %zu bytes, %" PRIx64, arg->type_name, arg->name, arg->kind, arg->bytes,
               start);
        for (size_t k = 0; k < arg->pointer_count; k++)
            print_contents(process, arg->pointers[k].to);
        putchar('\n');
    }
    return ++launches;
}

static void ran(void *context, size_t ticket, double seconds)
{
    (void)context;
    if (folder)
        printf("  launch %zu took %.2f us\n", ticket, 1e6 * seconds);
}

static void copied(void *context, mw_pointer start, uint64_t bytes, mw_copy_kind kind)
{
    (void)context;
    if (!folder)
        return;
    printf("%s %" PRIu64 " at", (const char *[]){"read", "wrote", "uploaded", "downloaded"}[kind], bytes);
    print_pointer(start);
    putchar('\n');
}

static void warn(void *context, const char *message)
{
    (void)context;
    printf("warning: %s\n", message);
}

int main(int argc, char **argv)
{
    mw_error error = {"usage: list_launches FOLDER PROGRAM ARGS...", true};
    int status;
    setvbuf(stdout, NULL, _IOLBF, 0);
    folder = argc > 2 && strcmp(argv[1], "-") != 0 ? argv[1] : NULL;
    if (argc < 3 || (folder && !mw_make_directory(folder, &error)) ||
        !mw_watch((const char *const *)argv + 2, &(mw_watcher){will_run, ran, copied, warn, NULL}, &status,
                  &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("%zu launches, wait status %d\n", launches, status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
