/* Takes a parsed file's directives through all the passes, and splices the results into its text. */
#ifndef ANNOTATE_REWRITE_H
#define ANNOTATE_REWRITE_H

#include "front/ast.h"

struct options {
    const char *input, *output, *build_directory;
    bool openmp, openacc, explain, suggest, emit_ptx, whole_program;
    /* For redux-cc. Until it is linking, a loop that calls other files' functions waits. */
    const char *summary;
    string_list imports;
    bool linking;
    struct flags flags;
};

/* Whether preprocessing has left a directive of redux's own. */
bool has_directives(const struct source *source);
/* Whether regions are to see into every function. Any file may be called from one that offloads. */
static inline bool sees_all(const struct options *options)
{
    return options->whole_program || options->openmp || options->openacc;
}
/* The first words of the pragmas to take. */
static inline const char *wanted_dialects(const struct options *options)
{
    return format("redux%s%s", options->openmp ? " omp" : "", options->openacc ? " acc" : "");
}
/* Returns false, having reported why, if a directive is refused. */
bool rewrite(struct program *own, const struct options *options, struct text *out);

#endif
