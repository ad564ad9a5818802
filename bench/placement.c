/* Annotated loops on host data: automatic placement, beside each device forced. Every run is a fresh process
 * with empty caches, so its time includes starting the threads or the driver, and compiling. */
#include "config.h"

#include "fresh.h"

struct body {
    double x, y, z, mass;
};

struct work {
    const char *name;
    double (*run)(void *data, long n);
    int log_n, doubles; /* how many of them each of the n has */
    bool pairs;         /* the work grows as the square of n */
};

struct outcome {
    double us, value;
};

struct trial {
    const struct work *work;
    const char *device;
    long n;
};

static double sum(void *data, long n)
{
    const double *x = data;
    double s = 0;
#pragma redux sum(s)
    for (long i = 0; i < n; i++)
        s += x[i];
    return s;
}

static double pull(const struct body *a, const struct body *b)
{
    const double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
    return a->mass * b->mass / sqrt(dx * dx + dy * dy + dz * dz + 1e-6);
}

static double energy(void *data, long n)
{
    const struct body *bodies = data;
    double e = 0;
#pragma redux sum(e)
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            e += pull(&bodies[i], &bodies[j]);
    return e;
}

/* No one step repays starting the driver, but together they do. */
static double steps(void *data, long n)
{
    enum { STEPS = 64 };
    struct body *bodies = data;
    double e = 0;
    for (long step = 0; step < STEPS; step++) {
        bodies[step % n].x += 0.5;
        e += energy(bodies, n);
    }
    return e;
}

static double monte_carlo(void *data, long n)
{
    double s = 0;
    (void)data;
#pragma redux sum(s)
    for (long i = 0; i < n; i++) {
        const double x = bench_uniform(2 * (uint64_t)i), y = bench_uniform(2 * (uint64_t)i + 1);
        s += exp(-x * x - y * y);
    }
    return s;
}

static void run(const void *context, void *result)
{
    const struct trial *trial = context;
    const size_t count = (size_t)(trial->n * trial->work->doubles);
    double *data = malloc((count + 1) * sizeof *data);
    bench_require(data != NULL, "out of memory");
    for (size_t i = 0; data && i < count; i++)
        data[i] = bench_uniform(i);
    setenv("REDUX_DEVICE", trial->device, 1);
    const double began = bench_now_us(), value = trial->work->run(data, trial->n);
    *(struct outcome *)result = (struct outcome){bench_now_us() - began, value};
    free(data);
}

/* Short runs are repeated, for their median. */
static struct outcome time_trial(struct trial trial)
{
    enum { MOST_RUNS = 5, ENOUGH_US = 200000 };
    const double began = bench_now_us();
    struct outcome got;
    double us[MOST_RUNS];
    size_t runs = 0;
    do {
        bench_cold_caches();
        bench_in_child(run, &trial, &got, sizeof got);
        us[runs++] = got.us;
    } while (runs < MOST_RUNS && bench_now_us() - began < ENOUGH_US);
    got.us = bench_median(us, runs);
    return got;
}

static void compare(const struct work *work, int halvings)
{
    static const char *const devices[] = {"cpu", "gpu", "auto"}, *const names[] = {"forced CPU", "forced GPU",
                                                                                   "redux"};
    const long n = 1L << (work->log_n - (work->pairs ? halvings / 2 : halvings));
    struct outcome got[3];
    for (int d = 0; d < 3; d++) {
        got[d] = time_trial((struct trial){work, devices[d], n});
        bench_require(fabs(got[d].value / got[0].value - 1) < 1e-12, work->name);
        bench_record(bench_case_of("placement", (double)n, 0, "%s", work->name), names[d], got[d].us);
    }
    printf("%-17s 2^%-2d %9.1f %9.1f %9.1f %10.2f\n", work->name, ilogb((double)n), got[0].us / 1e3,
           got[1].us / 1e3, got[2].us / 1e3, got[2].us / fmin(got[0].us, got[1].us));
}

int main(int argc, char **argv)
{
    static const struct work works[] = {{"sum", sum, 24, 1, false},
                                        {"N-body", energy, 14, 4, true},
                                        {"N-body", energy, 17, 4, true},
                                        {"N-body, 64 steps", steps, 14, 4, true},
                                        {"Monte Carlo", monte_carlo, 26, 0, false},
                                        {"Monte Carlo", monte_carlo, 32, 0, false}};
    const int halvings = bench_halvings(argc, argv);
    if (!bench_find_gpu("Placement of loops on host data, start-up included"))
        return 0;
    printf("%-22s %9s %9s %9s %10s\n", "ms", "CPU", "GPU", "automatic", "/ the best");
    for (size_t w = 0; w < sizeof works / sizeof *works; w++)
        compare(&works[w], halvings);
    bench_remove_caches();
    return 0;
}
