// Exact sums by key beside an inexact kernel, sections beside the C API, and exact groups beside ordinary
// ones.
#include "bins_loops.h"
#include "gpu.cuh"

constexpr size_t n = size_t(1) << 26, most_bins = 10000000;

// Full significands, uniform in (-1.3, 1.3), times 2 to a power within `span`.
template <class T> static __global__ void fill_terms(T *x, int span)
{
    for (size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x; i < n; i += gridDim.x * size_t(blockDim.x))
        x[i] = T(ldexp(double(int64_t(bench_random(i + n))) * 0x1p-63 * 1.3,
                       -int(bench_random(i + 2 * n) % span)));
}

// Atomic additions in f64: to copies of the table in shared memory if `copies` is not 0, and else straight to
// it.
template <class T>
static __global__ void __launch_bounds__(1024)
    inexact_sums(const T *__restrict__ x, const int *__restrict__ keys, unsigned bins, unsigned copies,
                 double *sums)
{
    extern __shared__ double near[];
    for (unsigned i = threadIdx.x; i < bins * copies; i += blockDim.x)
        near[i] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * size_t(4096) + threadIdx.x; i < n; i += gridDim.x * size_t(4096)) {
        int key[4];
        T term[4];
        for (int r = 0; r < 4; r++)
            key[r] = keys[i + 1024 * r], term[r] = x[i + 1024 * r];
        for (int r = 0; r < 4; r++)
            if (copies)
                atomicAdd(near + key[r] * copies + (threadIdx.x & (copies - 1)), double(term[r]));
            else
                atomicAdd(sums + key[r], double(term[r]));
    }
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < bins && copies; bin += blockDim.x) {
        double sum = 0;
        for (unsigned copy = 0; copy < copies; copy++)
            sum += near[bin * copies + ((copy + bin) & (copies - 1))];
        atomicAdd(sums + bin, sum);
    }
}

static int *keys;
static double *ours, *theirs;

static redux_options with_flags(unsigned flags)
{
    redux_options options = REDUX_OPTIONS_INIT;
    options.flags = flags;
    return options;
}

template <class T> static double inexact_us(const T *x, size_t bins)
{
    cudaDeviceProp card;
    unsigned copies = 32;
    check(cudaGetDeviceProperties(&card, 0));
    while (copies * bins * sizeof(double) > 48 << 10)
        copies /= 2;
    return queued_us(
        [&](size_t) {
            check(cudaMemsetAsync(theirs, 0, bins * sizeof *theirs));
            inexact_sums<<<2 * card.multiProcessorCount, 1024, copies * bins * sizeof(double)>>>(
                x, keys, unsigned(bins), copies, theirs);
        },
        1);
}

// The first calls of a loop are its tuning.
template <class Call> static double settled_us(Call call)
{
    for (int turn = 0; turn < 40; turn++)
        call();
    return blocking_us([&](size_t) { call(), check(cudaDeviceSynchronize()); }, 9);
}

template <class T> static double keyed_us(redux_op op, redux_type type, const T *x, size_t bins, bool queued)
{
    const redux_options async = with_flags(REDUX_ASYNC);
    auto call = [&](const redux_options *options) {
        check(redux_reduce_keys(op, type, x, REDUX_I32, keys, n, ours, bins, options));
    };
    call(nullptr);
    return queued ? queued_us([&](size_t) { call(&async); }, 1)
                  : blocking_us([&](size_t) { call(nullptr); }, 9);
}

template <class T> static bool same_results(size_t bins)
{
    std::vector<T> a(bins), b(bins);
    check(cudaMemcpy(a.data(), ours, bins * sizeof(T), cudaMemcpyDeviceToHost));
    check(cudaMemcpy(b.data(), theirs, bins * sizeof(T), cudaMemcpyDeviceToHost));
    return memcmp(a.data(), b.data(), bins * sizeof(T)) == 0;
}

template <class T, class Loop>
static void compare_sums(redux_type type, T *x, size_t bins, size_t used, int span, Loop loop)
{
    fill_terms<<<2048, 256>>>(x, span);
    fill_random(keys, n, double(used));
    const double inexact = used == bins ? inexact_us(x, bins) : NAN,
                 queued = keyed_us(REDUX_SUM, type, x, bins, true);
    const double blocking = keyed_us(REDUX_SUM, type, x, bins, false);
    const double section = span > 1 ? NAN : settled_us([&] { loop(n, keys, x, bins, (T *)theirs); });
    check(cudaMemset(theirs, 0, bins * sizeof(T)));
    loop(n, keys, x, bins, (T *)theirs);
    bench_require(same_results<T>(bins), "a section and the C API differ");
    const size_t bytes = n * (sizeof(T) + sizeof *keys);
    const char *format = "f%zu, %zu of %zu bins, exponents within %d";
    bench_record_pair(bench_case_of(bins <= 4096 ? "bins-few" : "bins-many", n, bytes, format, 8 * sizeof(T),
                                    used, bins, span),
                      queued, "inexact", inexact);
    bench_record_pair(bench_case_of("sections", n, bytes, format, 8 * sizeof(T), used, bins, span), section,
                      "C API", blocking);
    printf("f%zu %8zu %8zu %4d %8.1f %8.1f %5.2f | %8.1f %8.1f %5.2f | %8.1f\n", 8 * sizeof(T), bins, used,
           span, queued, inexact, queued / inexact, section, blocking, section / blocking,
           span > 1 ? NAN : keyed_us(REDUX_MEANVAR, type, x, bins, true));
}

