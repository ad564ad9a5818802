/* Loops that scatter into sections. With ON_GPU their arrays are in device memory. */
#include "bins_loops.h"

#ifdef ON_GPU
#define WHERE(...) deviceptr(__VA_ARGS__)
#else
#define WHERE(...) device(cpu)
#endif
#define PRAGMA(text) _Pragma(#text)
#define REDUX(clauses) PRAGMA(redux clauses)

void section_sum_f32(size_t n, const int *keys, const float *x, size_t bins, float *h)
{
    REDUX(sum(h [0:bins]) WHERE(keys, x, h))
    for (size_t i = 0; i < n; i++)
        h[keys[i]] += x[i];
}

void section_sum_f64(size_t n, const int *keys, const double *x, size_t bins, double *h)
{
    REDUX(sum(h [0:bins]) WHERE(keys, x, h))
    for (size_t i = 0; i < n; i++)
        h[keys[i]] += x[i];
}

void section_max_f32(size_t n, const int *keys, const float *x, size_t bins, float *h)
{
    REDUX(max(h [0:bins]) WHERE(keys, x, h))
    for (size_t i = 0; i < n; i++)
        if (x[i] > h[keys[i]])
            h[keys[i]] = x[i];
}

void section_count(size_t n, const int *keys, size_t bins, uint64_t *h)
{
    REDUX(sum(h [0:bins]) WHERE(keys, h))
    for (size_t i = 0; i < n; i++)
        h[keys[i]]++;
}
