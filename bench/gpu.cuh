// What the GPU benchmarks share: buffers of random data, timing, and the read ceiling.
#ifndef BENCH_GPU_CUH
#define BENCH_GPU_CUH

#include "redux.h"
#include "report.h"

#include <algorithm>
#include <cuda_runtime.h>
#include <vector>

inline void check(cudaError_t error)
{
    bench_require(error == cudaSuccess, cudaGetErrorString(error));
}

inline void check(redux_status status)
{
    bench_require(status == REDUX_OK, redux_last_error());
}

// Names the card, or says that there is none and returns false.
inline bool announce_gpu(const char *title)
{
    cudaDeviceProp card;
    const bool found = cudaGetDeviceProperties(&card, 0) == cudaSuccess;
    printf("\n## %s: %s\n", title, found ? card.name : "skipped, no GPU");
    snprintf(bench_hardware, sizeof bench_hardware, "%s", found ? card.name : "");
    return found;
}

template <class T> T *device_array(size_t n)
{
    T *array;
    check(cudaMalloc(&array, std::max<size_t>(n, 1) * sizeof(T)));
    return array;
}

template <class T> T fetch(const T *device)
{
    T value;
    check(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

template <class T> __global__ void fill_kernel(T *x, size_t n, double scale)
{
    for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < n; i += gridDim.x * size_t(blockDim.x))
        x[i] = T(double(bench_random(i) >> 11) * 0x1p-53 * scale);
}

// Uniform in [0, scale).
template <class T> void fill_random(T *x, size_t n, double scale = 1)
{
    fill_kernel<<<2048, 256>>>(x, n, scale);
    check(cudaDeviceSynchronize());
}

// The median time of a call among `batch` queued back to back on the legacy stream. Each call gets its
// number, so that it can rotate through buffers and keep L2 from helping.
template <class Call> double queued_us(Call call, int batch = 4)
{
    constexpr int samples = 11;
    double us[samples];
    cudaEvent_t began, ended;
    size_t turn = 0;
    check(cudaEventCreate(&began));
    check(cudaEventCreate(&ended));
    for (double &sample : us) {
        float ms;
        call(turn++);
        check(cudaEventRecord(began));
        for (int i = 0; i < batch; i++)
            call(turn++);
        check(cudaEventRecord(ended));
        check(cudaEventSynchronize(ended));
        check(cudaEventElapsedTime(&ms, began, ended));
        sample = ms * 1e3 / batch;
    }
    check(cudaEventDestroy(began));
    check(cudaEventDestroy(ended));
    return bench_median(us, samples);
}

// The median wall time of a call that waits for its own result.
template <class Call> double blocking_us(Call call, int samples = 61)
{
    const int warm_up = samples / 3;
    std::vector<double> us(samples);
    for (int i = -warm_up; i < samples; i++) {
        const double began = bench_now_us();
        call(size_t(i + warm_up));
        us[std::max(i, 0)] = bench_now_us() - began;
    }
    return bench_median(us.data(), samples);
}

static __global__ void read_kernel(const uint4 *x, unsigned *sink)
{
    const uint4 *mine = x + blockIdx.x * size_t(blockDim.x) * 4 + threadIdx.x;
    unsigned bits = 0;
    for (int i = 0; i < 4; i++) {
        const uint4 v = __ldg(mine + i * blockDim.x);
        bits ^= v.x ^ v.y ^ v.z ^ v.w;
    }
    if (bits == 0x5eed5eed)
        *sink = bits;
}

// GB/s of a kernel that only reads, over 2 GiB of random data.
inline double read_ceiling()
{
    constexpr size_t bytes = size_t(2) << 30, block = 512;
    unsigned *x = device_array<unsigned>(bytes / 4 + 1);
    fill_random(x, bytes / 4, 4e9);
    const double us =
        queued_us([&](size_t) { read_kernel<<<bytes / 64 / block, block>>>((uint4 *)x, x + bytes / 4); });
    check(cudaFree(x));
    return bytes / us / 1e3;
}

#endif
