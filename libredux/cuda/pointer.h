/* Asks the driver what kind of memory an array is in. */
#ifndef RDX_CUDA_POINTER_H
#define RDX_CUDA_POINTER_H

#include "place.h"

/* Asks an active driver what kind of memory an array is in. Fails if it runs off the end of the GPU's, since
 * a kernel that faults takes the whole context with it. */
redux_status rdx_pointer_locate(struct rdx_array *array);

#endif