template <class T, class Loop> static void compare_sums(redux_type type, T *x, Loop loop)
{
    for (size_t bins : {size_t(1), size_t(256), size_t(4096), size_t(65536), size_t(1000000), most_bins})
        compare_sums(type, x, bins, bins, 1, loop);
    compare_sums(type, x, 4096, 1, 1, loop);
    compare_sums(type, x, 1000000, 1, 1, loop);
    compare_sums(type, x, 256, 256, 100, loop);
    compare_sums(type, x, 1000000, 1000000, 100, loop);
}

static void compare_others(float *x, size_t bins)
{
    fill_terms<<<2048, 256>>>(x, 1);
    fill_random(keys, n, double(bins));
    check(cudaMemset(theirs, 0, bins * sizeof *theirs));
    const double us[][2] = {
        {settled_us([&] { section_max_f32(n, keys, x, bins, (float *)theirs); }),
         keyed_us(REDUX_MAX, REDUX_F32, x, bins, false)},
        {settled_us([&] { section_count(n, keys, bins, (uint64_t *)theirs); }),
         settled_us([&] { check(redux_histogram(REDUX_I32, keys, n, (uint64_t *)ours, bins, nullptr)); })}};
    for (int i = 0; i < 2; i++) {
        bench_record_pair(
            bench_case_of("sections", n, n * (i ? 4 : 8), "%s, %zu bins", i ? "count" : "max", bins),
            us[i][0], "C API", us[i][1]);
        printf("%-5s %8zu %8.1f %8.1f %5.2f\n", i ? "count" : "max", bins, us[i][0], us[i][1],
               us[i][0] / us[i][1]);
    }
    printf("      by key: argmax %.1f, product %.1f\n", keyed_us(REDUX_ARGMAX, REDUX_F32, x, bins, true),
           keyed_us(REDUX_PROD, REDUX_F32, x, bins, true));
}

template <class Call> static void compare_groups(const char *what, size_t size, size_t length, Call call)
{
    double us[2];
    for (unsigned exact = 0; exact < 2; exact++) {
        const redux_options blocking = with_flags(exact ? REDUX_EXACT : 0),
                            async = with_flags(blocking.flags | REDUX_ASYNC);
        check(call(&blocking));
        us[exact] = queued_us([&](size_t) { check(call(&async)); }, 2);
    }
    bench_record_pair(bench_case_of("exact-groups", n, n * size, "f%zu %s of %zu", 8 * size, what, length),
                      us[1], "ordinary sum", us[0]);
    printf("f%zu %-8s %8zu %8.1f %8.1f %5.2f\n", 8 * size, what, length, us[1], us[0], us[1] / us[0]);
}

template <class T> static void compare_groups(redux_type type, T *x, T *results, size_t length)
{
    std::vector<int> offsets(1);
    for (size_t i = 0; size_t(offsets.back()) < n; i++)
        offsets.push_back(int(std::min(offsets.back() + bench_random(i) % (2 * length + 1), n)));
    check(cudaMemcpy(keys, offsets.data(), offsets.size() * sizeof *keys, cudaMemcpyHostToDevice));
    fill_terms<<<2048, 256>>>(x, 1);
    compare_groups("segments", sizeof(T), length, [&](const redux_options *options) {
        return redux_reduce_by_offsets(REDUX_SUM, type, x, n, REDUX_I32, keys, offsets.size() - 1, results,
                                       options);
    });
    for (unsigned axis = 0; axis < 2; axis++) {
        const size_t shape[] = {axis ? n / length : length, axis ? length : n / length};
        compare_groups(axis ? "rows" : "columns", sizeof(T), length, [&](const redux_options *options) {
            return redux_reduce_axes(REDUX_SUM, type, x, 2, shape, nullptr, nullptr, REDUX_AXIS(axis),
                                     results, options);
        });
    }
}

int main()
{
    if (!announce_gpu("Sums into bins"))
        return 0;
    double *x = device_array<double>(n);
    keys = device_array<int>(n);
    ours = device_array<double>(2 * most_bins);
    theirs = device_array<double>(most_bins);
    printf("2^26 terms, us\n        bins     used span   by key  inexact ratio |  section    C API ratio |  "
           "meanvar\n");
    compare_sums(REDUX_F32, (float *)x, section_sum_f32);
    compare_sums(REDUX_F64, x, section_sum_f64);
    printf("\n          bins  section    C API ratio\n");
    for (size_t bins : {256, 4096, 1000000})
        compare_others((float *)x, bins);
    printf("\n               length    exact ordinary ratio\n");
    for (size_t length : {5, 8, 30, 300, 768, 65536}) {
        compare_groups(REDUX_F32, (float *)x, (float *)ours, length);
        compare_groups(REDUX_F64, x, ours, length);
    }
}
