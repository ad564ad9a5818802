/* Options that change a type's layout or a constant's value.
 * cflags: -O2 -fpack-struct | -O2 -fpack-struct=2 -fshort-enums | -O1 -funsigned-bitfields
 * -fsingle-precision-constant cc: gcc spreads: 1 */
#include <stdio.h>

enum { N = 200000 };
enum colour { RED, BLUE };

static struct item {
    char tag;
    double mass;
    enum colour colour;
    int small : 3;
} items[N];

int main(void)
{
    double mass = 0, most = 0;
    long rest = 0;
    for (int i = 0; i < N; i++)
        items[i] = (struct item){1, i % 16, i % 2, 7};
#pragma redux sum(mass, rest) max(most)
    for (int i = 0; i < N; i++) {
        mass += items[i].mass;
        rest += items[i].colour + (long)sizeof items[i];
        if (items[i].mass * 0.1 > most)
            most = items[i].mass * 0.1;
    }
#pragma redux sum(rest)
    for (int i = 0; i < N; i++)
        rest += items[i].small;
    printf("%g %ld %a\n", mass, rest, most);
    return 0;
}
