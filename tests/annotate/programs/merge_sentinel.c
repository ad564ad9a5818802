// warns: values
// gpu: none
// A merge that names a variable, if only for its address, is not a function of its two values alone.
#include <stdio.h>

enum { N = 5000 };
struct found { const double *at; };
static double none, x[N];

void later(struct found *into, const struct found *next)
{
    if (next->at != &none) into->at = next->at;
}

int main(void)
{
    struct found last = {&none};
    for (int i = 0; i < N; i++) x[i] = i % 777;
#pragma redux reduction(later : last) identity({&none})
    for (int i = 0; i < N; i++)
        if (x[i] == 5) last.at = &x[i];
    printf("%ld\n", (long)(last.at - x));
    return 0;
}
