/* Sums of exp, log, pow and sin terms on the CPU, built by each compiler at -O2. The peers are the plain loop
 * and OpenMP at -O3 -march=native, and OpenMP at -Ofast, which calls glibc's vector functions. Those may be 4
 * ulp out, and set no errno. */
#include "libm.h"
#include "report.h"

struct trial {
    const struct libm_loop *loop;
    const void *x;
    long n;
    double result;
};

static void call(void *context)
{
    struct trial *trial = context;
    trial->result = trial->loop->run(trial->x, trial->n);
}

/* A peer's sum of floats is only roughly right, and the plain loop's may not be even that. */
static void compare(int k, const void *x, long n)
{
    enum { PLAIN, OPENMP, FAST, CC, CLANG, CONTENDERS, ROUNDS = 3 };
    const struct libm_loop *const tables[] = {plain_libm_loops, openmp_libm_loops, fast_libm_loops,
                                              cc_libm_loops, clang_libm_loops};
    const struct libm_loop *loop = &cc_libm_loops[k];
    double us[CONTENDERS], results[CONTENDERS];
    for (int round = 0; round < ROUNDS; round++)
        for (int c = 0; c < CONTENDERS; c++) {
            struct trial trial = {&tables[c][k], x, n, 0};
            const double took = bench_us(call, &trial);
            us[c] = round ? fmin(us[c], took) : took;
            results[c] = trial.result;
        }
    bench_require(results[CC] == results[CLANG] &&
                      fabs(results[CC] / results[FAST] - 1) < (loop->size == 4 ? 0.05 : 1e-9),
                  loop->name);
    printf("%-6s %9ld", loop->name, n);
    for (int c = CC; c < CONTENDERS; c++) {
        const struct bench_case what = bench_case_of("libm-cpu", (double)n, (double)n * loop->size, "%s, %s",
                                                     loop->name, c == CC ? "cc" : "clang");
        bench_record_pair(what, us[c], "plain", us[PLAIN]);
        bench_record(what, "OpenMP", us[OPENMP]);
        bench_record(what, "-Ofast", us[FAST]);
        printf(" %11.1f %6.2fx %6.2fx", us[c], fmin(us[PLAIN], us[OPENMP]) / us[c], us[c] / us[FAST]);
    }
    putchar('\n');
}

int main(void)
{
    enum { LONGEST = 1 << 22 };
    static double doubles[LONGEST];
    static float floats[LONGEST];
    for (long i = 0; i < LONGEST; i++)
        floats[i] = (float)(doubles[i] = fmax(bench_uniform((uint64_t)i), 1e-9));
    printf("\n## Sums of libm's terms: us, speed over the better of the plain loop and OpenMP, and time over "
           "-Ofast's"
           "\n%-6s %9s %27s %27s\n",
           "", "n", "cc", "clang");
    for (long n = LONGEST >> 4; n <= LONGEST; n <<= 4)
        for (int k = 0; k < LIBM_LOOPS; k++)
            compare(k, cc_libm_loops[k].size == 4 ? (void *)floats : doubles, n);
    return 0;
}
