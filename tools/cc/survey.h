/* Finds a file's directives without parsing it. The real compiler preprocesses it, so that the answer takes
 * in headers, macros and conditionals exactly as the compilation will. */
#ifndef CC_SURVEY_H
#define CC_SURVEY_H

#include "command.h"

struct survey {
    bool complete;          /* the preprocessor succeeded */
    string_list directives; /* the file:line of each #pragma redux */
    bool needs_redux;       /* one has a clause without which its loop would give another result */
    bool foreign;           /* there is an OpenMP or OpenACC directive that the rewriter was asked to take */
};

/* Of the source's rewritten file, if it has one. `extra` holds more flags. */
struct survey survey_source(const struct command *command, const struct word *source,
                            const string_list *extra);

/* If the text goes on with blanks and then `word`, steps over both. */
bool take_word(const char **at, const char *word);

#endif
