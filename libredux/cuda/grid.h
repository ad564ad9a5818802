/* Launches of the single-pass kernel of ptx/grid.ptx, which reduces `units` leaves to one state. */
#ifndef RDX_CUDA_GRID_H
#define RDX_CUDA_GRID_H

#include "launch.h"
#include "lease.h"
#include "tuner.h"

enum { RDX_GRID_OWN_ARGUMENTS = 13 };

/* How many bytes of dynamic shared memory a block can have, beside its warps' states. */
static inline unsigned rdx_grid_shared_room(unsigned words)
{
    enum { PADDING = 64 };
    return RDX_MOST_SHARED - PADDING - 32 * 8 * words;
}

struct rdx_grid {
    struct rdx_module *module;
    const char *kernel; /* the entries' stem, which the unrolling follows; also the variant's name */
    /* Another entry with the same results, whose leaves are smaller; may be null. */
    const char *finer_kernel;
    uint64_t finer_units;
    bool prefers_finer;
    uint64_t rows;       /* if not 0, a leaf has 32 of them, or fewer in a thin warp */
    uint32_t *thinning;  /* the argument that says so; see thin.h */
    unsigned unrollings; /* the module's, powers of two ORed together; 0 for one unnumbered entry */
    unsigned default_unroll;
    bool serial; /* the entry is for one thread, and there is nothing to tune */
    uint64_t units;
    unsigned words;
    unsigned shared_per_warp; /* bytes of dynamic shared memory */
    /* The same for a table that the whole block clears and hands over, which makes large blocks better; and
     * the most that this kernel ever asks for, if that may be over 48 KiB. */
    unsigned shared_per_block, most_shared;
    unsigned class_offset;         /* for uses of one module that should be tuned apart */
    bool repeatable, is_untypical; /* as in struct rdx_tunable */
    bool early;                    /* the kernel suits rdx_launch_early */
    /* a = a op b, for states. If it is set, the host may combine the top of the tree, so the kernel's
     * `deliver` part must have nothing to store. */
    void (*combine)(const void *context, void *a, const void *b);
    const void *context;
    unsigned forced_block, forced_unroll, forced_run;
    void *arguments[RDX_GRID_OWN_ARGUMENTS]; /* the leaf's own kernel parameters */

    struct rdx_lease *lease; /* from rdx_grid_start until the finish or detach */
    unsigned posts;          /* how many states will come */
    bool launched;           /* the real work has been queued */
};

/* Queues the work. On success, the caller must then call one of the next two. */
redux_status rdx_grid_start(const struct rdx_queue *queue, struct rdx_grid *grid, struct rdx_record *record);
/* Waits for the state's words. */
redux_status rdx_grid_finish(const struct rdx_queue *queue, struct rdx_grid *grid, void *state);
/* Leaves the work to run. */
void rdx_grid_detach(const struct rdx_queue *queue, struct rdx_grid *grid);

#endif
