/* Another thread fills the gaps between a loop's stores meanwhile, as a message does a halo.
 * cflags: -pthread
 * copies: any */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { SIDE = 60 };
static double grid[SIDE][SIDE];

static void *receive(void *unused) {
    for (int i = 0; i < 200 * SIDE; i++) {
        grid[i % SIDE][0] += 1;
        if (i % SIDE == 0) usleep(2000);
    }
    return unused;
}

int main(void) {
    pthread_t thread;
#pragma redux data inout(grid)
    for (int round = 0; round < 2; round++) {
        pthread_create(&thread, NULL, receive, NULL);
#pragma redux
        for (int i = 1; i < SIDE - 1; i++)
            for (int j = 1; j < SIDE - 1; j++) grid[i][j] += i + j;
        pthread_join(thread, NULL);
    }
    printf("%g %g\n", grid[30][0], grid[30][30]);
    return 0;
}
