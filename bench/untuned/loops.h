/* Sets of loops of the kinds that programs have. A set is compiled once for each contender, and each of its
 * loops adds itself to one list. */
#ifndef BENCH_UNTUNED_LOOPS_H
#define BENCH_UNTUNED_LOOPS_H

enum contender { PLAIN, OPENMP, REDUX, REDUX_OPENMP, CONTENDERS };

/* Every array has n random elements and some to spare, and m is the root of n. The reals lie in [0, 1), and
 * `k` in [0, n). `start` and `near` are a sparse matrix of n / 8 rows, with 1 to 15 elements in each. */
#define INPUTS(X) REALS(X) INDICES(X) X(short, h) X(unsigned char, b) X(unsigned char, c)
#define REALS(X) X(double, x) X(double, y) X(double, z) X(float, f) X(float, g)
#define INDICES(X) X(int, k) X(int, start) X(int, near)
#define OUTPUTS(X) X(double, out) X(float, outf) X(int, outi)
enum { SPARE = 4096 };

#define INPUT_PARAMETER(type, name) , const type *name __attribute__((unused))
#define OUTPUT_PARAMETER(type, name) , type *__restrict name __attribute__((unused))
#define PARAMETERS                                                                                           \
    long n __attribute__((unused)),                                                                          \
        long m __attribute__((unused)) INPUTS(INPUT_PARAMETER) OUTPUTS(OUTPUT_PARAMETER)

typedef double loop_function(PARAMETERS);
void add_loop(enum contender contender, const char *set, const char *name, double bytes, loop_function *run);

/* A size such as 10 + (m < 0) is one that the compiler does not know. */

/* `bytes` move through memory for each of the n elements; 0 if memory is not what bounds the loop. */
#define LOOP(name, bytes)                                                                                    \
    static loop_function name;                                                                               \
    __attribute__((constructor)) static void add_##name(void)                                                \
    {                                                                                                        \
        add_loop(CONTENDER, SET, #name, bytes, name);                                                        \
    }                                                                                                        \
    static double name(PARAMETERS)

#ifndef CONTENDER
#define CONTENDER PLAIN
#endif

#define PRAGMA_TEXT(...) _Pragma(#__VA_ARGS__)
#define PRAGMA(...) PRAGMA_TEXT(__VA_ARGS__)

/* OpenMP gets `simd` wherever that is allowed: on an innermost loop, which is FLAT or INNER. */
#ifdef ANNOTATED
#define FLAT(...) PRAGMA(redux __VA_ARGS__)
#define OUTER(...) PRAGMA(redux __VA_ARGS__)
#define INNER(...)
#define NOT_OPENMP(...) PRAGMA(redux __VA_ARGS__)
#else
#define FLAT(...) PRAGMA(omp parallel for simd __VA_ARGS__)
#define OUTER(...) PRAGMA(omp parallel for __VA_ARGS__)
#define INNER(...) PRAGMA(omp simd __VA_ARGS__)
#define NOT_OPENMP(...)
#endif

#endif
