/* redux info */
#include "config.h"

#include "cache.h"
#include "commands.h"
#include "cpu/isa.h"
#include "cpu/pool.h"
#include "cuda/queue.h"

#include <stdio.h>
#include <stdlib.h>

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

static void show_cache(void)
{
    struct rdx_cache cache = {0};
    const char *path = rdx_env()->cache;
    if (!path) {
        puts("cache: none (set REDUX_CACHE, XDG_CACHE_HOME or HOME)");
        return;
    }
    rdx_cache_read(&cache, path);
    printf("cache: %s, %zu entries%s\n", path, cache.count,
           cache.foreign ? " (a later version's, or unreadable; it will not be written)" : "");
    for (const struct rdx_cache_entry *e = cache.entries; e < cache.entries + cache.count; e++)
        printf("  %-24s class=%-3u block=%-4u unroll=%-2u run=%-2u %9.1f us  %s%s\n", e->kernel,
               e->size_class, e->best.value[RDX_BLOCK], e->best.value[RDX_UNROLL], e->best.value[RDX_RUN],
               (double)e->best_ns / 1e3, e->gpu, e->step == RDX_SEARCH_DONE ? "" : " (still searching)");
    rdx_cache_free(&cache);
}

int command_info(int argc, char **argv)
{
    if (argc > 1)
        return complain(EXIT_USAGE, "info takes no arguments, but got '%s'", argv[1]);
    printf("redux %s\ncpu: %u threads, %s\n", redux_version(), rdx_pool_size(), rdx_isa_names[rdx_cpu_isa()]);
    show_gpus();
    show_cache();
    return EXIT_SUCCESS;
}
