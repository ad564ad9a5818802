/* redux: hands its command line to one of the subcommands in commands.def. */
#include "config.h"

#include "commands.h"
#include "model/tables.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command {
    const char *name, *arguments, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
#define COMMAND(name, arguments, summary) {#name, arguments, summary, command_##name},
#include "commands.def"
};

int complain(int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("redux: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    return status;
}

static int describe(FILE *out, const struct command *command)
{
    fprintf(out, "  redux %s %s\n      %s\n", command->name, command->arguments, command->summary);
    return EXIT_SUCCESS;
}

static int usage(FILE *out, int status)
{
    fputs("Usage:\n", out);
    for (size_t i = 0; i < RDX_COUNT(commands); i++)
        describe(out, &commands[i]);
    fputs("  redux --help | --version\n", out);
    return status;
}

static bool is_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2)
        return usage(stderr, EXIT_USAGE);
    if (is_help(argv[1]))
        return usage(stdout, EXIT_SUCCESS);
    if (strcmp(argv[1], "--version") == 0)
        return printf("redux %s\n", redux_version()) < 0;
    for (const struct command *command = commands; command < commands + RDX_COUNT(commands); command++)
        if (strcmp(argv[1], command->name) == 0)
            return argc > 2 && is_help(argv[2]) ? describe(stdout, command)
                                                : command->run(argc - 1, argv + 1);
    return complain(EXIT_USAGE, "there is no command '%s'; see redux --help", argv[1]);
}

int main(int argc, char **argv)
{
    const int status = dispatch(argc, argv);
    return fflush(stdout) != 0 || ferror(stdout) ? complain(EXIT_FAILURE, "cannot write the output") : status;
}
