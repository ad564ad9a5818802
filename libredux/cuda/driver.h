/* The CUDA driver, opened at run time. Having none is normal. The types and numbers here are its ABI. */
#ifndef RDX_CUDA_DRIVER_H
#define RDX_CUDA_DRIVER_H

#include "base/status.h"

#include <stdbool.h>

typedef int CUresult, CUdevice;
typedef uint64_t CUdeviceptr;
typedef void *CUcontext, *CUmodule, *CUfunction, *CUstream, *CUevent, *CUgraph, *CUuserObject, *CUlinkState;

typedef struct {
    int id;
    _Alignas(8) int value[16];
} CUlaunchAttribute;

typedef struct {
    unsigned grid[3], block[3], shared_bytes;
    CUstream stream;
    const CUlaunchAttribute *attributes;
    unsigned attribute_count;
} CUlaunchConfig;

enum { CUDA_SUCCESS = 0, CUDA_ERROR_OUT_OF_MEMORY = 2 };
enum { CU_HOST_ALLOC_MAPPED = 2 };

struct rdx_driver {
#define DRIVER_FN(member, symbol, parameters) CUresult(*member) parameters;
#define OPTIONAL_FN DRIVER_FN
#include "driver.def"
};

/* Filled in once rdx_cuda_active() has been true or rdx_cuda_start() has succeeded. */
extern struct rdx_driver rdx_cu;

/* Whether anything in the process has started CUDA, so that a pointer may be the GPU's. Never starts it. */
bool rdx_cuda_active(void);

/* Whether there is a driver to start. It loads the driver, which takes a few milliseconds. */
bool rdx_cuda_is_installed(void);
/* Loads and starts the driver, or says why there is no GPU to use. */
redux_status rdx_cuda_start(void);
/* Whether this is the child of a process that had started CUDA, which it therefore cannot use. */
bool rdx_cuda_lost_by_fork(void);

void rdx_cuda_set_error(CUresult result, const char *doing);

/* Turns a driver call's result into a status. `doing` completes "failed while ...". */
static inline redux_status rdx_cuda_check(CUresult result, const char *doing)
{
    if (result == CUDA_SUCCESS)
        return REDUX_OK;
    rdx_cuda_set_error(result, doing);
    return result == CUDA_ERROR_OUT_OF_MEMORY ? REDUX_ERROR_NO_MEMORY : REDUX_ERROR_DRIVER;
}

/* Allocating, loading and waiting are barred while any thread captures a stream, unless done between these
 * two. */
int rdx_capture_relax(void);
void rdx_capture_restore(int mode);

#endif
