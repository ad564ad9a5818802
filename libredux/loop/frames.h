/* A loop's blocks of PTX, joined to the hand-written frames of ptx/loop.ptx and ptx/loop-map.ptx. */
#ifndef RDX_FRAMES_H
#define RDX_FRAMES_H

#include "cuda/module.h"
#include "loop.h"

enum { RDX_LEAST_UNROLL = 4, RDX_UNROLLINGS = 4 };

/* An accumulator's fold, and the type of its first word, in the library's terms. */
enum rdx_fold_kind rdx_loop_fold_kind(const struct redux_accumulator *a);
redux_type rdx_loop_word_type(const struct redux_accumulator *a);

redux_status rdx_loop_module(const struct rdx_queue *queue, const struct redux_loop *loop,
                             enum rdx_loop_walk walk, unsigned near, struct rdx_module **module);

/* Whether a group of lanes may take each row; and whether that is likely to be quicker, until it has been
 * timed. */
bool rdx_can_use_groups(const struct rdx_run *run);
bool rdx_prefers_groups(const struct rdx_run *run);
/* Rows that groups may take are tuned apart from others, and by their length. A multiple of 64. */
unsigned rdx_row_class(const struct rdx_run *run);

/* map.c: queues a loop that only stores. If it may stop, it waits, and leaves the reason in the state. */
redux_status rdx_map_on_gpu(const struct rdx_queue *queue, struct rdx_run *run, void *captures, bool may_stop,
                            union redux_word *state);

#endif
