/* REDUX_PROFILE=1: totals for each loop, and for each array that is copied, which are printed at exit. */
#ifndef RDX_PROFILE_H
#define RDX_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One run of a loop. */
struct rdx_profile_run {
    const char *where;
    enum { RDX_PROFILE_ON_CPU, RDX_PROFILE_ON_GPU, RDX_PROFILE_IN_PLACE } place; /* the last is not timed */
    uint64_t terms;                    /* the reason that is kept is that of the run with the most */
    uint64_t bytes;                    /* of its arrays */
    const char *why_not_gpu, *subject; /* a constant, and what its %s stands for */
};

struct rdx_profile_mark {
    uint64_t ns, copied;
};

/* Copies that this thread makes between these two count towards the loop. */
struct rdx_profile_mark rdx_profile_begin(void);
void rdx_profile_end(struct rdx_profile_mark began, const struct rdx_profile_run *run);
void rdx_profile_copy(const char *name, size_t bytes, bool to_gpu);

#endif
