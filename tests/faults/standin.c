/* The driver calls that the library makes, each of which fails when its turn comes. See standin.h. */
#include "standin.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum {
    OUT_OF_MEMORY = 2,
    NOT_INITIALIZED = 3,
    NO_DEVICE = 100,
    INVALID_PTX = 218,
    LAUNCH_FAILED = 719,
    UNKNOWN = 999
};
enum { MAX_ALLOCATIONS = 64 };

struct standin standin = {.devices = 1, .driver_version = 13000};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* held in each call */
static _Thread_local int pushed_here;
static _Atomic bool started;
static bool broken;
static double clock_us;
static struct {
    char *start;
    size_t size;
} device_memory[MAX_ALLOCATIONS];

bool standin_fails(const char *call)
{
    if (standin.watch)
        standin.watch(call);
    if (--standin.countdown != 0)
        return false;
    standin.failed = call;
    return true;
}

static int fault(const char *call, int error)
{
    if (broken)
        return LAUNCH_FAILED;
    if (!standin_fails(call))
        return 0;
    broken = standin.sticky;
    return error;
}

/* A call that fails with `error` when its turn comes, and otherwise has the given effect. */
#define CALL(name, parameters, error, ...)                                                                   \
    int name parameters                                                                                      \
    {                                                                                                        \
        pthread_mutex_lock(&lock);                                                                           \
        const int result = fault(#name, error);                                                              \
        if (result == 0) {                                                                                   \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
        pthread_mutex_unlock(&lock);                                                                         \
        return result;                                                                                       \
    }
/* One that a real driver does not fail, or whose failure nobody could make good. */
#define SAFE_CALL(name, parameters, ...)                                                                     \
    int name parameters                                                                                      \
    {                                                                                                        \
        pthread_mutex_lock(&lock);                                                                           \
        __VA_ARGS__;                                                                                         \
        pthread_mutex_unlock(&lock);                                                                         \
        return 0;                                                                                            \
    }

static int find_allocation(const char *address)
{
    int i = 0;
    while (i < MAX_ALLOCATIONS &&
           (uintptr_t)address - (uintptr_t)device_memory[i].start >= device_memory[i].size)
        i++;
    return i;
}

static void *allocate(size_t size)
{
    int i = 0;
    while (device_memory[i].size != 0)
        if (++i == MAX_ALLOCATIONS)
            abort();
    standin.allocations++;
    standin.bytes_allocated += size;
    device_memory[i].size = size;
    return device_memory[i].start = malloc(size);
}

static void describe_pointer(unsigned count, const int *wanted, void **answers, const char *address)
{
    enum { MEMORY_TYPE = 2, RANGE_START = 11, RANGE_SIZE = 12, TYPE_DEVICE = 2 };
    const int found = find_allocation(address);
    for (unsigned i = 0; i < count && found < MAX_ALLOCATIONS; i++) {
        if (wanted[i] == MEMORY_TYPE)
            *(unsigned *)answers[i] = TYPE_DEVICE;
        if (wanted[i] == RANGE_START)
            *(char **)answers[i] = device_memory[found].start;
        if (wanted[i] == RANGE_SIZE)
            *(size_t *)answers[i] = device_memory[found].size;
    }
}

static void fill(uint32_t *to, uint32_t value, size_t count)
{
    while (count-- > 0)
        *to++ = value;
}

static const char *keep_name(const char *name)
{
    static char names[64][32];
    static unsigned next;
    return strncpy(names[next++ % 64], name, sizeof *names - 1);
}

void standin_post(const struct standin_launch *launch, uint64_t word)
{
    enum { TICKETS = 2, MAILBOX = 3, SEQUENCE = 5 };
    uint64_t *mail = *(uint64_t **)launch->arguments[MAILBOX];
    const uint64_t sequence = *(uint32_t *)launch->arguments[SEQUENCE];
    const size_t posts = *(uint64_t *)launch->arguments[TICKETS] ? 1 : launch->grid;
    for (size_t block = 0; block < posts; block++, word = 0) {
        mail[2 * block] = sequence << 32 | (uint32_t)word;
        mail[2 * block + 1] = sequence << 32 | word >> 32;
    }
}

int cuCtxGetCurrent(void **context)
{
    *context = pushed_here ? &standin : NULL;
    return started ? 0 : NOT_INITIALIZED;
}

/* If STANDIN_KERNEL_FILE is set, the program ends with its first kernel saved there. */
static void save_and_exit(const char *text)
{
    const char *path = getenv("STANDIN_KERNEL_FILE");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (path)
        _Exit(!file || fputs(text, file) < 0 || fclose(file) != 0);
}

/* The text is refused however it is offered. */
int cuModuleLoadDataEx(void **module, const char *text, unsigned count, const int *options, void **values)
{
    strcpy(values[0], "the assembler's log"); /* NOLINT: the caller's buffer is far larger */
    return INVALID_PTX;
}

// clang-format off
CALL(cuInit, (unsigned flags), NO_DEVICE, started = true)
CALL(cuDriverGetVersion, (int *version), UNKNOWN, *version = standin.driver_version)
CALL(cuDeviceGetCount, (int *count), UNKNOWN, *count = standin.devices)
CALL(cuDeviceGet, (int *device, int ordinal), UNKNOWN, *device = ordinal)
CALL(cuDeviceGetName, (char *name, int size, int device), UNKNOWN, strncpy(name, "Stand-in", (size_t)size))
CALL(cuDeviceGetAttribute, (int *value, int attribute, int device), UNKNOWN, *value = 9)
CALL(cuDeviceTotalMem_v2, (size_t *bytes, int device), UNKNOWN, *bytes = 1 << 30)
CALL(cuDevicePrimaryCtxRetain, (void **context, int device), OUT_OF_MEMORY, *context = &standin)
CALL(cuCtxPushCurrent_v2, (void *context), UNKNOWN, pushed_here++, standin.pushed_contexts++)
CALL(cuCtxGetDevice, (int *device), UNKNOWN, *device = 0)
CALL(cuCtxGetId, (void *context, unsigned long long *id), UNKNOWN, *id = 1)
CALL(cuModuleLoadData, (void **module, const char *text), INVALID_PTX, save_and_exit(text), *module = &standin)
CALL(cuModuleGetFunction, (const char **function, void *module, const char *name), UNKNOWN, *function = keep_name(name))
CALL(cuFuncGetAttribute, (int *value, int attribute, void *function), UNKNOWN, *value = 1024)
CALL(cuLaunchKernel, (const char *function, unsigned grid, unsigned grid_y, unsigned grid_z, unsigned block, unsigned block_y,
                      unsigned block_z, unsigned shared, void *stream, void **arguments, void **extra), LAUNCH_FAILED,
     standin.launches++, clock_us += standin.kernel(&(struct standin_launch){function, grid, block, arguments}))
CALL(cuLaunchKernelEx, (const unsigned *shape, const char *function, void **arguments, void **extra), LAUNCH_FAILED,
     standin.launches++, clock_us += standin.kernel(&(struct standin_launch){function, shape[0], shape[3], arguments}))
CALL(cuMemAlloc_v2, (void **memory, size_t size), OUT_OF_MEMORY, *memory = allocate(size))
CALL(cuMemHostAlloc, (void **memory, size_t size, unsigned flags), OUT_OF_MEMORY, *memory = malloc(size), standin.allocations++)
CALL(cuMemHostGetDevicePointer_v2, (void **mapped, void *memory, unsigned flags), UNKNOWN, *mapped = memory)
CALL(cuMemcpyHtoDAsync_v2, (void *to, const void *from, size_t size, void *stream), UNKNOWN, memcpy(to, from, size))
CALL(cuMemcpyDtoHAsync_v2, (void *to, const void *from, size_t size, void *stream), UNKNOWN, memcpy(to, from, size))
CALL(cuMemsetD32Async, (uint32_t *to, uint32_t value, size_t count, void *stream), UNKNOWN, fill(to, value, count))
CALL(cuPointerGetAttributes, (unsigned count, const int *wanted, void **answers, const char *address), UNKNOWN,
     describe_pointer(count, wanted, answers, address))
CALL(cuStreamGetCtx, (void *stream, void **context), UNKNOWN, *context = &standin)
CALL(cuStreamGetId, (void *stream, unsigned long long *id), UNKNOWN, *id = 1)
CALL(cuStreamSynchronize, (void *stream), LAUNCH_FAILED, (void)0)
CALL(cuStreamIsCapturing, (void *stream, int *capturing), UNKNOWN, *capturing = 0)
CALL(cuEventCreate, (double **event, unsigned flags), OUT_OF_MEMORY, *event = malloc(sizeof **event), standin.events++)
CALL(cuEventRecord, (double *event, void *stream), UNKNOWN, *event = clock_us)
CALL(cuEventSynchronize, (double *event), LAUNCH_FAILED, (void)0)
CALL(cuEventElapsedTime, (float *ms, const double *began, const double *ended), UNKNOWN, *ms = (float)((*ended - *began) / 1e3))
SAFE_CALL(cuEventDestroy_v2, (double *event), free(event), standin.events--)
SAFE_CALL(cuMemFree_v2, (char *memory), device_memory[find_allocation(memory)].size = 0, free(memory), standin.allocations--)
SAFE_CALL(cuMemFreeHost, (void *memory), free(memory), standin.allocations--)
SAFE_CALL(cuCtxPopCurrent_v2, (void **context), pushed_here--, standin.pushed_contexts--)
SAFE_CALL(cuThreadExchangeStreamCaptureMode, (const int *mode), (void)0)
SAFE_CALL(cuGetErrorName, (int error, const char **name), *name = "CUDA_ERROR_STAND_IN")
SAFE_CALL(cuGetErrorString, (int error, const char **text), *text = "as scripted")
// clang-format on
