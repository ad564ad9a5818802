/* What tests need of the GPU, straight from the driver. A failed call ends the test. */
#ifndef TEST_GPU_H
#define TEST_GPU_H

#include <stdbool.h>
#include <stddef.h>

#define NO_GPU "no GPU"

/* Starts the driver and makes the primary context current in this thread, as the CUDA runtime would. */
bool gpu_start(void);
/* After that: whether it is the simulator, which is too slow for the largest sizes. */
bool gpu_is_simulated(void);

/* A driver function, to be cast to its type; see GPU_CALL. */
void (*gpu_function(const char *name))(void);
void gpu_check(int result, const char *name);
#define GPU_TRY(name, types, ...) ((int(*) types)gpu_function(name))(__VA_ARGS__)
#define GPU_CALL(name, types, ...) gpu_check(GPU_TRY(name, types, __VA_ARGS__), name)

void *gpu_alloc(size_t bytes);
/* A new copy of host memory. */
void *gpu_copy(const void *host, size_t bytes);
void gpu_free(void *device);
/* Both wait for all earlier work, and for the copy. */
void gpu_write(void *device, const void *host, size_t bytes);
void gpu_read(void *host, const void *device, size_t bytes);
/* Of a kernel whose only parameter is a pointer. Gives the driver's result. */
int gpu_launch(void *kernel, unsigned blocks, unsigned threads, unsigned shared_bytes, void *stream, void *x);
/* A non-blocking stream. */
void *gpu_stream(void);

#endif
