/* A program on the installed interface, for environment.sh: sums the same host array twice, and prints each
 * sum's bits and whether CUDA was loaded. It is also valid C++. */
#include <redux.h>

#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    enum { N = 400009 };
    static double x[N];
    for (int i = 0; i < N; i++)
        x[i] = 1.0 / (i + 1);
    const double first = redux_sum(x, N), second = redux_sum(x, N);
    printf("%a %a\n", first, second);
    if (dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD))
        fputs("CUDA is loaded\n", stderr);
    return 0;
}
