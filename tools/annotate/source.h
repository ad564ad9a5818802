/* The file being rewritten, as written and as preprocessed. Analysis reads the preprocessed tokens, where no
 * macro hides anything; edits and carets go to the original. */
#ifndef ANNOTATE_SOURCE_H
#define ANNOTATE_SOURCE_H

#include "flags.h"
#include "lex.h"

/* One #define or #undef. */
struct macro {
    const char *name;
    const struct token *parameters; /* the opening parenthesis, or null */
    const struct token *body, *end; /* null for #undef */
    const struct token *position;   /* the code that follows */
    bool system;
};

struct pragma {
    token_list words;             /* what follows `#pragma`, with object-like macros left alone */
    const struct token *hash;     /* gives the file and line */
    const struct token *position; /* the code that follows */
};

struct source {
    const char *path;
    struct text original, preprocessed;
    token_list written; /* of the original, directives included */
    token_list code;    /* of the preprocessed text, directives left out */
    LIST(struct macro *) macros;
    LIST(struct pragma *) pragmas;
};

/* A piece of the original text. */
struct range {
    const struct token *first, *last;
    bool has_more; /* a macro that goes on after the pragma, and so must stay */
};

/* The clang that preprocesses, and compiles for the GPU; empty if there is none. */
const char *clang_program(void);
/* Reports its own errors. */
bool source_preprocess(struct source *source, const struct flags *flags);
/* Its second half: sorts the preprocessed text into code, macros and pragmas. */
void source_sort(struct source *source);
/* The definition in force at a token of the code, or null. */
const struct macro *source_macro(const struct source *source, const char *name, const struct token *position);
/* Finds the #pragma line, _Pragma operator or macro call that starts with a pragma. */
bool source_find_pragma(const struct source *source, const struct pragma *pragma, struct range *range);

#endif
