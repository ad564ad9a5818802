// A solver's loops in a data region: conjugate gradients beside cuSPARSE with cuBLAS, and beside OpenMP on
// the CPU; and a map, a stencil and dense products beside the memory's speed.
#include "gpu.cuh"
#include "solver.h"

#include <cublas_v2.h>
#include <cusparse.h>

static void check(cublasStatus_t status)
{
    bench_require(status == CUBLAS_STATUS_SUCCESS, cublasGetStatusString(status));
}

static void check(cusparseStatus_t status)
{
    bench_require(status == CUSPARSE_STATUS_SUCCESS, cusparseGetErrorString(status));
}

template <class T> static T *on_device(const std::vector<T> &values)
{
    T *copy = device_array<T>(values.size());
    check(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

static std::vector<double> random_vector(size_t n)
{
    std::vector<double> x(n);
    for (size_t i = 0; i < n; i++)
        x[i] = bench_uniform(i);
    return x;
}

// Poisson's equation on a square, by 5 points, or on a cube, by 27.
struct Poisson {
    std::vector<int> start{0}, column;
    std::vector<double> value;
    int rows;

    Poisson(int side, bool is_cube) : rows(side * side * (is_cube ? side : 1))
    {
        const auto inside = [&](int at) { return at >= 0 && at < side; };
        for (int i = 0; i < rows; i++) {
            for (int near = 0; near < 27; near++) {
                const int z = near / 9 - 1, y = near / 3 % 3 - 1, x = near % 3 - 1;
                if ((is_cube || (!z && !(x && y))) && inside(i % side + x) && inside(i / side % side + y) &&
                    inside(i / side / side + z)) {
                    column.push_back(i + (z * side + y) * side + x);
                    value.push_back(x || y || z ? -1 : is_cube ? 26 : 4);
                }
            }
            start.push_back(int(column.size()));
        }
    }
};

struct Scalars {
    double one = 1, zero = 0, rr, pq, alpha, minus_alpha, next, beta;
    __host__ __device__ void set_alpha()
    {
        minus_alpha = -(alpha = rr / pq);
    }
    __host__ __device__ void set_beta()
    {
        beta = next / rr, rr = next;
    }
};

static __global__ void set_scalar(Scalars *s, bool is_alpha)
{
    is_alpha ? s->set_alpha() : s->set_beta();
}

// As calls, the host sees both sums. As a graph, the scalars stay on the GPU, and the host waits once a step.
static double library_cg(const Poisson &a, const std::vector<double> &b, bool as_graph,
                         double *squared_residual)
{
    const int n = a.rows;
    int *start = on_device(a.start), *column = on_device(a.column);
    double *value = on_device(a.value), *x = on_device(b), *r = on_device(b), *p = on_device(b),
           *q = on_device(b);
    Scalars host, *device = on_device(std::vector<Scalars>(1)), *s = as_graph ? device : &host;
    cudaStream_t stream;
    cublasHandle_t blas;
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t from, to;
    size_t bytes;
    check(cudaStreamCreate(&stream));
    check(cublasCreate(&blas));
    check(cublasSetStream(blas, stream));
    check(cublasSetPointerMode(blas, as_graph ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));
    check(cusparseCreate(&sparse));
    check(cusparseSetStream(sparse, stream));
    check(cusparseCreateCsr(&matrix, n, n, a.start[n], start, column, value, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    check(cusparseCreateDnVec(&from, n, p, CUDA_R_64F));
    check(cusparseCreateDnVec(&to, n, q, CUDA_R_64F));
    const auto product = [&](auto function, auto scratch) {
        check(function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &host.one, matrix, from, &host.zero, to,
                       CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, scratch));
    };
    product(cusparseSpMV_bufferSize, &bytes);
    char *scratch = device_array<char>(bytes);
    product(cusparseSpMV_preprocess, scratch);
    const auto step = [&] {
        product(cusparseSpMV, scratch);
        check(cublasDdot(blas, n, p, 1, q, 1, &s->pq));
        as_graph ? set_scalar<<<1, 1, 0, stream>>>(s, true) : s->set_alpha();
        check(cublasDaxpy(blas, n, &s->alpha, p, 1, x, 1));
        check(cublasDaxpy(blas, n, &s->minus_alpha, q, 1, r, 1));
        check(cublasDdot(blas, n, r, 1, r, 1, &s->next));
        as_graph ? set_scalar<<<1, 1, 0, stream>>>(s, false) : s->set_beta();
        check(cublasDgeam(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &s->beta, p, n, &s->one, r, n, p, n));
    };
    cudaGraph_t graph;
    cudaGraphExec_t replay = nullptr;
    if (as_graph) {
        step();
        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        step();
        check(cudaStreamEndCapture(stream, &graph));
        check(cudaGraphInstantiate(&replay, graph));
    }
    double us[CG_ROUNDS];
    for (double &sample : us) {
        for (double *vector : {r, p})
            check(cudaMemcpy(vector, b.data(), n * sizeof(double), cudaMemcpyHostToDevice));
        check(cudaMemset(x, 0, n * sizeof(double)));
        check(cublasDdot(blas, n, r, 1, r, 1, &s->rr));
        check(cudaStreamSynchronize(stream));
        const double began = bench_now_us();
        for (int i = 0; i < CG_STEPS; i++)
            as_graph ? check(cudaGraphLaunch(replay, stream)), check(cudaStreamSynchronize(stream)) : step();
        sample = (bench_now_us() - began) / CG_STEPS;
    }
    *squared_residual = as_graph ? fetch(device).rr : host.rr;
    check(cublasDestroy(blas));
    check(cusparseDestroy(sparse));
    for (void *block : std::initializer_list<void *>{start, column, value, x, r, p, q, device, scratch})
        check(cudaFree(block));
    return bench_median(us, CG_ROUNDS);
}

static void conjugate_gradients(int side, bool is_cube, bool has_gpu)
{
    Poisson a(side, is_cube);
    const matrix plain = {a.rows, a.start.data(), a.column.data(), a.value.data()};
    const std::vector<double> b = random_vector(a.rows);
    bench_case what = bench_case_of("cg-cpu", a.rows, 0, "%d-point", is_cube ? 27 : 5);
    double want, got;
    const auto record = [&](const char *contender, double us) {
        bench_require(fabs(got - want) < 1e-6 * want, "a residual differs");
        bench_record(what, contender, us);
        printf(" %10.1f", us);
    };
    printf("%-8s %8d", what.name, a.rows);
    const double cpu_us = cpu_cg(&plain, b.data(), &want);
    got = want;
    record("redux", cpu_us);
    record("OpenMP", openmp_cg(&plain, b.data(), &got));
    if (has_gpu) {
        what.benchmark = "cg";
        usleep(200000); // until OpenMP's threads stop spinning
        record("redux", region_cg(&plain, b.data(), &got));
        bench_require(got == want, "the devices give different bits");
        record("cuSPARSE", library_cg(a, b, false, &got));
        record("cuSPARSE graph", library_cg(a, b, true, &got));
    }
    printf("\n");
}

static double element(dense_loop loop, long n, const double *a, const double *x, long at)
{
    double sum = 0;
    for (long k = 0; k < n && loop >= PRODUCT; k++)
        sum += a[loop == PRODUCT ? at * n + k : k * n + at] * x[k];
    return loop == MAP       ? 2 * a[at]
           : loop == STENCIL ? 0.25 * (a[at - n] + a[at + n] + a[at - 1] + a[at + 1])
                             : sum;
}

static void dense_loops(long side)
{
    static const char *const names[DENSE_LOOPS] = {"map", "stencil", "product", "transposed product"};
    const size_t n = side * side;
    const std::vector<double> a = random_vector(n), x = random_vector(side);
    std::vector<double> out(n);
    double *from = device_array<double>(n), *to = device_array<double>(n);
    fill_random(from, n);
    const double ceiling = read_ceiling(),
                 copy_us = queued_us(
                     [&](size_t) { cudaMemcpyAsync(to, from, n * sizeof *to, cudaMemcpyDeviceToDevice); });
    check(cudaFree(from));
    check(cudaFree(to));
    for (const dense_loop loop : {MAP, STENCIL, PRODUCT, TRANSPOSED_PRODUCT}) {
        const bench_case what =
            bench_case_of("solver-loops", n, (loop < PRODUCT ? 16.0 : 8.0) * n, "%s", names[loop]);
        const double us = time_dense_loop(loop, side, a.data(), x.data(), out.data());
        const long at = loop < PRODUCT ? n - side - 2 : side - 1;
        bench_require(fabs(out[at] / element(loop, side, a.data(), x.data(), at) - 1) < 1e-12,
                      "an element differs");
        bench_record_pair(what, us, "device copy", loop == MAP ? copy_us : NAN);
        bench_record_ceiling(what, ceiling);
        printf("%-18s %6ld^2 %9.1f us, %.2f of the ceiling", what.name, side, us,
               what.bytes / us / 1e3 / ceiling);
        printf(loop == MAP ? ", %.2f of a copy's speed\n" : "\n", copy_us / us);
    }
}

int main()
{
    const bool has_gpu = announce_gpu("A solver's loops");
    printf("CG, us a step      redux, CPU     OpenMP redux, GPU   cuSPARSE its graph\n");
    for (const int side : {128, 512, 2048})
        conjugate_gradients(side, false, has_gpu);
    for (const int side : {64, 128})
        conjugate_gradients(side, true, has_gpu);
    for (const long side : {8191, 16384})
        if (has_gpu)
            dense_loops(side);
}
