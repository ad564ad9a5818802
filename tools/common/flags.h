/* Sorts a compiler's command line by what each flag does to the meaning of a C file. */
#ifndef COMMON_FLAGS_H
#define COMMON_FLAGS_H

#include "util.h"

struct flags {
    string_list compiler;     /* the real one; empty if none has been named */
    string_list preprocessor; /* all that may change what it makes of the text */
    string_list portable;     /* those among them that any compiler knows */
    string_list language;     /* those that change types and keywords, for clang */
    const char *unsupported;  /* a flag under which loops must run as written, or null */
    bool wraps;               /* signed arithmetic */
    bool aliases_freely;      /* an object may be reached through any type */
    bool optimises_by_type;   /* the level of optimisation is one at which gcc takes it that none is */
    bool single_constants;    /* floating constants are floats */
    bool unsigned_bit_fields;
    bool openmp_simd;
    bool splits_sections; /* so that the link can drop functions */
    bool optimises;       /* beyond what suits a debugger */
    bool debugs;          /* the program will name lines: to a debugger, or in a sanitizer's reports */
    bool sanitizes;
    bool optimises_in_link;
    bool counts_lines;  /* for coverage */
    bool binds_locally; /* calls reach this file's own functions, even in a shared library */
};

static inline bool shows_variables(const struct flags *flags)
{
    return flags->debugs && !flags->optimises;
}

/* Adds to `flags`. Relative paths are taken from `directory`, unless that is null. */
void flags_select(struct flags *flags, const string_list *arguments, const char *directory);
/* Whether the next argument is this flag's value. */
bool flag_takes_value(const char *flag);
/* Whether a flag that starts with -f or -m leaves what a loop computes as it is. */
bool flag_is_harmless(const char *flag);
/* As in a response file: white space separates words, unless it is quoted or follows a backslash. */
string_list split_words(const char *text);

#endif
