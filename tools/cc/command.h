/* A compiler's command line, sorted by what each word is for. */
#ifndef CC_COMMAND_H
#define CC_COMMAND_H

#include "common/util.h"

/* Bits, so that a step can name the words that it wants. */
enum role {
    ROLE_FLAG = 1,       /* any flag not below, or its value */
    ROLE_OUTPUT = 2,     /* what to make, where to put it, and what to print meanwhile */
    ROLE_DEPENDENCY = 4, /* -MD and its kin */
    ROLE_LANGUAGE = 8,   /* -x */
    ROLE_SOURCE = 16,    /* a file to compile */
    ROLE_LINKER_INPUT = 32
};

enum language {
    LANGUAGE_C,
    LANGUAGE_C_FAMILY, /* it may hold a directive, but cannot be rewritten */
    LANGUAGE_HEADER,   /* to be precompiled */
    LANGUAGE_OTHER
};

struct word {
    const char *text;
    enum role role;
    /* For a source: */
    enum language language;
    const char *forced;    /* the -x in force, or "none" */
    const char *rewritten; /* the file to compile in its place, or null */
    const char *summary;   /* under --whole-program, the file that has it */
    bool is_flat;          /* that file has lost its comments and macros, and holds its headers */
    unsigned device_use;   /* as in devices.h */
    bool has_record;       /* it is an object that --whole-program made */
    bool needs_redux;      /* the original would give other results */
    bool has_own;          /* it has a directive of redux's own */
};

enum stage { STAGE_LINK, STAGE_COMPILE, STAGE_PREPROCESS };

struct command {
    string_list compiler;       /* the real one */
    string_list rewriter_flags; /* --openmp and the like */
    string_list imports;        /* more of them, once the whole program is known */
    LIST(struct word *) words;
    enum stage stage;
    bool had_response_file;
    const char *standard_input; /* a file that holds what came in, if a source is "-" */
};

/* Set in the environment of the real compiler. */
extern const char running_variable[];

/* Also reads REDUX_CC and REDUX_FLAGS. */
struct command command_parse(int argc, char **argv);
/* Appends the words that have one of these roles. */
void command_select(const struct command *command, unsigned roles, string_list *to);
bool command_has_role(const struct command *command, unsigned roles);
/* Whether one of these space-separated flags is given. */
bool command_has_flag(const struct command *command, const char *flags);
/* What -o names, or null. */
const char *command_output(const struct command *command);
/* The words as the text of a response file. */
struct text response_text(const string_list *words);
/* For a pass of redux-cc's own, whose warnings the real one will repeat. */
void add_silence(string_list *line);

#endif
