// Exact sums of device memory, beside CUB's plain and reproducible sums.
#include "exact-data.h"
#include "gpu.cuh"

#include <cub/device/device_reduce.cuh>
#include <vector>
#if CUB_VERSION >= 300100
#include <cuda/__execution/determinism.h>
#include <cuda/__execution/require.h>
#endif

constexpr size_t pool_bytes = size_t(4) << 30;

template <class T> __global__ void fill_spread(T *x, size_t n, int spread)
{
    for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < n; i += gridDim.x * size_t(blockDim.x))
        x[i] = T(spread_term(i, spread));
}

// NaN if this CUB has no such sum.
template <class T> static double reproducible_us(const T *x, size_t n, size_t arrays, T *out)
{
#if CUB_VERSION >= 300100
    const auto env = cuda::execution::require(cuda::execution::determinism::gpu_to_gpu);
    return queued_us([&](size_t turn) {
        check(cub::DeviceReduce::Reduce(x + turn % arrays * n, out, int(n), cuda::std::plus<T>(), T(), env));
    });
#else
    return NAN;
#endif
}

// The blocking call, which also tunes, and the asynchronous one must both give the CPU's bits.
template <class T> static void verify(redux_type type, const T *x, size_t n, T *out, redux_options options)
{
    std::vector<T> host(n);
    T on_cpu, on_gpu;
    check(cudaMemcpy(host.data(), x, n * sizeof(T), cudaMemcpyDeviceToHost));
    check(redux_reduce(REDUX_SUM, type, host.data(), n, &on_cpu, &options));
    check(redux_reduce(REDUX_SUM, type, x, n, &on_gpu, &options));
    options.flags |= REDUX_ASYNC;
    check(redux_reduce(REDUX_SUM, type, x, n, out, &options));
    bench_require(on_gpu == on_cpu && fetch(out) == on_cpu, "the devices' exact sums differ");
}

template <class T> static void compare(redux_type type, T *x, int log_n, int spread)
{
    static T *out = device_array<T>(1);
    static size_t scratch_bytes = 1 << 20;
    static char *scratch = device_array<char>(scratch_bytes);
    const size_t n = size_t(1) << log_n, arrays = pool_bytes / sizeof(T) / n;
    redux_options options = REDUX_OPTIONS_INIT;
    options.flags = REDUX_EXACT;
    fill_spread<<<2048, 256>>>(x, n * arrays, spread);
    verify(type, x, n, out, options);
    options.flags |= REDUX_ASYNC;
    const double exact = queued_us(
        [&](size_t turn) { check(redux_reduce(REDUX_SUM, type, x + turn % arrays * n, n, out, &options)); });
    const double plain = queued_us([&](size_t turn) {
        check(cub::DeviceReduce::Sum(scratch, scratch_bytes, x + turn % arrays * n, out, int(n)));
    });
    const double reproducible = reproducible_us(x, n, arrays, out);
    const bench_case what =
        bench_case_of("exact", n, n * sizeof(T), "f%zu, exponents within %d", 8 * sizeof(T), spread);
    bench_record_pair(what, exact, "CUB", plain);
    bench_record(what, "CUB reproducible", reproducible);
    printf("f%zu  2^%-2d  %9d %8.1f %6.0f %9.1f %6.3f %12.1f %6.3f\n", 8 * sizeof(T), log_n, spread, exact,
           n * sizeof(T) / exact / 1e3, plain, plain / exact, reproducible, reproducible / exact);
}

template <class T> static void compare_dot(redux_type type, T *x)
{
    const size_t n = size_t(1) << 27;
    T *out = device_array<T>(1), result;
    double us[2];
    fill_spread<<<2048, 256>>>(x, 2 * n, 30);
    for (int exact = 0; exact < 2; exact++) {
        redux_options options = REDUX_OPTIONS_INIT;
        options.flags = exact ? REDUX_EXACT : 0;
        options.map = REDUX_MAP_DOT;
        options.y = x + n;
        check(redux_reduce(REDUX_SUM, type, x, n, &result, &options));
        options.flags |= REDUX_ASYNC;
        us[exact] = queued_us([&](size_t) { check(redux_reduce(REDUX_SUM, type, x, n, out, &options)); });
    }
    bench_record_pair(bench_case_of("exact", n, 2 * n * sizeof(T), "f%zu dot", 8 * sizeof(T)), us[1],
                      "ordinary sum", us[0]);
    printf("f%zu dot product, 2^27: exact %.1f us, ordinary %.1f us\n", 8 * sizeof(T), us[1], us[0]);
}

int main()
{
    if (!announce_gpu("Exact sums"))
        return 0;
    // CUB's reproducible sum allocates its own scratch, which is quick only if the pool keeps its memory.
    cudaMemPool_t memory;
    uint64_t keep_all = UINT64_MAX;
    check(cudaDeviceGetDefaultMemPool(&memory, 0));
    check(cudaMemPoolSetAttribute(memory, cudaMemPoolAttrReleaseThreshold, &keep_all));

    char *pool = device_array<char>(pool_bytes);
    printf("CUB %d.%d; times in us; a ratio above 1 means that the exact sum is quicker\n", CUB_MAJOR_VERSION,
           CUB_MINOR_VERSION);
    printf("type n     exponents    exact   GB/s CUB plain  ratio reproducible  ratio\n");
    for (int log_n : {16, 20, 24, 28}) {
        compare(REDUX_F32, (float *)pool, log_n, 30);
        compare(REDUX_F64, (double *)pool, log_n, 30);
    }
    compare(REDUX_F32, (float *)pool, 28, 100);
    compare(REDUX_F64, (double *)pool, 28, 500);
    compare_dot(REDUX_F32, (float *)pool);
    compare_dot(REDUX_F64, (double *)pool);
}
