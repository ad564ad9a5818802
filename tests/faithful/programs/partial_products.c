/* Products whose other groupings leave the range, or lose digits near its edge. */
#include <complex.h>
#include <stdio.h>

enum { N = 65536 };
static double x[N];

int main(void)
{
    float narrow = 0x1p100f;
    double cells[2] = {0x1p-1000, 1}, in_place[1] = {0x1p-1000};
    double complex z = 1;
    for (int i = 0; i < N; i++)
        x[i] = i == 40000 ? 0x1p-200 : i == 50000 ? 0x1p170 : 1;
#pragma redux prod(narrow)
    for (int i = 0; i < N; i++)
        narrow *= x[i];
    for (int i = 0; i < N; i++)
        x[i] = i == 40000 || i == 40002 ? 0x1p900 : 1;
#pragma redux prod(cells)
    for (int i = 0; i < N; i++)
        cells[i % 2] *= x[i];
#pragma redux prod(in_place)
    for (int i = 0; i < N; i++) {
        in_place[0] *= x[i];
        x[i] = i > 100 ? 1 : i % 32 == 0 ? 0x1.23456p-262 : i % 32 == 1 ? 0x1p262 : 1;
    }
#pragma redux prod(z)
    for (int i = 0; i < N; i++)
        z *= x[i];
    printf("%a %a %a %a %.10g\n", narrow, cells[0], cells[1], in_place[0], creal(z));
    return 0;
}
