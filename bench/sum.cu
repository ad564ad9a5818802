// Whole-array reductions of device memory, beside CUB and Thrust.
#include "gpu.cuh"

#include <cmath>
#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

constexpr size_t pool_bytes = size_t(8) << 30;
static char *pool;
static double empty_us;

static __global__ void empty_kernel(volatile size_t *flag, size_t value)
{
    *flag = value;
}

// Sums of one type, each over a different part of the pool.
template <class T, class Total> struct sums {
    redux_type type;
    const char *name;
    Total *device = device_array<Total>(1), *mapped = nullptr;
    size_t scratch_bytes = 1 << 20;
    char *scratch = device_array<char>(scratch_bytes);

    const T *input(size_t n, size_t turn, size_t offset) const
    {
        return (const T *)pool + turn % (pool_bytes / sizeof(T) / n) * n + offset;
    }

    void compare(int log_n, size_t offset)
    {
        const size_t whole = size_t(1) << log_n, n = whole - offset;
        redux_options async = REDUX_OPTIONS_INIT;
        async.flags = REDUX_ASYNC;
        Total ours, theirs;
        auto cub_into = [&](Total *out, size_t turn) {
            check(cub::DeviceReduce::Sum(scratch, scratch_bytes, input(whole, turn, offset), out, int(n)));
        };
        auto redux_blocking = [&](size_t turn) {
            check(redux_reduce(REDUX_SUM, type, input(whole, turn, offset), n, &ours, nullptr));
        };
        redux_blocking(0);
        cub_into(device, 0);
        theirs = fetch(device);
        bench_require(std::fabs(double(ours - theirs)) <= 1e-5 * double(theirs), "the sums differ");

        const int batch = log_n > 24 ? 4 : 32, samples = log_n > 24 ? 9 : 61;
        const double cub = queued_us([&](size_t turn) { cub_into(device, turn); }, batch);
        const double redux = queued_us(
            [&](size_t turn) {
                check(redux_reduce(REDUX_SUM, type, input(whole, turn, offset), n, device, &async));
            },
            batch);
        const double cub_wait = blocking_us(
            [&](size_t turn) {
                cub_into(mapped, turn);
                check(cudaStreamSynchronize(nullptr));
            },
            samples);
        const double thrust_wait = blocking_us(
            [&](size_t turn) {
                theirs = thrust::reduce(thrust::device, input(whole, turn, offset),
                                        input(whole, turn, offset) + n, Total());
            },
            samples);
        const double redux_wait = blocking_us(redux_blocking, samples);
        for (const Total other : {*mapped, theirs})
            bench_require(std::fabs(double(ours - other)) <= 1e-4 * double(other),
                          "the blocking sums differ");
        const char *layout = offset ? ", odd and misaligned" : "";
        const bench_case blocking = bench_case_of("sum-blocking", whole, n * sizeof(T), "%s%s", name, layout);
        bench_record_pair(bench_case_of("sum-queued", whole, n * sizeof(T), "%s%s", name, layout), redux,
                          "CUB", cub);
        bench_record_pair(blocking, redux_wait, "CUB", cub_wait);
        bench_record(blocking, "Thrust", thrust_wait);
        bench_record(blocking, "empty kernel", empty_us);
        printf("%-4s 2^%-2d%-3s %8.1f %8.1f %6.3f %6.0f | %8.1f %8.1f %8.1f %6.2f %6.2f\n", name, log_n,
               offset ? "-1" : "", redux, cub, redux / cub, n * sizeof(T) / redux / 1e3, redux_wait, cub_wait,
               thrust_wait, redux_wait / cub_wait, redux_wait / thrust_wait);
    }

    void run(double scale, std::initializer_list<int> sizes)
    {
        check(cudaMallocHost(&mapped, sizeof *mapped));
        fill_random((T *)pool, pool_bytes / sizeof(T), scale);
        for (int log_n : sizes)
            compare(log_n, 0);
        for (int log_n : {16, 20, 24, 28, 30})
            compare(log_n, 1);
    }
};

