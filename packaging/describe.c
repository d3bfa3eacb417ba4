/* usage: describe man|bash TEMPLATE OUTPUT
 * A build tool. It copies the template, with the program's own command tables in place of the line that holds
 * @COMMANDS@, so that the man page and the completion cannot go stale. */
#include "cli/command.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

static void put_roff(const char *text, FILE *out)
{
    fputs("\\&", out); /* or a leading dot or quote would start a request */
    for (; *text; text++) {
        const char *escape = *text == '-' ? "\\-" : *text == '\\' ? "\\e" : *text == '\'' ? "\\(aq" : NULL;
        if (escape)
            fputs(escape, out);
        else
            fputc(*text, out);
    }
}

static void describe_option_for_man(const mw_option *option, FILE *out)
{
    fputs(".TP\n\\fB", out);
    if (option->letter)
        fprintf(out, "\\-%c\\fR, \\fB", option->letter);
    fputs("\\-\\-", out);
    put_roff(option->name, out);
    if (option->value) {
        fputs(" \\fI", out);
        put_roff(option->value, out);
    }
    fputs("\\fR\n", out);
    put_roff(option->help, out);
    fputc('\n', out);
}

static void describe_for_man(const mw_command *command, FILE *out)
{
    fprintf(out, ".SS memwall %s ", command->name);
    put_roff(command->inputs, out);
    fputc('\n', out);
    put_roff(command->summary, out);
    fputc('\n', out);
    for (const mw_option *const *option = command->options; *option; option++)
        describe_option_for_man(*option, out);
}

static void describe_for_bash(const mw_command *command, FILE *out)
{
    fprintf(out, "    inputs[%s]='%s'\n    options[%s]='--help", command->name, command->inputs,
            command->name);
    for (const mw_option *const *option = command->options; *option; option++)
        fprintf(out, " --%s", (*option)->name);
    fputs("'\n", out);
    for (const mw_option *const *at = command->options; *at; at++) {
        const mw_option *option = *at;
        if (option->value)
            fprintf(out, "    value_of[%s,--%s]=%s\n", command->name, option->name, option->name);
        if (option->value && option->letter)
            fprintf(out, "    value_of[%s,-%c]=%s\n", command->name, option->letter, option->name);
    }
}

static bool fill(const char *template, bool is_man, const char *path, mw_error *error)
{
    const char *start = strstr(template, "@COMMANDS@");
    const char *rest = start ? strchr(start, '\n') : NULL;
    if (!rest)
        return mw_fail(error, "the template has no line with @COMMANDS@");
    while (start > template && start[-1] != '\n')
        start--;
    FILE *out = fopen(path, "w");
    if (!out)
        return mw_fail(error, "cannot create %s", path);
    fwrite(template, 1, (size_t)(start - template), out);
    for (const mw_command *const *command = mw_commands; *command; command++)
        (is_man ? describe_for_man : describe_for_bash)(*command, out);
    fputs(rest + 1, out);
    return fclose(out) == 0 || mw_fail(error, "cannot write %s", path);
}

int main(int argc, char **argv)
{
    mw_error error = {.message = "usage: describe man|bash TEMPLATE OUTPUT"};
    char *template = argc == 4 ? mw_read_text(argv[2], &error) : NULL;
    const bool ok = template && fill(template, strcmp(argv[1], "man") == 0, argv[3], &error);
    free(template);
    if (!ok)
        fprintf(stderr, "describe: %s\n", error.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
