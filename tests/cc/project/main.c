/* The project's plain file. It prints 499500 times the weight. */
#include "total.h"

#include <stdio.h>

int main(void)
{
    int x[1000];
    for (int i = 0; i < 1000; i++)
        x[i] = i;
    printf("%ld\n", total(x, 1000));
    return 0;
}
