// A pragma holds in the branch that leaves a loop. gpu: none
// warns: pragma
#include <stdio.h>

static int x[9000];

int main(void)
{
    x[10] = 1;
#pragma redux
    for (int i = 0; i < 9000; i++)
        if (x[i]) {
#pragma pack(push, 1)
            struct packed { char a; int b; };
#pragma pack(pop)
            printf("%zu\n", sizeof(struct packed));
            break;
        }
    return 0;
}
