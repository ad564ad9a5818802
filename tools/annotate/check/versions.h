/* What the parts of the check of versions share. */
#ifndef ANNOTATE_VERSIONS_H
#define ANNOTATE_VERSIONS_H

#include "model/version.h"

struct versioner {
    const struct program *program;
    const directive_list *data; /* the `data` and `update` directives that have been taken */
    const construct_list *foreign;
    struct map loops;      /* by statement */
    struct map constructs; /* the statements that are left to other runtimes */
    struct map functions;  /* their versions, by symbol */
    version_list versions;
};

/* version.c */
/* Its notices are found later. */
struct version *version_of(struct versioner *v, const struct symbol *function);
void obstruct(struct version *version, const struct token *at, const char *reason);

/* notices.c */
void find_notices(struct versioner *v, struct version *version);
/* Whether a call touches no memory that a region could keep. */
bool is_harmless_call(const struct versioner *v, const struct node *call);

/* reading.c */
/* Sets what the notice's loop reads at its site. */
void find_site_reading(const struct versioner *v, struct notice *notice);
enum reading clauses_reading(const struct program *program, const struct directive *d);

void mark_with_ancestors(struct map *marked, const struct node *node);

/* entry.c */
/* Whether it is a function's static variable, two copies of which could be told apart. */
bool has_identity(const struct symbol *variable);
void obstruct_by_static(struct version *version, const struct symbol *variable);
/* Returns whether the version has just been given an obstacle. */
bool check_static_variable(const struct versioner *v, struct version *version);
void make_program_region(const struct versioner *v, struct version *main);
/* Whether the file never takes the function's address. */
bool is_only_called(const struct symbol *function);

/* plain_loops.c */
void find_plain_loops(const struct versioner *v, struct version *version);

#endif
