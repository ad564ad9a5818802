/* Finds the rest of redux from where this program is: a build tree, or an installation, even if moved. */
#ifndef CC_HOME_H
#define CC_HOME_H

#include "command.h"

const char *home_rewriter(void);
/* Appends the flags that find redux's headers. */
void home_add_headers(const struct command *command, string_list *to);
/* Appends the flags that link libredux into a program that needs it. */
void home_add_library(const struct command *command, string_list *to);

/* False under -static, if there is no static libredux. */
bool home_can_link(const struct command *command);

#endif
