/* The sum of sums.h, with the C function that stands in for its kernel. */
#include "sums.h"
#include "standin.h"

#include <string.h>

enum { UNTOUCHED = 42 };

int32_t data[N];

/* The array kernel, for a sum of int32_t. */
static double sum_kernel(const struct standin_launch *launch)
{
    enum { X = 6, COUNT = 10 };
    const int32_t *x = standin_bytes(*(void **)launch->arguments[X]);
    int64_t sum = 0;
    for (uint64_t i = 0; i < *(uint64_t *)launch->arguments[COUNT]; i++)
        sum += x[i];
    standin_post(launch, (uint64_t)sum);
    return 1000;
}

void prepare_sums(void)
{
    standin.kernel = sum_kernel;
    for (size_t i = 0; i < N; i++)
        data[i] = 3;
}

enum outcome explained(void)
{
    const char *cause = redux_last_error();
    return strstr(cause, "CUDA") || strstr(cause, "memory") ? REFUSED : WRONG;
}

enum outcome sum(const int32_t *x, redux_device device)
{
    redux_options options = REDUX_OPTIONS_INIT;
    int64_t total = UNTOUCHED;
    options.device = device;
    if (redux_reduce(REDUX_SUM, REDUX_I32, x, N, &total, &options) == REDUX_OK)
        return total == 3 * (int64_t)N ? RIGHT : WRONG;
    return total == UNTOUCHED ? explained() : WRONG;
}
