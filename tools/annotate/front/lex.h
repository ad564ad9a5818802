/* Splits C text into tokens, before or after preprocessing. */
#ifndef ANNOTATE_LEX_H
#define ANNOTATE_LEX_H

#include "common/util.h"

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_PUNCTUATOR };

struct token {
    enum token_kind kind;
    const char *text;
    size_t offset, end;
    const char *file; /* file and line are as __FILE__ and __LINE__ would give them */
    int line;
    bool spaced;       /* white space comes before it */
    bool starts_line;  /* of a logical line */
    bool in_directive; /* on a line that starts with # */
    bool included;     /* not from the main file */
    bool system;       /* from a system header */
};

/* One TOKEN_END follows the last token, uncounted. */
typedef LIST(struct token) token_list;

token_list lex(const char *bytes, size_t length, const char *file);
bool token_is(const struct token *token, const char *text);
/* Whether one of `tokens` is a name, and not that of a member. */
bool is_plain_name(const token_list *tokens, const struct token *token);
/* The bracket that closes this one, or the TOKEN_END. A token that opens nothing gives itself. */
const struct token *closing_bracket(const struct token *open);
/* The last token of the attributes that follow this one, or itself. */
const struct token *with_attributes(const struct token *last);
string_list identifiers_in(const char *text);
bool has_identifier(const char *text, const char *name);
/* The first token of the next logical line. */
const struct token *next_line(const struct token *token);
/* The tokens from `first` up to, but not including, `end`, on one line. */
const char *spell_tokens(const struct token *first, const struct token *end);

#endif
