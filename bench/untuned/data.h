/* The list of loops and their arrays, for a driver in C or C++. */
#ifndef BENCH_UNTUNED_DATA_H
#define BENCH_UNTUNED_DATA_H

#include "../report.h"

#ifdef __cplusplus
extern "C" {
#endif
#include "loops.h"

struct data {
    long n, m;
#define MEMBER(type, name) type *name;
    INPUTS(MEMBER)
    OUTPUTS(MEMBER)
#undef MEMBER
};

struct loop {
    const char *set, *name;
    double bytes;
    loop_function *run[CONTENDERS];
};

extern struct loop loops[];
extern int loop_count;

struct data make_data(long n);
void free_data(struct data *data);
double run_loop(loop_function *run, const struct data *data);
/* Its result plus a digest of the outputs, which it first clears. */
double answer_of(loop_function *run, const struct data *data);
void require_agreement(const struct loop *loop, double got, double wanted);
/* Whether the command line, which may list loops and sets, asks for this one. */
int is_wanted(const struct loop *loop, char **arguments);
/* Calls `work` inside a data region, where the arrays stay on the GPU. */
void while_resident(void (*work)(void *), void *context);
#ifdef __cplusplus
}
#endif

#endif
