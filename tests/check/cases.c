/* Loops and regions for REDUX_CHECK=1 to judge. The argument names a case, which exits with 0 if its own
 * results are right. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 5000 };

int counted(int x);
int calls_counted(void);
void set_unseen(double *to, int count, double value);

static double x[N], y[N];
static int k[N];

static double total(const double *v)
{
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < N; i++)
        s += v[i];
    return s;
}

static double add_to(double *to, const double *from)
{
    double s = 0;
#pragma redux sum(s)
    for (int i = 0; i < N; i++) {
        to[i] += from[i];
        s += to[i];
    }
    return s;
}

/* As written the ones survive; in lanes they are lost beside the large terms. */
static bool cancelling_terms(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i < N - 64 ? (i % 2 ? -1e17 : 1e17) : 1;
    return fabs(total(x)) < 1e7 && fabs(add_to(y, x)) < 1e7;
}

static bool cancelling_updates(void)
{
    double s = 0;
    for (int i = 0; i < N; i++)
        y[i] = i % 32 ? 0 : 1e17;
#pragma redux sum(s)
    for (int i = 0; i < N; i++) {
        s += y[i];
        s -= y[i];
        s += x[i];
    }
    return s > 0;
}

/* As written the sum stops growing. */
static bool saturating_float(void)
{
    float s = 0x1p24F;
#pragma redux sum(s)
    for (int i = 0; i < N; i++)
        s += (float)x[i];
    return s == 0x1p24F + N;
}

/* As written the product overflows half way. */
static bool overflowing_product(void)
{
    double p = 1;
#pragma redux prod(p)
    for (int i = 0; i < N; i++)
        p *= i < N / 2 ? 2 * x[i] : x[i] / 2;
    return p == 1;
}

static bool stores_once(void)
{
    return add_to(y, x) == N && add_to(y, y) == 2 * N && y[0] == 2 && y[N - 1] == 2;
}

static bool scatter(double *to)
{
    double s = 0;
#pragma redux sum(s) independent
    for (int i = 0; i < N; i++)
        s += to[k[i]] += x[i];
    return s == N && to[0] == 1 && to[N - 1] == 1;
}

static bool scattered_stores_once(void)
{
    return scatter(y);
}

static bool shared_stores_once(void)
{
    double *shared = mmap(NULL, sizeof y, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return shared != MAP_FAILED && scatter(shared);
}

static bool calls_once(void)
{
    int s = 0;
#pragma redux sum(s) independent
    for (int i = 0; i < N; i++)
        s += counted(1);
    return s == N && calls_counted() == N;
}

static bool updated_region(void)
{
    bool right = true;
#pragma redux data independent in(x [0:N])inout(y [0:N])
    {
        right &= add_to(y, x) == N;
        set_unseen(x + 7, 1, 3);
#pragma redux update device(x [7:1])
        right &= add_to(y, x) == 2 * N + 2;
#pragma redux update host(y [0:N])
        y[0] += y[7];
    }
    return right && y[0] == 6;
}

static bool stale_read(void)
{
#pragma redux data independent in(x [0:N])
    {
        set_unseen(x + 7, 1, total(x));
        x[0] = total(x);
    }
    return true;
}

/* The host writes the very bytes that it held before the loop. */
static bool stale_reset(void)
{
#pragma redux data independent in(x [0:N])inout(y [0:N])
    {
        add_to(y, x);
        set_unseen(y, N, 0);
        add_to(y, x);
    }
    return true;
}

static bool lost_write(void)
{
#pragma redux data independent in(x [0:N])inout(y [0:N])
    {
        add_to(y, x);
        set_unseen(y + 1, 1, 5);
    }
    return true;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        bool (*run)(void);
    } cases[] = {{"cancelling_terms", cancelling_terms},
                 {"cancelling_updates", cancelling_updates},
                 {"saturating_float", saturating_float},
                 {"overflowing_product", overflowing_product},
                 {"stores_once", stores_once},
                 {"scattered_stores_once", scattered_stores_once},
                 {"shared_stores_once", shared_stores_once},
                 {"calls_once", calls_once},
                 {"updated_region", updated_region},
                 {"stale_read", stale_read},
                 {"stale_reset", stale_reset},
                 {"lost_write", lost_write}};
    for (int i = 0; i < N; i++) {
        x[i] = 1;
        k[i] = N - 1 - i;
    }
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof cases[0]; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            return cases[i].run() ? EXIT_SUCCESS : EXIT_FAILURE;
    return EXIT_FAILURE;
}
