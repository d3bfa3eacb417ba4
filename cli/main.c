/* Finds the command, parses its options and turns its result into an exit status. */
#include "cli/command.h"

#include "base/alloc.h"

#include <errno.h>
#include <getopt.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, MAX_OPTIONS = 32, FIRST_LONG_CODE = 256 };

static void print_overview(FILE *out)
{
    fputs("memwall explains the memory bandwidth that a GPU kernel gets.\n\n"
          "usage: memwall COMMAND [ARGUMENTS]\n\n",
          out);
    for (const mw_command *const *command = mw_commands; *command; command++)
        fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'memwall COMMAND --help' lists a command's options. To start:\n"
          "  memwall explain double-gather --profile rx5700xt\n",
          out);
}

static void print_help(const mw_command *command)
{
    printf("usage: memwall %s%s%s [OPTIONS]\n%s\n\n", command->name, *command->inputs ? " " : "",
           command->inputs, command->summary);
    for (const mw_option *const *at = command->options; *at; at++) {
        const mw_option *option = *at;
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", option->name, option->value ? option->value : "");
        if (option->letter)
            printf("  -%c, %-22s %s\n", option->letter, usage, option->help);
        else
            printf("      %-22s %s\n", usage, option->help);
    }
}

/* The command's options in getopt's two forms. */
typedef struct {
    struct option words[MAX_OPTIONS + 2];
    char letters[2 * MAX_OPTIONS + 4];
} getopt_tables;

static getopt_tables tables_for(const mw_command *command)
{
    getopt_tables tables = {.words = {{"help", no_argument, NULL, 'h'}}, .letters = "-:h"};
    char *letter = tables.letters + strlen(tables.letters);
    for (int k = 0; k < MAX_OPTIONS && command->options[k]; k++) {
        const mw_option *option = command->options[k];
        tables.words[k + 1] = (struct option){option->name, option->value ? required_argument : no_argument,
                                              NULL, FIRST_LONG_CODE + k};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value)
            *letter++ = ':';
    }
    return tables;
}

static const mw_option *option_for(const mw_command *command, int code)
{
    for (int k = 0; command->options[k]; k++)
        if (code == FIRST_LONG_CODE + k || code == command->options[k]->letter)
            return command->options[k];
    return NULL;
}

static bool parse(const mw_command *command, mw_arguments *arguments, bool *wants_help, mw_error *error)
{
    const getopt_tables tables = tables_for(command);
    const int count = arguments->argc - 1;
    char **words = arguments->argv + 1;
    for (int code; (code = getopt_long(count, words, tables.letters, tables.words, NULL)) != -1;) {
        const mw_option *option = option_for(command, code);
        if (option)
            arguments->given[arguments->given_count++] = (mw_given_option){option, optarg ? optarg : ""};
        else if (code == 1)
            arguments->inputs[arguments->input_count++] = optarg;
        else if (code == 'h')
            *wants_help = true;
        else if (code == ':')
            return mw_fail_usage(error, "%s needs a value", words[optind - 1]);
        else if (optopt > 0 && optopt < FIRST_LONG_CODE)
            return mw_fail_usage(error, "%s has no option -%c", command->name, optopt);
        else
            return mw_fail_usage(error, "%s has no option %s", command->name, words[optind - 1]);
    }
    while (optind < count)
        arguments->inputs[arguments->input_count++] = words[optind++];
    return true;
}

static bool check_usage(const mw_command *command, mw_arguments *arguments, mw_error *error)
{
    if (arguments->input_count < command->min_inputs)
        return mw_fail_usage(error, "%s needs %s", command->name, command->inputs);
    if (arguments->input_count > command->max_inputs)
        return mw_fail_usage(error, "unexpected argument '%s'", arguments->inputs[command->max_inputs]);
    /* Checked here, so that a typing mistake is not found after the work is done. */
    return mw_arguments_read_shared(arguments, error);
}

static bool run(const mw_command *command, int argc, char **argv, mw_error *error)
{
    size_t most_options = 0; /* "-abc" gives one for each letter */
    for (int k = 0; k < argc; k++)
        most_options += strlen(argv[k]);
    mw_arguments arguments = {.argc = argc, .argv = argv, .table = mw_table_new(error)};
    arguments.inputs = mw_alloc((size_t)argc, sizeof *arguments.inputs, error);
    arguments.given = mw_alloc(most_options, sizeof *arguments.given, error);
    bool wants_help = false;
    bool ok = arguments.table && arguments.inputs && arguments.given &&
              parse(command, &arguments, &wants_help, error);
    if (ok && wants_help)
        print_help(command);
    else if (ok)
        ok = check_usage(command, &arguments, error) && command->run(&arguments, error);
    free(arguments.inputs);
    free(arguments.given);
    mw_table_free(arguments.table);
    return ok;
}

static bool dispatch(int argc, char **argv, mw_error *error)
{
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return true;
    }
    if (strcmp(name, "--version") == 0) {
        puts("memwall " MEMWALL_VERSION);
        return true;
    }
    for (const mw_command *const *command = mw_commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0)
            return run(*command, argc, argv, error);
    return mw_fail_usage(error, "there is no command '%s'", name);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, no worker could be waited for */
    /* Each prediction takes and frees tens of MiB, which the system would otherwise clear for the next. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mw_error error = {0};
    bool ok = dispatch(argc, argv, &error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = mw_fail(&error, "cannot write the output: %s", strerror(errno));
    if (ok)
        return EXIT_SUCCESS;
    fprintf(stderr, "memwall: %s%s\n", error.message, error.is_usage ? " (see --help)" : "");
    return error.is_usage ? EXIT_USAGE : EXIT_FAILURE;
}
