/* The expander, which turns the files of ptx/ into a module's text. It substitutes, repeats and includes; C
 * makes the decisions, by setting variables. A line that starts with `#` is one of:
 *
 *   #part NAME                      starts a part of the file; text before the first one is commentary
 *   #include FILE:PART [k=v ...]    expands that part, with those variables set inside it
 *   #repeat k COUNT ... #end        for k from 0 to COUNT - 1
 *   #for k ITEM ... ... #end        for each item
 *   #if FLAG ... [#else ...] #end   FLAG is 0 for no
 *   #with SCOPE ... #end            variables that were set in that scope hide the others
 *
 * ${name} is replaced by a variable's value, except in comments, and an unknown name is an error. A value
 * that has a whole line to itself is expanded in turn. While k is 3, ${k.size} means the variable
 * `k[3].size`.
 *
 * The comment on a #part line states what the part, with all that it includes, shares with its includer:
 *
 *   takes      registers that it may read, and variables that an includer sets
 *   changes    registers that it may read and then write
 *   leaves     registers that it may write, as results or as scratch, without reading them first
 *   declares   registers and labels that are still in scope after it
 *   jumps to   labels outside it
 *
 * There * stands for numbers, and ${s} also for the registers named after s. The list covers every recipe.
 * It leaves out kernel parameters, and the needs of a part that the includer names, which has its own. */
#ifndef RDX_CUDA_EXPAND_H
#define RDX_CUDA_EXPAND_H

#include "base/status.h"

#include <stdbool.h>

/* Starts as zero. Running out of memory is remembered, and reported by rdx_expand. */
struct rdx_variables {
    char **entries; /* "name=value", or "scope:name=value" */
    size_t count;
    const char *scope; /* of those that are set from now on; NULL for none */
    bool failed;
};

/* Sets a variable from a format that prints as "name=value". A later setting wins. */
void rdx_set(struct rdx_variables *variables, const char *format, ...) RDX_PRINTF(2);
void rdx_variables_free(struct rdx_variables *variables);

/* Expands "FILE:PART". The caller frees *text. */
redux_status rdx_expand(const char *part, const struct rdx_variables *variables, char **text);

/* The files of ptx/, without their suffix; the list ends with a NULL name. */
struct rdx_ptx_file {
    const char *name, *text;
};
extern const struct rdx_ptx_file rdx_ptx_files[];

#endif
