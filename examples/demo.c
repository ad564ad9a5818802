/* The squared distance between two vectors: once as a plain loop, and once with one line added. */
#include <math.h>
#include <redux.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { N = 1 << 25, REPEATS = 7 };

typedef double distance(const float *x, const float *y, long n);

static double plain(const float *x, const float *y, long n)
{
    double s = 0;
    for (long i = 0; i < n; i++)
        s += (x[i] - y[i]) * (x[i] - y[i]);
    return s;
}

static double annotated(const float *x, const float *y, long n)
{
    double s = 0;
#pragma redux sum(s)
    for (long i = 0; i < n; i++)
        s += (x[i] - y[i]) * (x[i] - y[i]);
    return s;
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

struct timing {
    double result, ms;
};

/* The best of several calls: the first starts threads, or loads and tunes a kernel. */
static struct timing measure(distance *volatile function, const float *x, const float *y)
{
    struct timing best = {0, INFINITY};
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double began = now_ms();
        best.result = function(x, y, N);
        best.ms = fmin(best.ms, now_ms() - began);
    }
    return best;
}

static struct timing measure_annotated(const float *x, const float *y)
{
    struct timing timing;
    /* If there is a GPU, the arrays stay on it for the whole block. */
// clang-format off
#pragma redux data independent in(x[0:N], y[0:N])
    // clang-format on
    {
        timing = measure(annotated, x, y);
    }
    return timing;
}

/* REDUX_LOG=1 makes each loop say on stderr where it ran. This keeps the last such line, and passes on the
 * rest. */
static void read_log(FILE *log, char *place, size_t size)
{
    char line[512];
    rewind(log);
    while (fgets(line, sizeof line, log))
        if (strstr(line, " on="))
            snprintf(place, size, "%s", strstr(line, " on=") + strlen(" on="));
        else
            fputs(line, stderr);
}

static int terminal; /* the real stderr, while the log goes to a file */

static void show_failure(const char *where, redux_status status, const char *cause)
{
    dprintf(terminal, "%s: %s: %s\n", where, redux_status_string(status), cause);
    exit(EXIT_FAILURE);
}

int main(void)
{
    static float x[N], y[N];
    for (long i = 0; i < N; i++) {
        x[i] = (float)(i % 1000) / 1000;
        y[i] = (float)(i % 777) / 777;
    }
    const struct timing slow = measure(plain, x, y);

    char place[512] = "(not rewritten)\n";
    FILE *log_file = tmpfile();
    terminal = dup(STDERR_FILENO);
    if (!log_file || setenv("REDUX_LOG", "1", 1) != 0 || dup2(fileno(log_file), STDERR_FILENO) < 0) {
        perror("demo");
        return EXIT_FAILURE;
    }
    redux_set_handler(show_failure);
    const struct timing fast = measure_annotated(x, y);
    dup2(terminal, STDERR_FILENO);
    read_log(log_file, place, sizeof place);

    printf("The squared distance between two vectors of %d floats\n\n", N);
    printf("  plain loop      %.6f  %8.3f ms\n", slow.result, slow.ms);
    printf("  #pragma redux   %.6f  %8.3f ms  %.1f times as fast\n\n", fast.result, fast.ms,
           slow.ms / fast.ms);
    printf("It ran on: %s", place);
    if (strncmp(place, "gpu", strlen("gpu")) == 0)
        puts("The arrays were copied to the GPU once, before the timing.");
    return fabs(fast.result - slow.result) <= 1e-8 * slow.result ? EXIT_SUCCESS : EXIT_FAILURE;
}
