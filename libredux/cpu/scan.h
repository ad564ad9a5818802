/* Scans on the CPU, for the C API and for annotated loops. docs/scans.md gives the order. */
#ifndef RDX_CPU_SCAN_H
#define RDX_CPU_SCAN_H

#include "base/isa.h"
#include "model/tables.h"

/* One fold's kernels. They work on arrays of its states, in which a state of one word is just that word. */
struct rdx_scanner {
    unsigned size;
    void (*lift)(const void *terms, unsigned count, bool skip_nan, void *states);
    /* The prefixes of up to a tile of states. `heads` has a word for
     * each row, with a bit for each state that starts a segment; it may be NULL. */
    void (*tile)(const void *states, unsigned count, const uint32_t *heads, void *prefixes);
    /* For a float sum: whether any of these states is large; see RDX_LARGE_EXPONENTS. */
    bool (*has_large)(const void *states, unsigned count);
    /* Turns states into prefixes one by one, from `carry` on. */
    void (*in_order)(const void *carry, unsigned count, const uint32_t *heads, void *states);
    /* Each prefix becomes `carry` op itself. */
    void (*prepend)(const void *carry, unsigned count, void *prefixes);
    void (*unpack)(const void *from, struct rdx_state *to);
    void (*identity)(void *state);
};

struct rdx_scanners {
    const struct rdx_scanner *of_folds[RDX_FOLD_KINDS][RDX_TYPES];
    /* Where a loop's state differs from the fold's: it has 32 bits, or is a float and not its key. */
    const struct rdx_scanner *of_loops[RDX_FOLD_KINDS][RDX_TYPES];
};
RDX_ISA_DECLARE(struct rdx_scanners, rdx_scanners);

/* Scans that run side by side over the same positions. */
struct rdx_scan {
    uint64_t n;
    unsigned count;
    const struct rdx_scanner *scanners[RDX_MAX_SCANS];
    struct rdx_state carries[RDX_MAX_SCANS]; /* the starts, and then the totals; each as its scanner has it */
    const uint32_t *heads;                   /* a bit for each position, in whole tiles; may be NULL */
    bool watches;                            /* it is a single float sum, whose large terms go in order */
    /* Fills each scan's array with the states of a tile's terms. For a single scan, it may instead return
     * where they already are; otherwise NULL. */
    const void *(*terms)(const struct rdx_scan *scan, uint64_t first, unsigned count, void *const *states);
    /* Takes a tile's prefixes, which have the one before the tile at index -1. A span's tiles come in order,
     * on one thread, after all its terms. If it is NULL, only the totals are found. */
    void (*results)(const struct rdx_scan *scan, uint64_t first, unsigned count, void *const *prefixes);
    const void *context;
};

/* How many threads repay a scan of n terms, which one thread would fold in `fold_ns`. */
unsigned rdx_scan_threads(uint64_t n, double fold_ns, unsigned limit);
/* Runs on at most *threads threads, and sets that to how many it had. */
redux_status rdx_scan_on_cpu(struct rdx_scan *scan, unsigned *threads);

#endif
