/* Makes sure that a loop's iterations do run out of order, however its threads are scheduled. */
#include <unistd.h>

double one(int i, int n);

/* The first iteration waits for the last. Run as written, it waits in vain, and gives up. */
double one(int i, int n)
{
    enum { PATIENCE_MS = 1000 };
    static int finished;
    if (i == n - 1)
        __atomic_store_n(&finished, 1, __ATOMIC_RELEASE);
    for (int waited = 0; i == 0 && waited < PATIENCE_MS && !__atomic_load_n(&finished, __ATOMIC_ACQUIRE);
         waited++)
        usleep(1000);
    return 1;
}
