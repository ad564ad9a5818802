/* Chooses, from a compiler's command line, the flags that decide what a C file means. The rest are dropped:
 * clang rejects many of gcc's, and some would write files. */
#ifndef ANNOTATE_FLAGS_H
#define ANNOTATE_FLAGS_H

#include "util.h"

struct flags {
    string_list preprocessor; /* macros and search paths */
    string_list language;     /* the dialect and the layout of types */
    string_list machine;      /* -m flags, which only define macros, and which clang may not know */
    bool is_c23;
    bool single_constants; /* gcc's -fsingle-precision-constant, which clang lacks */
};

/* Adds to `flags`. Relative paths are taken from `directory`, unless that is null. */
void flags_select(struct flags *flags, const string_list *arguments, const char *directory);
/* Whether the next argument is this flag's value. */
bool flag_takes_value(const char *flag);

#endif
