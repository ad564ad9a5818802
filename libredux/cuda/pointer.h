/* Asks the driver what kind of memory an array is in. */
#ifndef RDX_CUDA_POINTER_H
#define RDX_CUDA_POINTER_H

#include "model/array.h"

/* Needs an active driver. Fails if the array runs off the end of a GPU allocation, since a kernel that faults
 * takes the whole context with it. */
redux_status rdx_pointer_locate(struct rdx_array *array);

#endif
