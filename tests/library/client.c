/* A program on the public interface, for environment.sh: sums the same host array again and again, and
 * prints the first and last sums' bits and whether CUDA was loaded. It is also valid C++. */
#include <redux.h>

#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    enum { N = 400009, CALLS = 64 }; /* on a busy GPU, tuning goes on for some calls */
    static double x[N];
    for (int i = 0; i < N; i++)
        x[i] = 1.0 / (i + 1);
    const double first = redux_sum(x, N);
    double last = 0;
    for (int call = 1; call < CALLS; call++)
        last = redux_sum(x, N);
    printf("%a %a\n", first, last);
    if (dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD))
        fputs("CUDA is loaded\n", stderr);
    return 0;
}
