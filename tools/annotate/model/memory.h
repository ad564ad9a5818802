/* What a loop takes from outside, and the memory that it reaches. */
#ifndef ANNOTATE_MEMORY_H
#define ANNOTATE_MEMORY_H

#include "front/directive.h"
#include "poly.h"

enum capture_kind {
    CAPTURE_VALUE,   /* of `variable` */
    CAPTURE_ADDRESS, /* of `variable` */
    CAPTURE_LOAD,    /* from memory that the loop does not change */
    /* The site evaluates the rest. */
    CAPTURE_WRITTEN, /* its `text`, which the program wrote */
    CAPTURE_FIRST,   /* the value of `induction` in the first iteration */
    CAPTURE_STEP,    /* how far `induction` moves in one */
    CAPTURE_LENGTH,  /* of the array of that `rank` in the type of `sized_like` */
    CAPTURE_LOW,     /* the first byte that `operand` names, as an offset from its pointer */
    CAPTURE_HIGH,    /* and the one after its last */
    CAPTURE_SHOWN,   /* `variable`, for a debugger alone */
    CAPTURE_ZERO,    /* which the compiler cannot know to be zero */
    CAPTURE_LOCAL    /* a variable of the same name that the site declares */
};

/* A value that is fixed before the loop starts. Pointers among them are the roots of all memory accesses. */
struct capture {
    enum capture_kind kind;
    const char *name; /* an identifier, unique in the loop */
    const char *text; /* as the user would write it */
    const char *key;  /* of a load: how a clause would name it, or null; see designator_key */
    const struct type *type;
    struct symbol *variable;
    struct access *source; /* of a load */
    const struct induction *induction;
    const struct operand *operand;
    const struct symbol *sized_like; /* the variable whose lengths size its variable arrays */
    int rank;
    struct capture *given_low, *given_high; /* from a data clause */
    const char *label;                      /* for messages, if the text will not do */
    bool on_device;
    /* check */
    bool is_needed;    /* by generated code */
    bool is_read_only; /* a root whose memory, once the tests have passed, no term stores to */
    /* For a load: what shows that its bytes can be read. */
    enum { EXISTS_UNKNOWN, EXISTS_SURELY, EXISTS_IF_ENTERED, EXISTS_IF_NEAR } exists;
    int64_t near; /* the offset of bytes that surely exist, and may share its page */
};

/* The inner loops around an access, innermost first. A count is null unless it is the same for all terms. */
struct entry {
    const struct poly *count;
    const struct entry *outer;
};

enum access_kind {
    ACCESS_ELEMENT, /* made by the terms */
    ACCESS_FIXED,   /* made once, outside the terms: the loop must leave it alone */
    ACCESS_RESULT   /* an accumulator or temporary, which the terms keep elsewhere */
};

struct access {
    enum access_kind kind;
    struct capture *root;      /* null if the pointer is not known */
    const struct poly *offset; /* in bytes; null if it is not known */
    int64_t size;
    const struct type *type;
    const struct node *node;
    const struct instance *instance;
    /* Without a root: the load that gave its pointer, and its offset from that; or else null. */
    const struct access *table;
    const struct poly *in_row;
    const struct entry *entered; /* only those that may be empty */
    int preceded_by;             /* how many of the loop's accesses the same term may have made before it */
    bool writes;
    bool guarded;      /* not every term makes it */
    bool conditional;  /* and not just because an inner loop may be empty */
    bool after_store;  /* the same term may have stored something before */
    bool lent;         /* each term gives this same address to a function without a body, which may store */
    bool once_per_row; /* made by the preamble of a nest */
    bool speculative;  /* a lane may make it where an accumulator's value keeps the loop from it */
    bool trusts_guard; /* to keep its subscript from wrapping below zero */
    /* check */
    bool is_certain;    /* the loop is sure to reach these bytes, here or elsewhere */
    bool is_preloaded;  /* a GPU lane makes this load ahead of earlier terms' stores, and of its own term's */
    bool is_prefetched; /* and sends for its row of a stencil at the start */
    bool is_widened;    /* it loads a byte, which the CPU's lanes get from a copy in wider integers */
    bool is_spelled_out; /* the CPU's terms use its offset, since a compiler must allow for its subscript's
                            wrapping */
    bool has_margin;     /* it stores to one colour, and the loop loads the other */
    bool is_guessed;     /* its extent is unknown, so GPU code tests its address */
    /* A small struct or array around it, which a GPU tests in its place, so that neighbours share one test.
     * That holds only if `whole_index`, where there is one, is below `whole_length`. */
    const struct node *whole, *whole_index;
    int64_t whole_length;
    LIST(int) watches; /* which of the loop's watched stores the CPU's code tests its address against */
};

