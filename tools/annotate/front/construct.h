/* OpenMP's and OpenACC's directives, parsed, as a tree of the constructs that they make. */
#ifndef ANNOTATE_CONSTRUCT_H
#define ANNOTATE_CONSTRUCT_H

#include "directive.h"

/* Bits. A combined construct has those of all its parts. */
enum construct_trait {
    TAKES_LOOP = 1,
    STARTS_TEAM = 2,   /* of OpenMP's threads, or of its teams */
    OFFLOADS = 4,      /* its statement is for a device */
    RUNS_ONCE = 8,     /* on one thread of the team */
    EXCLUDES = 16,     /* other threads, while its statement runs */
    MAPS_DATA = 32,    /* or otherwise speaks to a device */
    STANDS_ALONE = 64, /* it has no statement */
    DECLARES = 128,
    COMPILES_FOR_DEVICE = 256,
    NEEDS_RUNTIME = 512 /* redux has nothing like it */
};

/* Bits, for the clauses that name a variable. */
enum sharing_clause {
    IS_PRIVATE = 1,
    IS_FIRSTPRIVATE = 2,
    IS_LASTPRIVATE = 4, /* or copyprivate */
    IS_LINEAR = 8,
    IS_SHARED = 16,
    IS_MAPPED = 32, /* the variable itself, and not what it points to */
    IS_REDUCED = 64
};

struct listed {
    enum sharing_clause sharing;
    const struct operand *operand;
    const char *step; /* of a linear one */
};

enum outcome {
    OUTCOME_LEFT,
    OUTCOME_DROPPED, /* redux carries it out */
    OUTCOME_REGION,  /* it becomes a data region */
    OUTCOME_KEPT,    /* it stays, for the sake of threads that redux cannot see */
};

/* What must hold at run time for a loop to go to redux, or for kept code to need no other thread. */
enum guard { GUARD_NONE, GUARD_TEAM_OF_ONE, GUARD_ONLY_THREAD };

/* The target of an && or || reduction, whose values start and end as 0 or 1. */
struct flag {
    const struct operand *target;
    const struct symbol *variable; /* that it starts from */
};

typedef LIST(struct flag *) flag_list;
typedef LIST(struct construct *) construct_list;

struct construct {
    struct directive *directive; /* its pragma, statement and clauses */
    const char *name;            /* such as "parallel for" */
    unsigned traits;
    int teams; /* how many it starts, less how many it shares work among */
    struct construct *outer;
    construct_list inner;
    string_list parts; /* of the name */
    LIST(struct listed *) listed;
    bool is_wanted;     /* the user has asked for its dialect to be taken */
    bool is_enabled;    /* the compiler acts on it */
    bool is_implied;    /* a plain loop within `kernels`, which has no pragma of its own */
    bool is_sequential; /* by `seq` */
    bool has_chunks;    /* its schedule gives a thread runs of iterations that the program may rely on */
    bool shares_all;    /* by `default(shared)` */
    bool maps_scalars, maps_pointers; /* by `defaultmap` */

    /* check */
    enum outcome outcome;
    const struct diagnostic *cause; /* why redux does not do all that it says */
    copy_list copies;               /* that its statement needs, once it is dropped */
    flag_list flags;
    LIST(struct reduction *) merged; /* that would not come out the same if it worked on their originals */
    enum guard guard;
    bool has_loop;       /* that redux has taken */
    bool needs_own_team; /* it calls functions whose constructs would otherwise bind to an outer team */
    bool shares_work;    /* it, or a function that it calls, has a loop that redux has taken */
    bool is_reached;     /* it is kept, and a region that is taken calls it */
};

/* `earlier` is the file's construct before it, or null to take it by itself. */
struct construct *parse_construct(const struct program *program, const struct pragma *pragma,
                                  struct construct *earlier);
/* All of the file's, in order. One that the compiler ignores is there only if its dialect is wanted. */
construct_list parse_constructs(const struct program *program, bool wants_openmp, bool wants_openacc);
/* For a `for` within `kernels`. Returns null if the file does not spell it out. */
struct construct *imply_construct(const struct program *program, struct construct *outer, struct node *loop);

/* Whether the construct's name has one of these space-separated words. */
bool is_named(const struct construct *c, const char *words);
/* The bits of all the clauses that name a variable. */
unsigned sharing_of(const struct construct *c, const char *name);
/* Whether it gives the program addresses in its device's memory, or takes them from it. */
bool shows_device_addresses(const struct construct *c);
/* Whether the original text has it in a place of its own. */
bool can_replace(const struct construct *c);
/* The next within `root`, each before its inner ones. */
struct construct *next_construct(const struct construct *c, const struct construct *root);
#define EACH_CONSTRUCT(item, root)                                                                           \
    for (struct construct *item = (struct construct *)(root); item; item = next_construct(item, root))

/* Whether any word of a pragma, but its first, is one of these. */
bool has_clause(const struct pragma *pragma, const char *words);
/* Whether the compiler acts on a pragma of either dialect. */
bool is_enabled(const struct program *program, const struct pragma *pragma);
/* Whether an enabled directive gives a function, or a static variable, a twin on a device. */
bool is_declared_for_device(const struct program *program, const struct symbol *symbol);
/* The pragma's words, without a clause. */
const char *words_without(const struct pragma *pragma, const char *clause);

#endif
