/* Sums of terms that call libm: plain, under OpenMP, annotated, or annotated for device memory. */
#include "libm.h"

#include <math.h>

#if defined DEVICEPTR
#define SUM _Pragma("redux sum(s) deviceptr(x)")
#elif defined ANNOTATED
#define SUM _Pragma("redux sum(s) device(cpu)")
#elif defined _OPENMP
#define SUM _Pragma("omp parallel for simd reduction(+ : s)")
#else
#define SUM
#endif

#define LOOP(name, type, term)                                                                               \
    static double name(const void *data, long n)                                                             \
    {                                                                                                        \
        const type *x = data;                                                                                \
        type s = 0;                                                                                          \
        SUM for (long i = 0; i < n; i++) s += (term);                                                        \
        return s;                                                                                            \
    }

LOOP(exps, double, exp(-10 * x[i]))
LOOP(logs, double, log(x[i]))
LOOP(powers, double, pow(x[i], 1.7))
LOOP(sines, double, sin(10 * x[i]))
LOOP(float_exps, float, expf(-10 * x[i]))
LOOP(float_logs, float, logf(x[i]))
LOOP(float_powers, float, powf(x[i], 1.7F))
LOOP(float_sines, float, sinf(10 * x[i]))

libm_loops TABLE = {{"exp", 8, exps},          {"log", 8, logs},        {"pow", 8, powers},
                    {"sin", 8, sines},         {"expf", 4, float_exps}, {"logf", 4, float_logs},
                    {"powf", 4, float_powers}, {"sinf", 4, float_sines}};
