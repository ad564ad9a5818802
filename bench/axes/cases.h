/* The f32 matrices that the benchmarks sum along each axis in turn. frameworks.py has the same. */
#ifndef BENCH_AXES_CASES_H
#define BENCH_AXES_CASES_H

#include "../report.h"

enum { AXES_ELEMENTS = 1 << 28, AXES_CASES = 8 };

struct axes_case {
    size_t shape[2], outputs;
    unsigned axis;
};

static inline struct axes_case axes_case_at(unsigned index)
{
    static const size_t rows[] = {4, 1 << 14, 1 << 22, 1 << 26};
    struct axes_case c = {{rows[index % 4], AXES_ELEMENTS / rows[index % 4]}, 0, index / 4};
    c.outputs = c.shape[1 - c.axis];
    return c;
}

/* Bytes read and written. */
static inline double axes_bytes(const struct axes_case *c)
{
    return (double)(AXES_ELEMENTS + c->outputs) * sizeof(float);
}

static inline struct bench_case axes_report(const char *benchmark, const struct axes_case *c)
{
    return bench_case_of(benchmark, AXES_ELEMENTS, axes_bytes(c), "%zu x %zu, axis %u", c->shape[0],
                         c->shape[1], c->axis);
}

#endif
