// cuBLAS on device memory: its sasum beside the drop-in's, and as a peer of the sums and the resident loops.
#include "gpu.cuh"

#include <cmath>
#include <cublas_v2.h>

extern "C" float cblas_sasum(int n, const float *x, int incx);

constexpr size_t pool_size = size_t(1) << 30;
static cublasHandle_t cublas;
static float *pool;

static void check(cublasStatus_t status)
{
    bench_require(status == CUBLAS_STATUS_SUCCESS, cublasGetStatusString(status));
}

// No element is negative, so asum is the sum. Each call reads another part of the pool, so L2 does not help.
static void compare_sums(int log_n)
{
    static float *on_device = device_array<float>(1);
    const int n = 1 << log_n;
    float ours, theirs;
    auto input = [&](size_t turn) { return pool + turn % (pool_size / n) * n; };
    const double redux_us = blocking_us([&](size_t turn) { ours = cblas_sasum(n, input(turn), 1); });
    const double cublas_us =
        blocking_us([&](size_t turn) { check(cublasSasum(cublas, n, input(turn), 1, &theirs)); });
    bench_require(std::fabs(ours - theirs) <= 1e-3 * theirs, "the sums differ");
    check(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_DEVICE));
    const double queued = queued_us(
        [&](size_t turn) { check(cublasSasum(cublas, n, input(turn), 1, on_device)); }, log_n > 24 ? 4 : 32);
    check(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_HOST));

    bench_record_pair(bench_case_of("blas-gpu", n, 4.0 * n, "sasum"), redux_us, "cuBLAS", cublas_us);
    bench_record(bench_case_of("sum-blocking", n, 4.0 * n, "f32"), "cuBLAS", cublas_us);
    bench_record(bench_case_of("sum-queued", n, 4.0 * n, "f32"), "cuBLAS", queued);
    printf("2^%-3d %14.1f %14.1f %7.2fx\n", log_n, redux_us, cublas_us, cublas_us / redux_us);
}

// The elements are uniform in [0, 1), which gives the mean of each term.
template <class Call> static void time_loop(const char *name, int n, double mean, Call call)
{
    float result = 0;
    const double us = blocking_us([&](size_t) { call(&result); });
    bench_require(std::fabs(result / (mean * n) - 1) < 1e-2, name);
    bench_record(bench_case_of("loops-resident", n, 8.0 * n, "%s", name), "cuBLAS", us);
    printf("cuBLAS, %s of 2^%d: %.1f us\n", name, std::ilogb(n), us);
}

// Three dot products would cancel badly, so the distance goes through a scratch array.
static void time_loops()
{
    constexpr int side = 1 << 14, n = side * side;
    const float plus = 1, minus = -1, *x = pool, *y = pool + n;
    float *gap = pool + 2 * n;
    time_loop("dot", n, 1 / 4.0, [&](float *result) { check(cublasSdot(cublas, n, x, 1, y, 1, result)); });
    time_loop("squared distance", n, 1 / 6.0, [&](float *result) {
        check(cublasSgeam(cublas, CUBLAS_OP_N, CUBLAS_OP_N, side, side, &plus, x, side, &minus, y, side, gap,
                          side));
        check(cublasSdot(cublas, n, gap, 1, gap, 1, result));
    });
}

int main()
{
    if (!announce_gpu("The drop-in beside cuBLAS"))
        return 0;
    pool = device_array<float>(pool_size);
    fill_random(pool, pool_size);
    check(cublasCreate(&cublas));
    printf("%-5s %14s %14s %8s (target: above 1)\n", "n", "cblas_sasum us", "cublasSasum us", "speed");
    for (int log_n = 4; log_n <= 30; log_n += 2)
        compare_sums(log_n);
    time_loops();
}
