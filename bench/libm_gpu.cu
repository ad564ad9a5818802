// Sums of exp, log, pow and sin terms over 1 GiB that is already on the GPU, beside CUB's with CUDA's own
// functions. Both wait for the result.
#include "gpu.cuh"
#include "libm.h"

#include <cub/cub.cuh>

template <class T, int which> struct Term {
    __device__ T operator()(T x) const
    {
        return which == 0 ? exp(-10 * x) : which == 1 ? log(x) : which == 2 ? pow(x, T(1.7)) : sin(10 * x);
    }
};

template <class T> __global__ void avoid_zero(T *x, size_t n)
{
    for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < n; i += gridDim.x * size_t(blockDim.x))
        x[i] = max(x[i], T(1e-9));
}

template <class T, int which> static void compare(const T *x, long n, double ceiling)
{
    constexpr size_t scratch_bytes = 1 << 20;
    const libm_loop &loop = own_libm_loops[which + (sizeof(T) == 4 ? 4 : 0)];
    char *scratch = device_array<char>(scratch_bytes);
    T *total = device_array<T>(1);
    double ours = 0, theirs = 0;
    const double us = blocking_us([&](size_t) { ours = loop.run(x, n); });
    const double cub_us = blocking_us([&](size_t) {
        size_t bytes = scratch_bytes;
        check(cub::DeviceReduce::TransformReduce(scratch, bytes, x, total, n, ::cuda::std::plus<>(),
                                                 Term<T, which>(), T(0)));
        theirs = fetch(total);
    });
    bench_require(fabs(ours / theirs - 1) < 1e-4, loop.name);
    const bench_case what = bench_case_of("libm-gpu", double(n), double(n) * sizeof(T), "%s", loop.name);
    bench_record_pair(what, us, "CUB", cub_us);
    bench_record_ceiling(what, ceiling);
    printf("%-6s %9.1f %9.1f %6.2fx %7.2f\n", loop.name, us, cub_us, us / cub_us,
           what.bytes / us / 1e3 / ceiling);
    check(cudaFree(scratch));
    check(cudaFree(total));
}

template <class T> static void compare_all(double ceiling)
{
    const long n = (1L << 30) / sizeof(T);
    T *x = device_array<T>(n);
    fill_random(x, n);
    avoid_zero<<<2048, 256>>>(x, n);
    compare<T, 0>(x, n, ceiling);
    compare<T, 1>(x, n, ceiling);
    compare<T, 2>(x, n, ceiling);
    compare<T, 3>(x, n, ceiling);
    check(cudaFree(x));
}

int main()
{
    if (!announce_gpu("Sums of libm's terms"))
        return 0;
    const double ceiling = read_ceiling();
    printf("%-6s %9s %9s %7s %7s\n", "us", "redux", "CUB", "time", "ceiling");
    compare_all<double>(ceiling);
    compare_all<float>(ceiling);
    return 0;
}
