/* What C leaves to the compiler, or to custom: the order of arguments, and a last member that runs on. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 100000 };

struct list {
    int count;
    int items[1];
};

static int next(int *counter)
{
    return ++*counter;
}

static int digits(int a, int b)
{
    return 10 * a + b;
}

int main(void)
{
    struct list *list = malloc(sizeof *list + N * sizeof(int));
    long total = 0, picked = 0;
    for (int i = 0; i < N; i++)
        list->items[i] = i % 13;
#pragma redux sum(total)
    for (int i = 0; i < N; i++) {
        int counter = i % 2;
        total += digits(next(&counter), next(&counter));
    }
#pragma redux sum(picked)
    for (int i = 0; i < N; i++)
        picked += list->items[i * 7L % N];
    printf("%ld %ld\n", total, picked);
    return 0;
}
