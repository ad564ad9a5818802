// Scans, compaction and a search on the GPU, beside CUB. Its run-to-run scan and its FindIf need CUB 3.5.
#include "gpu.cuh"
#include "scans.h"

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#if CUB_VERSION >= 300500
#include <cub/device/device_find.cuh>
#include <cuda/execution.determinism.h>
#include <cuda/execution.require.h>
#endif

constexpr size_t most = size_t(1) << 28, scratch_bytes = 64 << 20;

struct below {
    float limit;
    __device__ bool operator()(float x) const
    {
        return x < limit;
    }
};

struct peers {
    char *scratch = device_array<char>(scratch_bytes);
    float *x = device_array<float>(most), *y = device_array<float>(most);
    size_t bytes = scratch_bytes;
    int *found; // mapped, so that the host has it as soon as the kernel ends

    peers()
    {
        fill_random(x, most);
        check(cudaMallocHost(&found, sizeof *found));
    }

    void scan(size_t n)
    {
        check(cub::DeviceScan::InclusiveSum(scratch, bytes, x, y, int(n)));
    }

    double steady_scan_us(size_t n)
    {
#if CUB_VERSION >= 300500
        const auto steady = cuda::execution::require(cuda::execution::determinism::run_to_run);
        return queued_us([&](size_t) { check(cub::DeviceScan::InclusiveSum(x, y, int(n), steady)); });
#else
        return n * NAN;
#endif
    }

    // The time until the host has the answer, as it has after a loop.
    double blocking(int k, size_t n)
    {
        if (k > SEARCH || (k == SEARCH && CUB_VERSION < 300500))
            return NAN;
        return blocking_us([&](size_t) {
            if (k == PREFIX_SUMS)
                scan(n);
            if (k == COMPACTION)
                check(cub::DeviceSelect::If(scratch, bytes, x, y, found, int(n), below{0.5F}));
#if CUB_VERSION >= 300500
            if (k == SEARCH)
                check(cub::DeviceFind::FindIf(scratch, bytes, x, found, below{0}, int(n)));
#endif
            check(cudaStreamSynchronize(nullptr));
        });
    }
};

constexpr int tuning_calls = 16;

static void compare_calls(peers &cub, const std::vector<float> &host, size_t n)
{
    std::vector<float> want(n), got(n);
    redux_options async = REDUX_OPTIONS_INIT;
    async.flags = REDUX_ASYNC;
    check(redux_scan(REDUX_SUM, REDUX_F32, host.data(), n, want.data(), nullptr));
    for (int i = 0; i < tuning_calls; i++)
        check(redux_scan(REDUX_SUM, REDUX_F32, cub.x, n, cub.y, nullptr));
    const double redux =
        queued_us([&](size_t) { check(redux_scan(REDUX_SUM, REDUX_F32, cub.x, n, cub.y, &async)); });
    check(cudaMemcpy(got.data(), cub.y, n * sizeof *cub.y, cudaMemcpyDeviceToHost));
    bench_require(want == got, "the GPU and the CPU differ");
    const double usual = queued_us([&](size_t) { cub.scan(n); }), steady = cub.steady_scan_us(n),
                 copy = queued_us(
                     [&](size_t) { check(cudaMemcpyAsync(cub.y, cub.x, 4 * n, cudaMemcpyDefault)); });
    const bench_case what = bench_case_of("scan-queued", n, 8.0 * n, "f32");
    bench_record_pair(what, redux, "CUB", usual);
    bench_record(what, "CUB run-to-run", steady);
    bench_record(what, "device copy", copy);
    printf("%-12s %10zu %9.1f %9.1f %9.1f %9.1f\n", "redux_scan", n, redux, usual, steady, copy);
}

struct loops {
    peers &cub;
    const float *x;
    float *y;
    double expected[SCAN_LOOPS][29];
};

static void compare_loops(void *context)
{
    loops &l = *static_cast<loops *>(context);
    for (int k = 0; k < SCAN_LOOPS; k++)
        for (int bits = 28; bits >= 16; bits -= 4) {
            const long n = 1L << bits;
            const auto call = [&](size_t) {
                bench_require(redux_scans[k].run(l.x, l.y, n) == l.expected[k][bits],
                              "the GPU and the CPU differ");
            };
            const double redux = blocking_us(call), cub = l.cub.blocking(k, n);
            bench_record_pair(
                bench_case_of("scan-loops", n, redux_scans[k].bytes * n, "%s", redux_scans[k].name), redux,
                "CUB", cub);
            printf("%-12s %10ld %9.1f %9.1f\n", redux_scans[k].name, n, redux, cub);
        }
}

int main()
{
    if (!announce_gpu("Scans, in us: calls queued, and loops in a region blocking"))
        return 0;
    cudaMemPool_t pool; // where the run-to-run scan gets its scratch
    uint64_t keep_all = UINT64_MAX;
    check(cudaDeviceGetDefaultMemPool(&pool, 0));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
    peers cub;
    std::vector<float> x(most), y(most);
    check(cudaMemcpy(x.data(), cub.x, most * sizeof *cub.x, cudaMemcpyDeviceToHost));
    printf("%-12s %10s %9s %9s %9s %9s\n", "", "n", "redux", "CUB", "steady", "copy");
    for (int bits = 16; bits <= 28; bits += 2)
        compare_calls(cub, x, size_t(1) << bits);
    loops l = {cub, x.data(), y.data(), {}};
    for (int k = 0; k < SCAN_LOOPS; k++)
        for (int bits = 16; bits <= 28; bits += 4)
            l.expected[k][bits] = redux_scans[k].run(l.x, l.y, 1L << bits);
    with_arrays_kept(l.x, l.y, most, compare_loops, &l);
    return 0;
}
