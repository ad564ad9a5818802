/* The emit pass prints what the check has decided. Each directive is replaced by a site, which decides at run
 * time whether the loop below it runs as written; the loop itself stays as it is. The loop's outlined code
 * goes at the end of the file, where everything that it and its callees use has been declared. */
#ifndef ANNOTATE_EMIT_H
#define ANNOTATE_EMIT_H

#include "model/version.h"

enum {
    BLOCK_LANE4,
    BLOCK_LANE8,
    BLOCK_LANE16,
    BLOCK_LANE32,
    BLOCK_ROW,
    BLOCK_SERIAL,
    BLOCK_GROUP,
    BLOCK_MERGE,
    BLOCK_SHARES_WHOLE,
    BLOCK_SHARES_PARTIAL,
    BLOCK_RESULTS_WHOLE,
    BLOCK_RESULTS_PARTIAL,
    BLOCKS
};

extern const char *const block_names[BLOCKS];

/* PTX, as in struct redux_gpu_code. */
struct gpu_code {
    const char *shared;
    const char *blocks[BLOCKS]; /* null if absent */
    bool calls_libm;
};

/* The rewritten file, in the making. */
struct output {
    const struct program *program;
    LIST(struct splice *) splices;
    struct text top, versions, guards, end;
    struct text ptx;                         /* half packed */
    string_list exports;                     /* that have been declared */
    bool wants_typed_aliasing, copies_types; /* as some loop does */
    bool has_own_libm;                       /* likewise */
    string_list own_functions;               /* of that libm, which the loops call */
    int names, touches;                      /* how many the versions have had */
};

/* Whether the text is something that this tool wrote. */
bool is_rewritten(const struct text *text);
void emit_loop(struct output *output, const struct loop *loop);
void emit_update(struct output *output, const struct directive *d);
/* The regions, and the functions that they may call. */
void emit_versions(struct output *output, const version_list *versions);
/* All but the sites of their loops, and their regions. The flags say whose routines redux is to stand in for.
 */
void emit_constructs(struct output *output, const construct_list *constructs, bool openmp, bool openacc);
/* For a directive that is not taken. */
void emit_as_written(struct output *output, const struct directive *d);
/* For one that the link has to take, since the loop as written would give other results. */
void emit_link_error(struct output *output, const struct directive *d);
void emit_nothing(struct output *output, const struct range *range);
struct text finish_output(struct output *output);

/* redux/libm.h, with the headers that it includes. */
const char *libm_text(void);

/* For the gpu pass: a loop's types, state and term, and what its template needs. */
const char *emit_for_gpu(const struct loop *loop);
/* The length of the array redux_tests among the captures. */
int test_words(const struct loop *loop);
/* For a GPU: the condition under which a run may do without its tests. */
const char *has_passed(const struct loop *loop);
void emit_running_macros(struct text *out, const struct loop *loop);
void emit_template_macros(struct text *out, const struct loop *loop);

#endif
