// Sums of segments in device memory, beside the memory floor and CUB.
#include "gpu.cuh"
#include "segments.h"

#include <cstring>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <vector>

template <class T> void upload(T *device, const std::vector<T> &host, size_t n)
{
    check(cudaMemcpy(device, host.data(), n * sizeof(T), cudaMemcpyHostToDevice));
}

// The values are five times the size of L2, so one copy of them is enough.
struct segments {
    double ceiling = read_ceiling();
    size_t count = 0, scratch_bytes = 64 << 20;
    char *scratch = device_array<char>(scratch_bytes);
    float *x = device_array<float>(ELEMENTS), *sums = device_array<float>(ELEMENTS);
    int32_t *offsets = device_array<int32_t>(ELEMENTS + 1), *parents = device_array<int32_t>(ELEMENTS),
            *keys = device_array<int32_t>(ELEMENTS + 1);
    std::vector<float> host_x = std::vector<float>(ELEMENTS), want = host_x, got = host_x;
    std::vector<int32_t> host_offsets = std::vector<int32_t>(ELEMENTS + 1), host_parents = host_offsets;

    segments()
    {
        fill_random(x, ELEMENTS);
        check(cudaMemcpy(host_x.data(), x, ELEMENTS * sizeof *x, cudaMemcpyDeviceToHost));
    }

    double floor_us(size_t words) const
    {
        return 4.0 * (ELEMENTS + words) / ceiling / 1e3;
    }

    // A blocking call tunes, and must give the CPU's bits. Then the calls are queued, as CUB's are.
    template <class Call> double redux_us(Call call)
    {
        redux_options async = REDUX_OPTIONS_INIT;
        async.flags = REDUX_ASYNC;
        check(cudaMemset(sums, 0xff, count * sizeof *sums));
        check(call(nullptr));
        check(cudaMemcpy(got.data(), sums, count * sizeof *sums, cudaMemcpyDeviceToHost));
        bench_require(memcmp(got.data(), want.data(), count * sizeof *sums) == 0,
                      "the GPU and the CPU differ");
        return queued_us([&](size_t) { check(call(&async)); });
    }

    void compare(const mix &lengths)
    {
        count = cut_segments(&lengths, host_offsets.data(), host_parents.data());
        upload(offsets, host_offsets, count + 1);
        upload(parents, host_parents, ELEMENTS);
        check(redux_reduce_by_offsets(REDUX_SUM, REDUX_F32, host_x.data(), ELEMENTS, REDUX_I32,
                                      host_offsets.data(), count, want.data(), nullptr));
        const double by_offsets = redux_us([&](const redux_options *options) {
            return redux_reduce_by_offsets(REDUX_SUM, REDUX_F32, x, ELEMENTS, REDUX_I32, offsets, count, sums,
                                           options);
        });
        const double by_parents = redux_us([&](const redux_options *options) {
            return redux_reduce_by_parents(REDUX_SUM, REDUX_F32, x, ELEMENTS, REDUX_I32, parents, count, sums,
                                           options);
        });
        const double segmented = queued_us(
            [&](size_t) {
                check(cub::DeviceSegmentedReduce::Sum(scratch, scratch_bytes, x, sums, int(count), offsets,
                                                      offsets + 1));
            },
            1);
        const double by_key = queued_us([&](size_t) {
            check(cub::DeviceReduce::ReduceByKey(scratch, scratch_bytes, parents, keys, x, sums,
                                                 keys + ELEMENTS, cuda::std::plus<float>(), int(ELEMENTS)));
        });
        const double floor = floor_us(2 * count + 1);
        const bench_case cut =
            bench_case_of("segments-offsets", ELEMENTS, 4.0 * (ELEMENTS + 2 * count + 1), "%s", lengths.name);
        bench_record_pair(cut, by_offsets, "CUB segmented", segmented);
        bench_record(cut, "ceiling", floor);
        bench_record_pair(
            bench_case_of("segments-parents", ELEMENTS, 4.0 * (2 * ELEMENTS + count), "%s", lengths.name),
            by_parents, "CUB by key", by_key);
        printf("%-12s %9zu | %7.1f %7.1f %6.2f %9.1f | %7.1f %11.1f %6.2f\n", lengths.name, count, by_offsets,
               floor, by_offsets / floor, segmented, by_parents, by_key, by_parents / by_key);
    }

    void fixed(size_t length)
    {
        count = (ELEMENTS + length - 1) / length;
        check(redux_reduce_by_length(REDUX_SUM, REDUX_F32, host_x.data(), ELEMENTS, length, want.data(),
                                     nullptr));
        const double us = redux_us([&](const redux_options *options) {
            return redux_reduce_by_length(REDUX_SUM, REDUX_F32, x, ELEMENTS, length, sums, options);
        });
        bench_record_pair(bench_case_of("segments-length", ELEMENTS, 4.0 * (ELEMENTS + count), "%zu", length),
                          us, "ceiling", floor_us(count));
        printf("length %-5zu %9zu | %7.1f %7.1f %6.2f\n", length, count, us, floor_us(count),
               us / floor_us(count));
    }
};

int main()
{
    if (!announce_gpu("Sums of segments of 2^26 f32"))
        return 0;
    segments bench;
    printf("read ceiling %.0f GB/s, CUB %d.%d\n", bench.ceiling, CUB_MAJOR_VERSION, CUB_MINOR_VERSION);
    printf("us            segments | offsets   floor  ratio       CUB | parents ReduceByKey  ratio\n");
    for (const mix &lengths : mixes)
        bench.compare(lengths);
    for (size_t length : {4, 32, 33, 100, 1024})
        bench.fixed(length);
}
