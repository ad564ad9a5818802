/* Loops run on a thread that has the least stack. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 300000 };
static double x[N], total, bins[4];

static void *add(void *unused)
{
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += x[i];
#pragma redux sum(bins)
    for (int i = 0; i < N; i++)
        bins[(int)x[i]] += x[i];
    return unused;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    for (int i = 0; i < N; i++)
        x[i] = i % 4;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)sysconf(_SC_THREAD_STACK_MIN));
    if (pthread_create(&thread, &attributes, add, NULL) || pthread_join(thread, NULL))
        return 1;
    printf("%.0f %.0f\n", total, bins[3]);
    return 0;
}
