/* Unsorted keys on the CPU. */
#ifndef RDX_KEYS_CPU_H
#define RDX_KEYS_CPU_H

#include "base/log.h"
#include "bins.h"
#include "cpu/source.h"
#include "index_kernels.h"

redux_status rdx_keys_cpu(const struct rdx_keyed *keyed, struct rdx_record *record);

/* A table of more bytes than this is taken to lie outside the caches. */
enum { RDX_CACHED_TABLE = 32 << 20 };

/* One call's work, which its threads share. */
struct rdx_key_job {
    const struct rdx_keyed *keyed;
    struct rdx_source source;
    rdx_index_fn *index;
    uint32_t spread[RDX_KEY_BATCH]; /* sends neighbouring elements to different copies of a table */
    unsigned slices, copies, finishers;
    struct rdx_bins bins;
    atomic_bool bad_key;
};

/* Each reads at most a batch from element `first` on. A key out of range sets job->bad_key and gives false.
 * A histogram's terms are NULL. */
bool rdx_key_job_index(struct rdx_key_job *job, uint64_t first, unsigned count, uint32_t *index,
                       bool *uniform);
const void *rdx_key_job_terms(const struct rdx_key_job *job, uint64_t first, unsigned count,
                              struct rdx_term_buffers *buffers);

/* Scatters every element into the one table, in order within each bin. Sets *threads to the number used. */
redux_status rdx_key_job_deal(struct rdx_key_job *job, unsigned *threads);

#endif
