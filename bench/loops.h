/* The loops that are timed, in loops_host.c and loops_resident.c. Each file is compiled once for each
 * contender, with TABLE naming its table, so all contenders run the same source. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#define PRAGMA_TEXT(...) _Pragma(#__VA_ARGS__)
#define PRAGMA(...) PRAGMA_TEXT(__VA_ARGS__)

enum { NEST_ROWS = 200 };

struct host_loop {
    const char *name;
    int arrays; /* how many of x and y it reads whole */
    double (*run)(const double *x, const double *y, long n);
};

/* First the loops that suit any length, then a nest of NEST_ROWS rows, and then those with other clauses. */
enum { SHORT_LOOPS = 8, SWEPT_LOOPS = SHORT_LOOPS + 1, HOST_LOOPS = SWEPT_LOOPS + 2 };

struct host_loops {
    const char *compiler;
    struct host_loop loop[HOST_LOOPS];
};

extern const struct host_loops openmp_loops, plain_cc_loops, redux_cc_loops, plain_clang_loops,
    redux_clang_loops;

struct resident_loop {
    const char *name;
    int arrays; /* how many of x and y it moves through memory */
    double (*run)(const float *x, float *y, long n);
};

enum { RESIDENT_LOOPS = 11 };
extern const struct resident_loop deviceptr_loops[RESIDENT_LOOPS], region_loops[RESIDENT_LOOPS];

/* Calls `work` inside a data region that holds both arrays. */
void in_region(const float *x, float *y, long n, void (*work)(void *), void *context);

#endif
