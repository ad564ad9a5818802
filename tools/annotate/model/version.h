/* A version is a second copy of a data region's block, or of a function, for use while a region is open. It
 * gives the library notice of all that its plain code touches. The check sets all of this. */
#ifndef ANNOTATE_VERSION_H
#define ANNOTATE_VERSION_H

#include "front/construct.h"
#include "model.h"

enum notice_kind {
    NOTICE_ACCESS,
    NOTICE_ASSIGNMENT,    /* to an object that has one of those */
    NOTICE_KNOWN_CALL,    /* to a library function whose reach its arguments show */
    NOTICE_CALL,          /* to a function of this file */
    NOTICE_FOREIGN_CALL,  /* to one that may have a version in another file */
    NOTICE_INDIRECT_CALL, /* through a pointer, whose target may have one */
    NOTICE_UNSEEN,        /* an expression around which the region is suspended */
    NOTICE_CONSTRUCT,     /* likewise, a statement under another runtime's directive */
    NOTICE_LOOP,          /* an annotated one */
    NOTICE_OWN_NAME       /* __func__ */
};

struct notice {
    enum notice_kind kind;
    const struct node *node;
    /* An access: the object, or pointer, whose members the rest of the node's tokens select. */
    const struct node *base;
    bool writes;
    bool is_beside_launch;   /* its expression also makes a call that may use the GPU, in any order */
    bool launches;           /* it may use the GPU itself */
    bool always_suspends;    /* also an independent region */
    const char *reach;       /* of a known call: a letter for each argument, as in front/library.h */
    struct version *callee;  /* of a call */
    node_list launching;     /* the arguments, or the assigned value, that may use the GPU */
    const struct loop *loop; /* and what its site reads: */
    node_list evaluated_ahead;
    enum reading reading;
    LIST(const struct symbol *) assigned; /* the variables that the site sets, and that a mapping may cover */
};

/* A directive or a foreign pragma that a version repeats. */
struct repeated {
    const struct pragma *pragma;
    const struct directive *directive; /* `data` or `update`; null for a foreign one */
    const struct construct *construct; /* of a foreign one */
    bool is_printed;                   /* and not just what stands in its place */
};

struct version {
    const struct symbol *function; /* null for a region's block */
    struct directive *region;
    const struct node *code;
    const struct token *entry; /* if the original passes calls on to the version: its opening brace */
    const struct symbol *static_variable; /* one that may not exist twice */
    int number;
    LIST(struct notice *) notices; /* in the order of the tree */
    LIST(struct repeated *) pragmas;
    node_list plain_loops; /* that run as in the original while the GPU holds nothing */
    string_list macros;    /* that would change the code where it is printed */
    const struct diagnostic *obstacle;
    bool launches;
    bool differs; /* from the original, which otherwise serves */
    bool is_used;
    bool is_exported;
    bool is_pointed_to;     /* its address is taken */
    bool is_program;        /* it is main, and a region */
    bool waits_for_offload; /* but only if some file of the program has a directive for a device */
    bool is_replaceable;    /* by the dynamic linker */
};

typedef LIST(struct directive *) directive_list;
typedef LIST(struct loop *) loop_list;
typedef LIST(struct version *) version_list;

#endif
