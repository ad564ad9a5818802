/* A compiler cache in front of redux-cc takes it that the arguments and the files decide the object. But so
 * do REDUX_CC and REDUX_FLAGS, which it cannot see. */
#ifndef CC_CACHES_H
#define CC_CACHES_H

#include "command.h"

/* If a cache has run this command, adds flags that make it ask the preprocessor before each reuse. */
void caches_add_flags(const struct command *command, string_list *to);
/* If a cache has run this -E, adds the settings to its output. */
void caches_declare_settings(const struct command *command);

#endif
