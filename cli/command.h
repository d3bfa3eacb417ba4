/* A command is one file, cli/commands/NAME.c, that ends with MW_COMMAND(NAME, ...). */
#ifndef MEMWALL_CLI_COMMAND_H
#define MEMWALL_CLI_COMMAND_H

#include "base/table.h"

typedef struct {
    const char *name;  /* without the dashes */
    char letter;       /* its short form, or 0 */
    const char *value; /* the value's name in the help, or NULL for a switch */
    const char *help;
} mw_option;

typedef struct {
    const mw_option *option;
    const char *value; /* "" for a switch */
} mw_given_option;

typedef struct {
    int argc; /* the whole command line */
    char **argv;
    const char **inputs;
    size_t input_count;
    mw_given_option *given; /* in the order typed */
    size_t given_count;
    mw_format_kind format; /* by --format */
    unsigned jobs;         /* by --jobs, or 0 */
    mw_table *table;       /* empty, for the command to fill and print */
} mw_arguments;

typedef struct {
    const char *name;
    const char *inputs; /* for the usage line: "INPUT..." */
    size_t min_inputs, max_inputs;
    const char *summary;
    const mw_option *const *options; /* ends with NULL */
    bool (*run)(const mw_arguments *arguments, mw_error *error);
} mw_command;

/* Defines the command whose file has a function `run`. The last arguments are its options. */
#define MW_COMMAND(name, inputs, min_inputs, max_inputs, summary, ...) \
    const mw_command mw_command_##name = {                             \
        #name, inputs, min_inputs, max_inputs, summary, (const mw_option *const[]){__VA_ARGS__, NULL}, run}

/* Ends with NULL. The build writes it from the files in cli/commands. */
extern const mw_command *const mw_commands[];

/* Options that several commands share. */
extern const mw_option mw_option_profile, mw_option_device, mw_option_format, mw_option_set, mw_option_exact,
    mw_option_jobs, mw_option_output;

/* The option's last value, or NULL if it was not given. */
const char *mw_argument(const mw_arguments *arguments, const mw_option *option);

/* Its value the index-th time it was given, or NULL. */
const char *mw_argument_at(const mw_arguments *arguments, const mw_option *option, size_t index);

/* All its values, in order, and then NULL. `count` may be NULL. Free the list with free(). */
const char **mw_argument_list(const mw_arguments *arguments, const mw_option *option, size_t *count,
                              mw_error *error);

/* Leaves *value alone if the option was not given. */
bool mw_argument_integer(const mw_arguments *arguments, const mw_option *option, unsigned long long min,
                         unsigned long long max, unsigned long long *value, mw_error *error);

typedef struct {
    const char *word; /* NULL ends a list of them */
    unsigned bits;
} mw_choice;

/* Adds to *bits those of each word in the option's values, which are lists with commas. */
bool mw_cli_choices(const mw_arguments *arguments, const mw_option *option, const mw_choice *choices,
                    unsigned *bits, mw_error *error);

/* Sets `format` and `jobs`. */
bool mw_arguments_read_shared(mw_arguments *arguments, mw_error *error);

/* Writes the arguments' table to stdout, in their format. */
bool mw_print_table(const mw_arguments *arguments, mw_error *error);

#endif
