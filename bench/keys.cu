// Histograms beside CUB's, and sums by unsorted key beside a kernel of plain atomic additions.
#include "gpu.cuh"

#include <cmath>
#include <cub/device/device_histogram.cuh>
#include <vector>

constexpr size_t most_bins = 10000000;

template <class T> static std::vector<T> fetch_all(const T *device, size_t n)
{
    std::vector<T> host(n);
    check(cudaMemcpy(host.data(), device, n * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
}

static redux_options queued()
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.flags = REDUX_ASYNC;
    return options;
}

// Keys are uniform over the first `used` bins.
template <class Key> static void histogram(redux_type type, const char *name, int log_n, int bins, int used)
{
    const size_t n = size_t(1) << log_n, turns = (size_t(1) << 30) / sizeof(Key) / n;
    const redux_options async = queued();
    Key *keys = device_array<Key>(n * turns);
    uint64_t *ours = device_array<uint64_t>(bins);
    unsigned *theirs = device_array<unsigned>(bins);
    size_t scratch_bytes = 0;
    char *scratch = nullptr;
    fill_random(keys, n * turns, used);
    auto cub_call = [&](size_t turn) {
        check(cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, keys + turn % turns * n, theirs,
                                                  bins + 1, 0, bins, int(n)));
    };
    cub_call(0);
    scratch = device_array<char>(scratch_bytes);
    cub_call(0);
    check(redux_histogram(type, keys, n, ours, bins, nullptr));
    const std::vector<uint64_t> counts = fetch_all(ours, bins);
    bench_require(std::equal(counts.begin(), counts.end(), fetch_all(theirs, bins).begin()),
                  "the counts differ");

    const double cub = queued_us(cub_call);
    const double redux = queued_us(
        [&](size_t turn) { check(redux_histogram(type, keys + turn % turns * n, n, ours, bins, &async)); });
    bench_record_pair(bench_case_of("histogram", n, n * sizeof(Key), "%s, %d of %d bins", name, used, bins),
                      redux, "CUB", cub);
    printf("%-4s 2^%-2d %8d %8d %9.1f %9.1f %6.2f %6.0f\n", name, log_n, bins, used, redux, cub, redux / cub,
           n * sizeof(Key) / redux / 1e3);
    for (void *array : {(void *)keys, (void *)ours, (void *)theirs, (void *)scratch})
        check(cudaFree(array));
}

template <class T> static __global__ void atomic_sums(const float *x, const int *keys, size_t n, T *sums)
{
    for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < n; i += gridDim.x * size_t(blockDim.x))
        atomicAdd(sums + keys[i], T(x[i]));
}

struct by_key {
    static constexpr size_t n = size_t(1) << 25;
    float *x = device_array<float>(n), *results = device_array<float>(2 * most_bins);
    double *wide = device_array<double>(most_bins);
    int *keys = device_array<int>(n);

    double time(redux_op op, size_t bins)
    {
        const redux_options async = queued();
        check(redux_reduce_keys(op, REDUX_F32, x, REDUX_I32, keys, n, results, bins, nullptr));
        return queued_us(
            [&](size_t) {
                check(redux_reduce_keys(op, REDUX_F32, x, REDUX_I32, keys, n, results, bins, &async));
            },
            1);
    }

    // Atomic additions to a few bins are so slow that a part of the input is timed.
    double time_atomics(size_t bins, size_t used)
    {
        const size_t parts = used <= 256 ? 16 : 1;
        return parts * queued_us(
                           [&](size_t) {
                               check(cudaMemsetAsync(results, 0, bins * sizeof *results));
                               atomic_sums<<<2048, 256>>>(x, keys, n / parts, results);
                           },
                           1);
    }

    void compare(size_t bins, size_t used)
    {
        fill_random(x, n);
        fill_random(keys, n, double(used));
        const double sum = time(REDUX_SUM, bins);
        check(cudaMemset(wide, 0, bins * sizeof *wide));
        atomic_sums<<<2048, 256>>>(x, keys, n, wide);
        const std::vector<float> ours = fetch_all(results, bins);
        bench_require(std::equal(ours.begin(), ours.end(), fetch_all(wide, bins).begin(),
                                 [](float a, double b) { return std::fabs(a - b) <= 1e-7 * b; }),
                      "the sums differ");
        const double atomics = time_atomics(bins, used);
        bench_record_pair(bench_case_of("keys", n, n * 8, "%zu of %zu bins", used, bins), sum, "atomics",
                          atomics);
        printf("%8zu %8zu %9.1f %9.1f %6.2f %6.0f |", bins, used, sum, atomics, sum / atomics,
               n * 8 / sum / 1e3);
        for (redux_op op : {REDUX_MAX, REDUX_ARGMAX, REDUX_MEANVAR})
            printf(" %9.1f", time(op, bins));
        putchar('\n');
    }
};

int main()
{
    if (!announce_gpu("Unsorted keys"))
        return 0;
    printf("histogram     bins     used  redux us    CUB us  ratio   GB/s\n");
    for (int log_n : {20, 24, 28})
        histogram<uint8_t>(REDUX_U8, "u8", log_n, 256, 256);
    histogram<uint8_t>(REDUX_U8, "u8", 28, 256, 1);
    histogram<int>(REDUX_I32, "i32", 26, 256, 1);
    for (int bins : {2, 256, 4096, 65536})
        histogram<int>(REDUX_I32, "i32", 26, bins, bins);

    printf("\n2^25 f32 by i32 key, us\n    bins     used       sum   atomics  ratio   GB/s |       max    "
           "argmax   meanvar\n");
    by_key sums;
    for (size_t bins : {size_t(2), size_t(256), size_t(4096), size_t(65536), most_bins})
        sums.compare(bins, bins);
    sums.compare(most_bins, 1);
    sums.compare(most_bins, 2);
}
