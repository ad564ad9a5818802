/* Loops over memory that only the GPU can reach. Exits 1 at the first wrong result. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 5000 };

static void expect(const char *name, long got, long wanted)
{
    if (got == wanted)
        return;
    printf("%s: %ld, not %ld\n", name, got, wanted);
    exit(1);
}

static int *upload(const int *values)
{
    void *cuda = dlopen("libcuda.so.1", RTLD_NOW), *context = NULL;
    int *copy = NULL;
    expect("the driver", cuda != NULL, 1);
    expect("cuInit", ((int (*)(unsigned))dlsym(cuda, "cuInit"))(0), 0);
    expect("context", ((int (*)(void **, int))dlsym(cuda, "cuDevicePrimaryCtxRetain"))(&context, 0), 0);
    expect("current", ((int (*)(void *))dlsym(cuda, "cuCtxSetCurrent"))(context), 0);
    expect("allocate", ((int (*)(int **, size_t))dlsym(cuda, "cuMemAlloc_v2"))(&copy, N * sizeof(int)), 0);
    expect(
        "copy",
        ((int (*)(int *, const int *, size_t))dlsym(cuda, "cuMemcpyHtoD_v2"))(copy, values, N * sizeof(int)),
        0);
    return copy;
}

static long gather(const int *x, const int *pick, int n)
{
    long s = 0;
#pragma redux sum(s) deviceptr(x, pick) if (n != 100)
    for (int i = 0; i < n; i++)
        s += x[pick[i]] + x[1];
    return s;
}

static long relay(int *y, const int *x, int n)
{
    long s = 0;
#pragma redux sum(s) deviceptr(x, y)
    for (int i = 0; i < n; i++) {
        y[i] = x[i] + 2;
        s += y[i];
    }
    return s;
}

/* One section is on the device with the data; the other, and the exact sum, are on the host. */
static long tally(int *counts, const int *x, int n)
{
    int parity[2] = {0};
    double s = 0x1p60;
#pragma redux sum(counts [0:7], parity, s) exact deviceptr(counts, x)
    for (int i = 0; i < n; i++) {
        counts[x[i] % 7]++;
        parity[x[i] % 2]++;
        s += i ? x[i] : -0x1p60;
    }
    expect("a section on the host", parity[1], n / 2);
    expect("an exact sum", (long)s, n * (n - 1L) / 2);
    long total = 0;
#pragma redux sum(total) deviceptr(counts)
    for (int k = 0; k < 7; k++)
        total += counts[k];
    return total;
}

int main(void)
{
    static int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    int *x = upload(values), *y = upload(values);
    static const int counts[] = {0, 3, 100, N};
    for (int k = 0; k < 4; k++)
        expect("gather", gather(x, y, counts[k]), counts[k] * (counts[k] + 1L) / 2);
    expect("a section on the device", tally(upload(values), x, N), 21 + N);
    expect("a short loop into one", tally(upload(values), x, 5), 21 + 5);
    expect("apart", relay(y, x, N), N * (N + 3L) / 2);
    expect("in place", relay(y, y, N), N * (N + 7L) / 2);
    expect("overlapping", relay(x + 1, x, 200), 200 * 201);
    return 0;
}
