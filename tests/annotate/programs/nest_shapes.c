/* Nests whose order is free, so that a tile takes several rows, or a warp goes across them. */
#include <stdio.h>

enum { MOST = 90 * 90 };
static int a[MOST], b[MOST];

static unsigned digest(void)
{
    unsigned hash = 0;
    for (int k = 0; k < MOST; k++)
        hash = hash * 31 + (unsigned)b[k];
    return hash;
}

static void try_shape(int rows, int columns)
{
    long count = 0;
    int most = -1, at = -1;
#pragma redux
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            b[j * rows + i] = a[i * columns + j] + j;
    printf("%u ", digest());
#pragma redux
    for (int i = 1; i < rows - 1; i++)
        for (int j = 1; j < columns - 1; j++) {
            const int k = i * columns + j;
            b[k] = a[k + 1] - a[k - columns];
        }
#pragma redux
    for (int i = 0; i < rows; i++)
        for (int j = i; j < columns; j++)
            count += a[i * columns + j] > a[j];
#pragma redux
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            if (a[i * columns + j] > most) {
                most = a[i * columns + j];
                at = i * columns + j;
            }
    printf("%u %ld %d %d\n", digest(), count, most, at);
}

int main(void)
{
    static const int shapes[][2] = {{90, 90}, {700, 7}, {700, 8}, {250, 31}, {33, 200}, {7, 1024}, {7, 1025}, {30, 80}, {3000, 1}};
    for (int k = 0; k < MOST; k++)
        a[k] = k * 7919 % 1009;
    for (unsigned k = 0; k < sizeof shapes / sizeof *shapes; k++)
        try_shape(shapes[k][0], shapes[k][1]);
    return 0;
}
