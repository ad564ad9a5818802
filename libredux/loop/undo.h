/* A loop whose terms may stop short keeps what it is about to store over, so that it can start again. */
#ifndef RDX_UNDO_H
#define RDX_UNDO_H

#include "cuda/lease.h"
#include "loop.h"

struct rdx_undo {
    unsigned char *kept;
};

/* On the CPU. Returns false if the loop could not be undone. */
bool rdx_undo_keep(const struct rdx_run *run, struct rdx_undo *undo);
void rdx_undo_end(const struct rdx_run *run, const struct rdx_undo *undo, bool restores);

struct rdx_gpu_undo {
    struct rdx_lease *lease;
    CUdeviceptr misses; /* cleared; 0 unless the attempt asks for them */
    CUdeviceptr kept;   /* 0 if the loop can start again as it is */
};

redux_status rdx_gpu_undo_keep(const struct rdx_queue *queue, const struct rdx_run *run,
                               struct rdx_gpu_undo *undo);
/* If the attempt has stopped, restores the arrays and fetches its misses. */
redux_status rdx_gpu_undo_end(const struct rdx_queue *queue, const struct rdx_run *run,
                              const struct rdx_gpu_undo *undo);

#endif
