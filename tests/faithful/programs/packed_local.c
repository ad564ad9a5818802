/* A struct that a callee defines has the packing that holds there. */
#include <stdio.h>

enum { N = 200000 };
static unsigned char bytes[3 * N + 8];

#pragma pack(push, 1)
static int length_at(int i)
{
    struct entry {
        char kind;
        short length;
    };
    return ((const struct entry *)(bytes + 3 * i))->length;
}
#pragma pack(pop)

int main(void)
{
    long total = 0;
    for (int i = 0; i < N; i++)
        bytes[3 * i + 1] = 5;
#pragma redux sum(total)
    for (int i = 0; i < N; i++)
        total += length_at(i);
    printf("%ld\n", total);
    return 0;
}
