#include <math.h>
#include <setjmp.h>

jmp_buf rejected;

long thirds(int i)
{
    return lrint(i / 3.0);
}

int accepted(int i)
{
    if (i < 0)
        longjmp(rejected, 1);
    return 1;
}