static void round_trip()
{
    size_t *flag;
    check(cudaMallocHost(&flag, sizeof *flag));
    empty_us = blocking_us([&](size_t turn) {
        empty_kernel<<<1, 1>>>(flag, turn + 1);
        while (*(volatile size_t *)flag != turn + 1) {
        }
    });
    printf("an empty kernel reaches a spinning host in %.1f us\n", empty_us);
}

// Each result is checked against the CPU back end's, bit for bit.
static void operators(double ceiling)
{
    constexpr size_t bytes = size_t(1) << 30;
    const struct {
        const char *name;
        redux_op op;
        redux_type type;
    } cases[] = {{"sum u8", REDUX_SUM, REDUX_U8},          {"max u8", REDUX_MAX, REDUX_U8},
                 {"argmax u8", REDUX_ARGMAX, REDUX_U8},    {"sum i16", REDUX_SUM, REDUX_I16},
                 {"sum bf16", REDUX_SUM, REDUX_BF16},      {"sum f16", REDUX_SUM, REDUX_F16},
                 {"sum c32", REDUX_SUM, REDUX_C32},        {"sum c64", REDUX_SUM, REDUX_C64},
                 {"max f32", REDUX_MAX, REDUX_F32},        {"argmax f32", REDUX_ARGMAX, REDUX_F32},
                 {"prod f32", REDUX_PROD, REDUX_F32},      {"norm f32", REDUX_NORM, REDUX_F32},
                 {"norm f64", REDUX_NORM, REDUX_F64},      {"meanvar f32", REDUX_MEANVAR, REDUX_F32},
                 {"meanvar f64", REDUX_MEANVAR, REDUX_F64}};
    char *host = (char *)malloc(bytes), *result = device_array<char>(16);
    redux_options async = REDUX_OPTIONS_INIT;
    async.flags = REDUX_ASYNC;
    fill_random((uint16_t *)pool, bytes / 2, 0x4400); // finite when read as any of the types
    check(cudaMemcpy(host, pool, bytes, cudaMemcpyDeviceToHost));
    printf("\n1 GiB          GB/s  of the ceiling\n");
    for (const auto &c : cases) {
        const size_t n = bytes / redux_type_size(c.type);
        char gpu[16] = {}, cpu[16] = {};
        check(redux_reduce(c.op, c.type, pool, n, gpu, nullptr));
        check(redux_reduce(c.op, c.type, host, n, cpu, nullptr));
        bench_require(memcmp(gpu, cpu, sizeof gpu) == 0, c.name);
        const double rate =
            bytes / queued_us([&](size_t) { check(redux_reduce(c.op, c.type, pool, n, result, &async)); }) /
            1e3;
        const bench_case what = bench_case_of("operators", n, bytes, "%s", c.name);
        bench_record(what, "redux", bytes / rate / 1e3);
        bench_record_ceiling(what, ceiling);
        printf("%-12s %6.0f %6.3f\n", c.name, rate, rate / ceiling);
    }
    free(host);
}

int main()
{
    if (!announce_gpu("Whole arrays"))
        return 0;
    const double ceiling = read_ceiling();
    printf("read ceiling %.0f GB/s, CUB %d.%d\n", ceiling, CUB_MAJOR_VERSION, CUB_MINOR_VERSION);
    round_trip();
    pool = device_array<char>(pool_bytes);
    printf("us      queued: redux      CUB  ratio   GB/s | blocking: redux CUB   Thrust   /CUB /Thrust\n");
    sums<float, float>{REDUX_F32, "f32"}.run(1, {10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30});
    sums<double, double>{REDUX_F64, "f64"}.run(1, {14, 16, 20, 24, 26, 28, 30});
    sums<int32_t, int64_t>{REDUX_I32, "i32"}.run(1000, {14, 16, 20, 24, 26, 28, 30});
    operators(ceiling);
}
