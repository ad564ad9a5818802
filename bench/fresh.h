/* Timing in fresh processes, with caches of their own. The parent must not have used redux or CUDA. */
#ifndef BENCH_FRESH_H
#define BENCH_FRESH_H

#include "driver.h"

#include <ftw.h>
#include <sys/mman.h>
#include <sys/wait.h>

static char bench_caches[32];

static inline int bench_remove(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static inline void bench_remove_caches(void)
{
    if (*bench_caches)
        nftw(bench_caches, bench_remove, 8, FTW_DEPTH | FTW_PHYS);
}

/* Points redux's cache and the driver's at a new, empty folder. The program ends with bench_remove_caches. */
static inline void bench_cold_caches(void)
{
    char path[64];
    bench_remove_caches();
    snprintf(bench_caches, sizeof bench_caches, "/tmp/redux-bench-XXXXXX");
    bench_require(mkdtemp(bench_caches) != NULL, "cannot make a folder in /tmp");
    snprintf(path, sizeof path, "%s/tuning", bench_caches);
    setenv("REDUX_CACHE", path, 1);
    setenv("CUDA_CACHE_PATH", bench_caches, 1);
    unsetenv("CUDA_CACHE_DISABLE");
}

/* Runs a function in a child, which fills in `size` bytes of result. */
static inline void bench_in_child(void (*run)(const void *context, void *result), const void *context,
                                  void *result, size_t size)
{
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status;
    bench_require(shared != MAP_FAILED, "out of memory");
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        run(context, shared);
        exit(EXIT_SUCCESS);
    }
    bench_require(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a child process failed");
    memcpy(result, shared, size);
    munmap(shared, size);
}

static inline void bench_name_gpu(const void *title, void *name)
{
    if (bench_start_gpu(title))
        memcpy(name, bench_hardware, sizeof bench_hardware);
}

/* As bench_start_gpu, but leaves this process fresh. It also spares the first contender a cold driver. */
static inline bool bench_find_gpu(const char *title)
{
    bench_in_child(bench_name_gpu, title, bench_hardware, sizeof bench_hardware);
    return *bench_hardware;
}

#endif
