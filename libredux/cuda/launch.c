#include "config.h"

#include "base/numbers.h"
#include "launch.h"

redux_status rdx_launch_over(const struct rdx_queue *queue, struct rdx_module *module, const char *entry,
                             uint64_t items, void **arguments)
{
    enum { BLOCK = 256, BLOCKS_PER_MULTIPROCESSOR = 8 };
    const struct rdx_kernel *kernel;
    const uint64_t most = (uint64_t)queue->gpu->device.multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
    const uint64_t blocks = RDX_MAX(RDX_MIN(rdx_divide_up(items, BLOCK), most), 1);
    const redux_status status = rdx_module_kernel(queue, module, entry, 0, &kernel);
    return status != REDUX_OK ? status : rdx_launch(queue, kernel, blocks, BLOCK, 0, arguments);
}

redux_status rdx_allow_shared(const struct rdx_kernel *kernel, unsigned bytes)
{
    enum { MAX_DYNAMIC_SHARED = 8 };
    return rdx_cuda_check(rdx_cu.set_function_attribute(kernel->function, MAX_DYNAMIC_SHARED, (int)bytes),
                          "asking for shared memory");
}
