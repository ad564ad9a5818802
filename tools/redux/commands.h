/* The subcommands of `redux`. Each takes the arguments from its own name on, and returns the exit status. */
#ifndef REDUX_TOOL_COMMANDS_H
#define REDUX_TOOL_COMMANDS_H

#include "base/status.h"

#define COMMAND(name, arguments, summary) int command_##name(int argc, char **argv);
#include "commands.def"

enum { EXIT_USAGE = 2 };

/* Prints "redux: ..." on stderr, and returns `status`. */
int complain(int status, const char *format, ...) RDX_PRINTF(2);

/* Prints the tuning cache, and returns the exit status. */
int list_cache(void);

#endif
