/* Workers take the caller's locale.
 * with: widths.c
 * spreads: 1 */
#include <locale.h>
#include <stdio.h>

int widest_character(int) __attribute__((pure));

int main(void)
{
    for (int round = 0; round < 3; round++) {
        long widths = 0;
        uselocale(round == 1 ? newlocale(LC_ALL_MASK, "C.UTF-8", 0) : LC_GLOBAL_LOCALE);
#pragma redux sum(widths)
        for (int i = 0; i < 300000; i++)
            widths += widest_character(i);
        printf("%ld\n", widths);
    }
    return 0;
}
