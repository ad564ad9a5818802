/* The file being rewritten, as written and as preprocessed. Analysis reads the preprocessed tokens, where no
 * macro hides anything; edits and carets go to the original. */
#ifndef ANNOTATE_SOURCE_H
#define ANNOTATE_SOURCE_H

#include "common/flags.h"
#include "lex.h"

/* One #define or #undef. */
struct macro {
    const char *name;
    const struct token *parameters; /* the opening parenthesis, or null */
    const struct token *body, *end; /* null for #undef */
    const struct token *position;   /* the code that follows */
    const struct macro *earlier;    /* of the same name */
    bool system;
};

struct pragma {
    token_list words;             /* what follows `#pragma`, with object-like macros left alone */
    const struct token *hash;     /* gives the file and line */
    const struct token *position; /* the code that follows */
};

/* The language that the real compiler takes the file to be in. */
struct dialect {
    const char *standard; /* as a flag */
    string_list flags;    /* that give clang the same types and keywords */
    bool is_clang, is_fast_math, math_sets_errno;
    bool has_library; /* the target is one that libredux can be linked for */
};

struct source {
    const char *path;
    string_list command; /* that preprocessed it */
    struct dialect dialect;
    struct text original, preprocessed;
    struct text parsed; /* the same, with its macros and most pragmas blanked */
    token_list written; /* of the original, directives included */
    token_list code;    /* of the preprocessed text, directives left out */
    struct map macros;  /* the latest of each name */
    LIST(struct pragma *) pragmas;
    bool has_packing; /* by #pragma pack */
};

/* A piece of the original text. */
struct range {
    const struct token *first, *last;
    bool has_more; /* a macro that goes on after the pragma, and so must stay */
};

/* Sorts the preprocessed text into code, macros and pragmas. */
void source_sort(struct source *source);
/* The definition in force at a token of the code, or null. */
const struct macro *source_macro(const struct source *source, const char *name, const struct token *position);
/* Whether a token of the code would be expanded, if it were preprocessed again at that position. */
bool would_expand(const struct source *source, const struct token *token, const struct token *position);
/* The same token in the original, or null unless its line plainly has it there. */
const struct token *source_find_token(const struct source *source, const struct token *token);
/* Finds the #pragma line, _Pragma operator or macro call that starts with a pragma. */
bool source_find_pragma(const struct source *source, const struct pragma *pragma, struct range *range);

#endif
