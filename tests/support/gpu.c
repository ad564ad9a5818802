/* The helpers of gpu.h. The driver is opened at run time, so the tests build without CUDA. */
#include "gpu.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *driver;

void (*gpu_function(const char *name))(void)
{
    void (*function)(void);
    void *address = dlsym(driver, name);
    gpu_check(address ? 0 : -1, name);
    memcpy(&function, &address, sizeof address);
    return function;
}

void gpu_check(int result, const char *name)
{
    if (result == 0)
        return;
    printf("Bail out! %s gave %d\n", name, result);
    exit(EXIT_FAILURE);
}

bool gpu_start(void)
{
    void *context;
    if (!driver) {
        driver = dlopen("libcuda.so.1", RTLD_NOW);
        if (!driver || ((int (*)(unsigned))gpu_function("cuInit"))(0) != 0) {
            driver = NULL;
            return false;
        }
    }
    GPU_CALL("cuDevicePrimaryCtxRetain", (void **, int), &context, 0);
    GPU_CALL("cuCtxSetCurrent", (void *), context);
    return true;
}

bool gpu_is_simulated(void)
{
    return driver && dlsym(driver, "standin");
}

void *gpu_alloc(size_t bytes)
{
    void *device;
    GPU_CALL("cuMemAlloc_v2", (void **, size_t), &device, bytes ? bytes : 1);
    return device;
}

void *gpu_copy(const void *host, size_t bytes)
{
    void *device = gpu_alloc(bytes);
    gpu_write(device, host, bytes);
    return device;
}

void gpu_free(void *device)
{
    if (device)
        GPU_CALL("cuMemFree_v2", (void *), device);
}

static void wait_for_all(void)
{
    gpu_check(((int (*)(void))gpu_function("cuCtxSynchronize"))(), "cuCtxSynchronize");
}

void gpu_write(void *device, const void *host, size_t bytes)
{
    wait_for_all();
    if (bytes)
        GPU_CALL("cuMemcpyHtoD_v2", (void *, const void *, size_t), device, host, bytes);
    wait_for_all();
}

void gpu_read(void *host, const void *device, size_t bytes)
{
    wait_for_all();
    if (bytes)
        GPU_CALL("cuMemcpyDtoH_v2", (void *, const void *, size_t), host, device, bytes);
}

int gpu_launch(void *kernel, unsigned blocks, unsigned threads, unsigned shared_bytes, void *stream, void *x)
{
    typedef int launch(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
                       void **, void **);
    return ((launch *)gpu_function("cuLaunchKernel"))(kernel, blocks, 1, 1, threads, 1, 1, shared_bytes,
                                                      stream, (void *[]){&x}, NULL);
}

void *gpu_stream(void)
{
    enum { NON_BLOCKING = 1 };
    void *stream;
    GPU_CALL("cuStreamCreate", (void **, unsigned), &stream, NON_BLOCKING);
    return stream;
}
