/* The gpu pass has clang compile a loop's state and term for the GPU. A loop that fails is kept on the CPU.
 */
#ifndef ANNOTATE_GPU_H
#define ANNOTATE_GPU_H

#include "emit/emit.h"

void compile_for_gpu(struct loop *const *loops, int count);
/* For --emit-ptx: each block as a kernel of its own. */
void print_ptx(struct text *out, const struct loop *loop);

#endif
