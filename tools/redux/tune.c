/* redux tune: fills the cache ahead of time, lists it, or clears it. */
#include "config.h"

#include "base/cache.h"
#include "base/env.h"
#include "commands.h"
#include "cuda/queue.h"
#include "names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_LOG_N = 10, MOST_LOG_BYTES = 31, BAR_WIDTH = 30 };

static const char *const usual_kernels[] = {"sum.f32",     "sum.f64",    "sum.i32",  "sum.i64", "sum.dot.f32",
                                            "sum.dot.f64", "min.f32",    "min.f64",  "max.f32", "max.f64",
                                            "argmax.f32",  "argmax.f64", "norm.f32", "norm.f64"};

struct job {
    CUdeviceptr data;
    size_t bytes;
    unsigned done, kernels;
};

int list_cache(void)
{
    struct rdx_cache cache = {0};
    const char *path = rdx_env()->cache;
    if (!path) {
        puts("cache: none (set REDUX_CACHE, XDG_CACHE_HOME or HOME)");
        return EXIT_SUCCESS;
    }
    rdx_cache_read(&cache, path);
    printf("cache: %s, %zu entries%s\n", path, cache.count,
           cache.foreign ? " (a later version's, or unreadable; it will not be written)" : "");
    for (const struct rdx_cache_entry *e = cache.entries; e < cache.entries + cache.count; e++)
        printf("  %-24s class=%-3u block=%-4u unroll=%-2u run=%-2u %9.1f us  %s%s\n", e->kernel,
               e->size_class, e->best.value[RDX_BLOCK], e->best.value[RDX_UNROLL], e->best.value[RDX_RUN],
               (double)e->best_ns / 1e3, e->gpu, e->step == RDX_SEARCH_DONE ? "" : " (still searching)");
    rdx_cache_free(&cache);
    return EXIT_SUCCESS;
}

static int clear_cache(void)
{
    struct rdx_cache cache = {0};
    const char *path = rdx_env()->cache;
    if (!path)
        return EXIT_SUCCESS;
    rdx_cache_read(&cache, path);
    const bool foreign = cache.foreign;
    rdx_cache_free(&cache);
    if (foreign)
        return complain(EXIT_FAILURE, "%s is not a cache of this version, so it is left alone", path);
    if (unlink(path) != 0 && errno != ENOENT)
        return complain(EXIT_FAILURE, "cannot remove %s: %s", path, strerror(errno));
    return EXIT_SUCCESS;
}

static void show_progress(const struct job *job, double part, const char *name)
{
    const int filled = (int)(BAR_WIDTH * (job->done + part) / job->kernels);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r[%-*.*s] %s\033[K", BAR_WIDTH, filled, "##############################", name);
}

static redux_status tune_kernel(const struct job *job, const char *name)
{
    struct rdx_recipe recipe;
    char result[RDX_MAX_RESULT_SIZE];
    redux_options options = REDUX_OPTIONS_INIT;
    redux_status status = parse_recipe(name, &recipe);
    if (status != REDUX_OK)
        return status;
    const size_t bytes = job->bytes / rdx_maps[recipe.map].arrays;
    const unsigned most = rdx_log2_up(bytes / rdx_types[recipe.element].size);
    options.map = recipe.map;
    options.flags = recipe.flags;
    options.y = rdx_pointer(job->data + job->bytes - bytes);
    for (unsigned log_n = LEAST_LOG_N; log_n <= most && status == REDUX_OK; log_n++) {
        show_progress(job, (double)(log_n - LEAST_LOG_N) / (most + 1 - LEAST_LOG_N), name);
        status = redux_reduce(recipe.op, recipe.element, rdx_pointer(job->data), (size_t)1 << log_n, result,
                              &options);
    }
    return status;
}

/* Takes up to half of the free memory, which leaves room for scratch, and fills it with ordinary numbers of
 * any type. */
static redux_status tune_kernels(const char *const *names, unsigned count)
{
    struct job job = {.bytes = (size_t)1 << MOST_LOG_BYTES, .kernels = count};
    CUresult result;
    while ((result = rdx_cu.mem_alloc(&job.data, 2 * job.bytes)) == CUDA_ERROR_OUT_OF_MEMORY &&
           job.bytes > 1 << 20)
        job.bytes /= 2;
    result = result ? result : rdx_cu.mem_free(job.data);
    job.data = 0;
    result = result ? result : rdx_cu.mem_alloc(&job.data, job.bytes);
    result = result ? result : rdx_cu.fill_32(job.data, 0x3f813f81, job.bytes / 4, NULL);
    redux_status status = rdx_cuda_check(result, "making data to tune on");
    for (; job.done < count && status == REDUX_OK; job.done++)
        status = tune_kernel(&job, names[job.done]);
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    if (job.data)
        rdx_cu.mem_free(job.data);
    return status;
}

int command_tune(int argc, char **argv)
{
    struct rdx_recipe recipe;
    struct rdx_queue queue;
    if (argc == 2 && strcmp(argv[1], "--list") == 0)
        return list_cache();
    if (argc == 2 && strcmp(argv[1], "--clear") == 0)
        return clear_cache();
    for (int i = 1; i < argc; i++)
        if (parse_recipe(argv[i], &recipe) != REDUX_OK)
            return complain(EXIT_USAGE, "%s", redux_last_error());
    if (rdx_env()->tune == RDX_TUNE_OFF || !rdx_env()->cache)
        return complain(EXIT_FAILURE,
                        "tuning is off, or there is no place for a cache; see REDUX_TUNE and REDUX_CACHE");
    if (rdx_cuda_start() != REDUX_OK || rdx_queue_open(&queue, NULL, false, NULL, 0) != REDUX_OK)
        return complain(EXIT_FAILURE, "%s", redux_last_error());
    const redux_status status = argc > 1 ? tune_kernels((const char *const *)argv + 1, (unsigned)argc - 1)
                                         : tune_kernels(usual_kernels, RDX_COUNT(usual_kernels));
    rdx_queue_close(&queue);
    if (status != REDUX_OK)
        return complain(EXIT_FAILURE, "%s", redux_last_error());
    if (access(rdx_env()->cache, W_OK) != 0)
        return complain(EXIT_FAILURE, "cannot write %s: %s", rdx_env()->cache, strerror(errno));
    printf("The choices are in %s; redux tune --list shows them.\n", rdx_env()->cache);
    return EXIT_SUCCESS;
}
