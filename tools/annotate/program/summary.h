/* Under --whole-program, a loop may call the functions of other files. Each file has a summary: the functions
 * that could be copied into another, with the declarations that they need. redux-cc hands a file the others'.
 */
#ifndef ANNOTATE_SUMMARY_H
#define ANNOTATE_SUMMARY_H

#include "front/ast.h"

enum item_kind {
    ITEM_TYPE = 't',
    ITEM_EXTERN = 'x',   /* declares a function or variable that all files share */
    ITEM_CONSTANT = 'c', /* a static one */
    ITEM_FUNCTION = 'f', /* a definition */
    ITEM_STATIC_FUNCTION = 's',
    ITEM_PRIVATE = 'p' /* only takes up its names */
};

/* One declaration at file scope. */
struct item {
    enum item_kind kind;
    string_list names; /* as name_key gives them */
    token_list tokens;
    bool is_needed;
};

typedef LIST(struct item *) item_list;

struct summary {
    const char *dialect; /* files that differ in it may mean different things by the same code */
    item_list items;
    struct map by_name; /* lists of items */
};

/* items.c */
/* Whether pragmas or flags give its code a meaning that another file's lacks. */
bool has_own_options(const struct program *program);
struct summary summarise(const struct program *program);

/* summary.c */
void add_item(struct summary *summary, struct item *item);
/* A token as the name of something at file scope, where tags are apart from the rest; or null. */
const char *name_key(const token_list *tokens, const struct token *at);
/* Marks the items that declare a name, and those that they use. Adds the names of the external ones to
 * `shared`. */
void need_name(struct summary *summary, const char *name, string_list *shared);
/* With line markers. */
void print_item_tokens(struct text *out, const token_list *tokens);
/* Its first line has a hash of the file's code, and says whether a loop waits for other files' functions. */
bool write_summary(const struct program *program, bool waits, const char *path);
bool read_summary(struct summary *summary, const char *path);

/* import.c */
/* The functions without a body that some code calls, itself or through others. */
string_list missing_bodies(const struct node *code);
/* The same program, parsed again with those of the functions that the summaries have. Null after an error. */
struct program *import_functions(struct program *program, const string_list *functions,
                                 const string_list *summaries);

#endif
