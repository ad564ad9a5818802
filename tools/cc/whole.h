/* --whole-program. A loop that calls a function of another file waits until the program is linked. Each
 * object holds a record: its file's summary, and how it was compiled. The link then compiles the waiting ones
 * again. */
#ifndef CC_WHOLE_H
#define CC_WHOLE_H

#include "command.h"

/* Whether the source's summary says that it waits. */
bool whole_waits(const struct word *source);
/* Adds the record to the source's rewritten file. */
void whole_add_record(const struct command *command, const struct word *source);
/* The rewriter's flags that import the summaries of the command's sources and objects. */
string_list whole_imports(const struct command *command);
/* Puts new objects in the place of those that wait. Returns false if one fails to compile. */
bool whole_compile_again(struct command *command, const string_list *imports);

/* See devices.h. The first prints a note if it is so; the second then compiles the objects that have taken
 * over the device again, without --openmp and --openacc. */
bool whole_shares_with_cuda(const struct command *command);
void whole_give_back_device(struct command *command);

#endif