typedef LIST(struct access *) access_list;

/* The polynomials describe the program's arithmetic only if this one stays within these limits. */
struct assumption {
    const struct poly *value;
    int64_t low, high;
    const struct assumption *next;
    bool firm; /* beyond the limits, an address may still be valid */
};

/* How far each of two accesses moves when an atom goes up by one. */
struct axis {
    const struct atom *atom;
    const struct poly *stride, *other_stride;
    /* Where each is along it, unless that is the atom for both. They may differ only on an inner axis. */
    const struct poly *at, *other_at;
};

/* Two accesses that move alike along every axis meet only within a term, if the block that the rest of their
 * offsets span never covers a byte twice. */
struct lockstep {
    LIST(struct axis *) axes;
    int inner_axes; /* the last so many, along which the two may meet */
    const struct poly *rest, *other_rest;
    bool needs_apart; /* the rests hold more than one term, so they must not meet at all */
};

/* Two accesses that must be shown at run time to be apart, or else to move in one of the locksteps. */
struct hazard {
    const struct access *store, *other;
    bool is_between_terms; /* so that the term function will do if they meet, run in order */
    bool is_strict;        /* they may not meet even within a term */
    bool needs_survey;     /* they may meet only once a survey has shown that the loop will not run again */
    LIST(struct lockstep *) locksteps;
};

/* An access that is shown at run time, by reading the tables of row pointers, to keep to its own terms'
 * memory. Terms with the same row atoms share an owner, and differ at most in the column atom. */
struct inspected {
    const struct access *access;
    LIST(const struct poly *) offsets; /* from the root, and then from each pointer that is loaded */
    const struct capture *root;
    atom_list walked; /* the row atoms, if it has an owner; then the others that choose a pointer */
    int owning;       /* how many are the former; -1 without an owner */
    int64_t size;
};

/* All that the terms reach through one root, which may be null. */
struct extent {
    const struct capture *root;
    unsigned flags;      /* as in struct redux_extent */
    access_list bounded; /* those whose bytes are known */
    int view;            /* its first, if it is guessed */
    access_list probed;  /* those that lanes make where the loop may not, and that must be shown to exist */
};

/* In bytes, or null. */
const struct poly *size_of(const struct type *type, const struct symbol *sized_like);
const struct poly *length_of(const struct type *array, const struct symbol *sized_like);
/* Of the capture for one length. */
const char *length_name(const struct symbol *sized_like, int rank);
/* The size of the variable that a root is the address of; not positive if there is none, or it varies. */
int64_t variable_size(const struct capture *root);
bool is_bounded(const struct access *access);
bool is_in_callee(const struct access *access);
/* Whether its address varies, and follows from a term's position alone. */
bool is_placed_by_term(const struct access *access);
/* Whether code can take the address of what it reaches, and go on through that pointer. */
bool has_own_address(const struct access *access);
/* Whether a data clause's bounds say more than the offset does. */
bool takes_given_extent(const struct access *access);
/* Whether the site, rather than the run function, sets a capture. */
bool is_set_at_site(const struct capture *capture);

/* The bytes by which it moves from one column to the next; INT64_MAX if that is not a constant. */
int64_t step_along_row(const struct access *access);

#endif
