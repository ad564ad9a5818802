/* Exact sums into bins on the GPU: the host's side of ptx/bins/. A column has one real sum for each bin.
 *
 * A term goes to the first of three places that has room for its bits: a line of its block's table in shared
 * memory (near.ptx), the bin's digits or words in global memory, or the bin's ledger (both in far.ptx). The
 * first terms to arrive decide where the first two lie among the exponents, which affects only speed. */
#ifndef RDX_BINS_GPU_H
#define RDX_BINS_GPU_H

#include "cuda/launch.h"
#include "model/recipe.h"
#include "number.h"

enum rdx_addend {
    RDX_ADD_SINGLES,
    RDX_ADD_DOUBLES,
    RDX_ADD_PAIRS, /* products of f64, each as two */
    RDX_ADD_ONES   /* a count, which is then one u64 for each bin */
};

/* Whether a term that is not -0 sets RDX_EXACT_PLUS_ZERO, which costs time. */
enum rdx_zeros { RDX_UNSIGNED_ZEROS, RDX_SIGNED_ZEROS, RDX_SURVEYED_ZEROS };

struct rdx_column_kind {
    enum rdx_addend addend;
    struct rdx_exponents span;
    enum rdx_zeros zeros;
};

/* A bin's mark has the flags of exact/sum.h, then one for the column's user, and then its ledger. */
enum { RDX_MARK_SPARE = 16 };

/* A kernel's parameter, which each block copies to shared memory. */
struct rdx_gpu_column {
    _Alignas(16) uint64_t cells;
    uint64_t far_pitch; /* bytes from one of a bin's words to the next */
    uint32_t bin_pitch, words;
    uint64_t marks, pool, header, full;
    uint64_t digits;    /* two for each bin, or 0 */
    int32_t digit_unit; /* the exponent of the lower */
    uint32_t digits_taken;
    uint32_t ledger_words, capacity;
    int32_t bottom;
    /* The block's table: offsets and pitches in bytes. There are no tags if that offset is 0. */
    uint32_t near, tags, lines, line_pitch, word_pitch, near_words;
    uint32_t positions; /* how many exponents fit a line */
    /* The guess is made from `top`, the greatest exponent that bounds a first term. `base` is the exponent
     * field of the least terms that fit a line, whose word 0 has the exponent base - base_of_units. `unit` is
     * the exponent of a bin's word 0. */
    int32_t base, base_of_units, base_lift, most_base, unit, unit_lift, most_unit, top;
    uint32_t claims;
};

enum { RDX_MAX_GPU_COLUMNS = 12 };

/* Columns that one kernel fills. The caller sets the members up to `unfailing`. */
struct rdx_gpu_columns {
    unsigned count;
    struct rdx_column_kind kind[RDX_MAX_GPU_COLUMNS];
    uint32_t bins[RDX_MAX_GPU_COLUMNS];
    unsigned shared_start, shared_room; /* the part of a block's dynamic shared memory that they may have */
    bool unfailing;                     /* every bin can have a ledger */
    /* From rdx_gpu_columns_plan. If `may_fill`, a kernel may run out of ledgers and lose terms. */
    bool may_fill;
    size_t bytes, zeroed_bytes;
    unsigned shared_bytes;
    struct rdx_gpu_column column[RDX_MAX_GPU_COLUMNS];
};

void rdx_gpu_columns_plan(struct rdx_gpu_columns *columns);
/* Once after planning, puts them in `bytes` of memory, whose first `zeroed_bytes` the caller must clear. A
 * kernel that runs out of ledgers sets the u32 at `full`. */
void rdx_gpu_columns_place(struct rdx_gpu_columns *columns, CUdeviceptr memory, CUdeviceptr full);

/* Sets what ptx/bins/ needs, for columns that lie in the kernel parameter `name`, from `offset` on. */
void rdx_gpu_columns_bind(struct rdx_variables *variables, const struct rdx_column_kind *kinds,
                          unsigned count, const char *name, size_t offset);

/* The size of a number of ptx/bins/number.ptx. */
static inline unsigned rdx_gpu_number_words(struct rdx_exponents span)
{
    return rdx_words_for(span) + 2;
}

/* Runs an entry of ptx/bins/section.ptx on one column and its elements, which are f32 if `single`. */
redux_status rdx_gpu_column_section(const struct rdx_queue *queue, const char *entry,
                                    struct rdx_gpu_columns *columns, unsigned which, CUdeviceptr elements,
                                    bool single);
/* For `redux ptx`. */
redux_status rdx_section_text(const struct rdx_recipe *recipe, unsigned unused, char **text);

#endif
