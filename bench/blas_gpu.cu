// The drop-in's cblas_sasum on device memory, beside cublasSasum. Both return their result to the host.
#include "gpu.cuh"

#include <cmath>
#include <cublas_v2.h>

extern "C" float cblas_sasum(int n, const float *x, int incx);

int main()
{
    if (!announce_gpu("The drop-in beside cuBLAS"))
        return 0;
    constexpr size_t pool_size = size_t(1) << 30;
    float *pool = device_array<float>(pool_size);
    cublasHandle_t cublas;
    fill_random(pool, pool_size);
    bench_require(cublasCreate(&cublas) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
    printf("%-5s %14s %14s %8s (target: above 1)\n", "n", "cblas_sasum us", "cublasSasum us", "speed");
    for (int log_n = 4; log_n <= 28; log_n += 2) {
        const int n = 1 << log_n;
        float ours, theirs;
        // Each call reads a different part of the pool, so that L2 does not help.
        auto input = [&](size_t turn) { return pool + turn % (pool_size / n) * n; };
        const double redux_us = blocking_us([&](size_t turn) { ours = cblas_sasum(n, input(turn), 1); });
        const double cublas_us = blocking_us([&](size_t turn) {
            bench_require(cublasSasum(cublas, n, input(turn), 1, &theirs) == CUBLAS_STATUS_SUCCESS,
                          "cublasSasum");
        });
        bench_require(std::fabs(ours - theirs) <= 1e-4 * theirs, "the sums differ");
        printf("2^%-3d %14.1f %14.1f %7.2fx\n", log_n, redux_us, cublas_us, cublas_us / redux_us);
    }
}
