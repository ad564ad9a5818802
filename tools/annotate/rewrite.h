/* Takes a parsed file's directives through all the passes, and splices the results into its text. */
#ifndef ANNOTATE_REWRITE_H
#define ANNOTATE_REWRITE_H

#include "front/ast.h"

struct options {
    const char *input, *output, *build_directory;
    bool openmp, openacc, explain, emit_ptx, whole_program;
    /* For redux-cc. Until it is linking, a loop that calls other files' functions waits. */
    const char *summary;
    string_list imports;
    bool linking;
    struct flags flags;
};

/* Whether preprocessing has left a pragma that might be taken. */
bool has_directives(const struct source *source, const struct options *options);
/* Returns false, having reported why, if a directive is refused. */
bool rewrite(const struct program *own, const struct options *options, struct text *out);

#endif
