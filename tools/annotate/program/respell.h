/* Some idioms are analysed in another spelling that means the same. The loop as written keeps its own. */
#ifndef ANNOTATE_RESPELL_H
#define ANNOTATE_RESPELL_H

#include "front/ast.h"

/* Returns the program as parsed again, or itself if there is nothing to respell; null on error. `dialects`
 * has the first words of the pragmas that are wanted. */
struct program *respell(struct program *program, const char *dialects);

/* What its parts share. */

struct respelling {
    const struct program *program;
    struct map changes; /* by first token */
    int names;          /* that it has made up */
};

void add_change(struct map *changes, const struct token *first, const struct token *last, const char *text);
const char *changed_text(const struct map *changes, const struct token *first, const struct token *last);
bool has_changes(const struct map *changes, const struct token *first, const struct token *last);
/* An accumulator may be updated through its address: by a small function, or by a pointer that the body
 * makes. */
void inline_helpers(struct respelling *in, const struct node *loop);
void respell_compensated_sums(struct respelling *in, const struct node *loop);
void respell_positions(struct respelling *in, const struct node *loop);
/* Adds a function for each type of each `declare reduction`, at the end of the file. Null on error. */
struct program *with_declared_merges(struct program *program);

#endif
