/* The shared options, and reading their values. */
#include "cli/command.h"

#include "base/alloc.h"
#include "base/parallel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const mw_option mw_option_profile = {"profile", 'p', "P", "modelled hardware: a built-in name or a file"};
const mw_option mw_option_device = {"device", 'd', "D", "real hardware: an index or part of a name"};
const mw_option mw_option_format = {"format", 'f', "F", "table (the default), csv, json, markdown or latex"};
const mw_option mw_option_set = {"set", 0, "NAME=VALUES",
                                 "replace a case's parameter, or a profile's SECTION.KEY"};
const mw_option mw_option_exact = {"exact", 0, NULL, "simulate every request instead of a sample"};
const mw_option mw_option_jobs = {"jobs", 'j', "N", "threads to use (default: one for each core)"};
const mw_option mw_option_output = {"output", 'o', "PATH", "where to write"};

const char *mw_argument(const mw_arguments *arguments, const mw_option *option)
{
    for (size_t k = arguments->given_count; k-- > 0;)
        if (arguments->given[k].option == option)
            return arguments->given[k].value;
    return NULL;
}

const char *mw_argument_at(const mw_arguments *arguments, const mw_option *option, size_t index)
{
    for (size_t k = 0; k < arguments->given_count; k++)
        if (arguments->given[k].option == option && index-- == 0)
            return arguments->given[k].value;
    return NULL;
}

const char **mw_argument_list(const mw_arguments *arguments, const mw_option *option, size_t *count,
                              mw_error *error)
{
    const char **values = mw_alloc(arguments->given_count + 1, sizeof *values, error);
    size_t found = 0;
    while (values && (values[found] = mw_argument_at(arguments, option, found)))
        found++;
    if (count)
        *count = found;
    return values;
}

bool mw_argument_integer(const mw_arguments *arguments, const mw_option *option, unsigned long long min,
                         unsigned long long max, unsigned long long *value, mw_error *error)
{
    const char *text = mw_argument(arguments, option);
    if (!text)
        return true;
    char *end;
    errno = 0;
    const unsigned long long number = strtoull(text, &end, 10);
    if (errno || end == text || *end || strchr(text, '-') || number < min || number > max)
        return mw_fail_usage(error, "--%s takes a whole number from %llu to %llu, not '%s'", option->name,
                             min, max, text);
    *value = number;
    return true;
}

static bool refuse_choice(const mw_option *option, const mw_choice *choices, const char *typed, size_t length,
                          mw_error *error)
{
    char words[256] = "";
    for (const mw_choice *choice = choices; choice->word; choice++)
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s%s",
                 choice == choices ? ""
                 : choice[1].word  ? ", "
                                   : " or ",
                 choice->word);
    return mw_fail_usage(error, "--%s takes %s, not '%.*s'", option->name, words, (int)length, typed);
}

bool mw_cli_choices(const mw_arguments *arguments, const mw_option *option, const mw_choice *choices,
                    unsigned *bits, mw_error *error)
{
    const char *list;
    for (size_t k = 0; (list = mw_argument_at(arguments, option, k)); k++) {
        do {
            list += strspn(list, ", ");
            const size_t length = strcspn(list, ", ");
            const mw_choice *choice = choices;
            while (choice->word &&
                   (strlen(choice->word) != length || strncmp(choice->word, list, length) != 0))
                choice++;
            if (!choice->word)
                return refuse_choice(option, choices, list, length, error);
            *bits |= choice->bits;
            list += length;
        } while (*list);
    }
    return true;
}

bool mw_arguments_read_shared(mw_arguments *arguments, mw_error *error)
{
    static const mw_choice formats[] = {{"table", MW_FORMAT_TABLE}, {"csv", MW_FORMAT_CSV},
                                        {"json", MW_FORMAT_JSON},   {"markdown", MW_FORMAT_MARKDOWN},
                                        {"latex", MW_FORMAT_LATEX}, {NULL, 0}};
    const char *text = mw_argument(arguments, &mw_option_format);
    const mw_choice *format = formats;
    while (text && format->word && strcmp(text, format->word) != 0)
        format++;
    unsigned long long jobs = 0;
    const bool ok =
        (format->word || refuse_choice(&mw_option_format, formats, text, text ? strlen(text) : 0, error)) &&
        mw_argument_integer(arguments, &mw_option_jobs, 1, 4096, &jobs, error);
    arguments->format = (mw_format_kind)format->bits;
    arguments->jobs = (unsigned)jobs;
    mw_set_threads_at_hand(arguments->jobs);
    return ok;
}

bool mw_print_table(const mw_arguments *arguments, mw_error *error)
{
    return mw_table_write(arguments->table, arguments->format, stdout, error);
}
