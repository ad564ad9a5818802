/* Finds a file's directives without parsing it. The real compiler preprocesses it, so that the answer takes
 * in headers, macros and conditionals exactly as the compilation will. */
#ifndef CC_SURVEY_H
#define CC_SURVEY_H

#include "command.h"

struct survey {
    bool complete;          /* the preprocessor succeeded */
    string_list directives; /* the file:line of each #pragma redux */
    string_list misspelt;   /* of each pragma whose name is nearly that */
    string_list blanks;     /* of each directive that holds a non-breaking space */
    bool needs_redux;       /* one has a clause without which its loop would give another result */
    const char *foreign;   /* that of the first OpenMP or OpenACC directive that the user asks for, or null */
    bool in_system_header; /* as the scan goes on */
};

/* Of the source's rewritten file, if it has one. `extra` holds more flags. */
struct survey survey_source(const struct command *command, const struct word *source,
                            const string_list *extra);

/* The same as `foreign`, for any input that is Fortran. */
const char *survey_fortran(const struct command *command, const struct word *source);

/* If the text goes on with blanks and then `word`, steps over both. */
bool take_word(const char **at, const char *word);

#endif
