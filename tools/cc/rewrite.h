/* Has redux-annotate rewrite a source, and makes the result behave as if it lay where the original does. */
#ifndef CC_REWRITE_H
#define CC_REWRITE_H

#include "command.h"

/* Sets source->rewritten, unless nothing has changed, and adds the flags that it must be compiled with to
 * `extra`. Messages go to the file `errors`, if that is not null. */
bool rewrite_source(const struct command *command, struct word *source, const char *errors,
                    string_list *extra);

/* A pipe can be read only once, so this keeps what comes from one in a file. */
void capture_source(struct command *command, struct word *source);

#endif
