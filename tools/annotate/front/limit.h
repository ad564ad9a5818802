/* The largest input that the rewriter takes. Each limit lies far above real use, and keeps a pass that is
 * recursive or more than linear from running out of stack or time. docs/directives.md lists them. */
#ifndef ANNOTATE_LIMIT_H
#define ANNOTATE_LIMIT_H

enum {
    MAX_DIRECTIVE_TOKENS = 4096, /* as written, and in an argument once its macros are expanded */
    MAX_DIMENSIONS = 16,         /* of a section */
    MAX_STATE_WORDS = 128,       /* what the library takes */
    MAX_CAPTURES = 512,          /* values and addresses from outside a loop */
    MAX_LOOP_TOKENS = 32768,
    MAX_STATEMENT_DEPTH = 256, /* within a loop */
    MAX_TREE_DEPTH = 4096,     /* anywhere in the file */
    MAX_INSTANCES = 2000,      /* calls that are followed from one loop */
    MAX_CALL_NESTING = 64,
    MAX_ACCESS_PAIRS = 16384 /* a store, and an access that it may meet */
};

#endif
