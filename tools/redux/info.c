/* redux info: shows the CPU, the GPUs and the tuning cache. */
#include "config.h"

#include "base/isa.h"
#include "base/pool.h"
#include "commands.h"
#include "cuda/queue.h"

#include <stdio.h>

static void show_gpus(void)
{
    int count = 0;
    if (rdx_cuda_start() != REDUX_OK ||
        rdx_cuda_check(rdx_cu.device_count(&count), "counting GPUs") != REDUX_OK)
        printf("gpu: none (%s)\n", redux_last_error());
    for (int ordinal = 0; ordinal < count; ordinal++) {
        struct rdx_device d;
        if (rdx_device_describe(ordinal, &d) != REDUX_OK)
            printf("gpu %d is not usable: %s\n", ordinal, redux_last_error());
        else
            printf("gpu %d: %s, compute capability %d.%d, %d multiprocessors, %zu MiB, CUDA driver %d.%d\n",
                   ordinal, d.name, d.major, d.minor, d.multiprocessors, d.memory >> 20, d.driver / 1000,
                   d.driver % 1000 / 10);
    }
}

int command_info(int argc, char **argv)
{
    if (argc > 1)
        return complain(EXIT_USAGE, "info takes no arguments, but got '%s'", argv[1]);
    printf("redux %s\ncpu: %u threads, %s\n", redux_version(), rdx_pool_size(), rdx_isa_names[rdx_cpu_isa()]);
    show_gpus();
    return list_cache();
}
